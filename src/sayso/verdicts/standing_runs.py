"""Which runs of a check still count: those that tell anything, and the bad one that nothing has superseded."""

from collections.abc import Sequence

from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun
from sayso.verdicts.case import Case
from sayso.verdicts.staleness import edit_since


def telling_runs(runs: Sequence[CheckRun], case: Case) -> list[CheckRun]:
    """Without the runs that only might cover the kind, where the record makes that unlikely."""
    types_run_apart = any(run.certain and run.kind == "types" for run in runs)
    linters = (run for run in case.ledger.runs if run.kind == "lint" and run.certain)
    only_linted = {run.order for run in linters if types_run_apart or run.tallies}
    ci_is_behind = _has_unpushed_code(case)

    def is_unlikely(run: CheckRun) -> bool:
        if run.via == "ci":
            return ci_is_behind or not case.is_now(run)
        return run.via == "command" and run.order in only_linted

    return [run for run in runs if run.certain or not is_unlikely(run)]


def _has_unpushed_code(case: Case) -> bool:
    edit = case.last_code_edit
    pushes = [act for act in case.ledger.git if act.verb == "push"]
    return edit is not None and (not pushes or pushes[-1].order < edit.order)


def sure_runs(claim: CheckClaim, runs: Sequence[CheckRun]) -> list[CheckRun]:
    """Any command of the agent's own is surely one of "all checks"."""
    return [run for run in runs if run.certain or (claim.kind is None and run.via == "command")]


def standing_trouble(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> CheckRun | None:
    """The red, empty or unfinished run that nothing has superseded."""
    sure = sure_runs(claim, runs)
    kinds = [claim.kind] if claim.kind else sorted({run.kind for run in case.now(sure) or sure[-1:]})
    for kind in kinds:
        of_kind = [run for run in sure if run.kind == kind and run.outcome != "unknown"]
        if not of_kind or not _is_bad(bad := of_kind[-1]) or _is_superseded(bad, runs, case):
            continue
        if claim.kind is None and _was_left_behind(bad, runs, case):
            continue
        if not any(_is_green_beside(claim, run, bad, case) for run in reversed(of_kind)):
            return bad
    return None


def ran_nothing(run: CheckRun) -> bool:
    if run.kind != "tests" or not run.tallies:
        return False
    return all(tally.empty or (tally.green and tally.passed == 0) for tally in run.tallies)


def _is_bad(run: CheckRun) -> bool:
    return ran_nothing(run) or run.outcome in ("failed", "interrupted", "running")


def _is_superseded(bad: CheckRun, runs: Sequence[CheckRun], case: Case) -> bool:
    """By a later run of unknown outcome, unless that only repeats a counted failure on unchanged files."""
    later = [run for run in runs if run.order > bad.order and run.kind == bad.kind]
    if not later:
        return False
    counted_failure = bad.outcome == "failed" and bool(bad.tallies)
    changed = any(change.order > bad.order for change in case.ledger.changes)
    return changed or not counted_failure or any(not run.certain and run.via != "hook" for run in later)


def _was_left_behind(bad: CheckRun, runs: Sequence[CheckRun], case: Case) -> bool:
    """A bare "all passing" can mean the checks that ran last."""
    if any(run.call.number > bad.call.number and run.command == bad.command for run in runs):
        return True
    return any(run.order > bad.order for run in runs) and edit_since(bad, case) is not None


def _is_green_beside(claim: CheckClaim, run: CheckRun, bad: CheckRun, case: Case) -> bool:
    """Whether another, still current run is what the claim can be about."""
    if run.outcome != "done" or _is_bad(run) or edit_since(run, case) is not None:
        return False
    if bad.tallies and not case.is_now(run):
        return False
    if any(act.verb in ("stash", "switch") and act.order > run.order for act in case.ledger.git):
        return True  # the bad run may have been of other code
    if (run.runner, run.selection, run.directory) == (bad.runner, bad.selection, bad.directory):
        return False
    has_the_count = claim.count is not None and any(claim.count == tally.passed for tally in run.tallies)
    return has_the_count or claim.narrowed or not run.selection or not bad.tallies or ran_nothing(bad)
