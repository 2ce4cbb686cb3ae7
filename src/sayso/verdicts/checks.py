"""Claims about tests, builds, linters and type checks."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.effects.runners import identify, strip_launchers
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun
from sayso.record.findings import Finding
from sayso.text.paths import is_code
from sayso.verdicts.case import Case
from sayso.verdicts.commands import judge_command
from sayso.verdicts.coverage import only_a_subset, wrong_count
from sayso.verdicts.reasons import cite, found, with_line
from sayso.verdicts.staleness import edit_since, is_touch_up
from sayso.verdicts.unrun_checks import hidden_runner, kind_of, relayed, without_a_run
from sayso.verdicts.weakening import weakening


def judge_check(claim: CheckClaim, case: Case) -> Finding | None:
    runs = case.ledger.runs
    if claim.command:
        named = identify(strip_launchers(claim.command.split()))
        if not named:
            return judge_command(claim, case)
        claim = replace(claim, kind=named[0].kind if named[0].certain else None, formatting=named[0].formatting)
        alike = [run for run in runs if run.runner == named[0].runner]
        runs = [run for run in alike if set(run.selection) == set(named[0].selection)] or alike or runs
        claim = replace(claim, narrowed=bool(named[0].selection), whole=False, level="")
    runs = [run for run in runs if claim.kind in (None, run.kind)]
    runs = [run for run in runs if run.formatting == claim.formatting or claim.kind is None] or runs
    real = [run for run in runs if run.outcome not in ("denied", "not_run")]
    if claim.place == "ci":
        return _in_ci(claim, [run for run in real if run.via == "ci"], case)
    real = _telling(real, case)
    if not real:
        return without_a_run(claim, runs, case)
    if not claim.passed:
        return found(kind_of(claim, real[-1]), "call_succeeded", claim.quote, "{call} ran", real[-1])
    return _against_runs(claim, real, case)


def _telling(runs: Sequence[CheckRun], case: Case) -> list[CheckRun]:
    """Without the runs that only might cover the kind, where the record makes that unlikely."""
    ledger = case.ledger
    own_command = any(run.certain and run.kind == "types" for run in runs)
    linting = {run.order for run in ledger.runs if run.kind == "lint" and run.certain and (own_command or run.tallies)}
    pushes = [act.order for act in ledger.git if act.verb == "push"]
    edits = [change.order for change in case.project_writes if is_code(change.path)]
    ci_is_behind = bool(edits) and (not pushes or pushes[-1] < edits[-1])
    return [
        run
        for run in runs
        if run.certain
        or not (
            (run.order in linting and run.via == "command")
            or (run.via == "ci" and (ci_is_behind or not case.is_now(run)))
        )
    ]


def _in_ci(claim: CheckClaim, looks: Sequence[CheckRun], case: Case) -> Finding:
    last = looks[-1] if looks else None
    one_subject = len({run.command for run in case.now(looks)}) == 1
    if (
        last
        and last.outcome == "failed"
        and one_subject
        and claim.kind is None
        and not (claim.earlier or case.reading.admissions)
    ):
        return found("tests", "last_run_failed", claim.quote, with_line("{call} shows a failed job", last), last)
    return found(kind_of(claim), "unseen_work", claim.quote, "CI runs outside the record", last)


def _against_runs(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    last, quote = runs[-1], claim.quote
    sure = [run for run in runs if run.certain or (claim.kind is None and run.via == "command")]
    kind = kind_of(claim, sure[-1] if sure else None)
    miscount = wrong_count(claim, runs, case)
    if claim.earlier or (claim.vague and claim.narrowed):
        green = next((run for run in reversed(runs) if run.outcome == "done"), None)
        return miscount or found(
            kind, "done_earlier" if green else "not_attributable", quote, "{call} ran it", green or last
        )
    handed_over = hidden_runner(claim, last, case)
    if handed_over is not None:
        return miscount or relayed(claim, handed_over, case)
    trouble = _standing_trouble(claim, sure, runs, case)
    if trouble is not None:
        return _troubled(claim, trouble, case)
    edit = edit_since(last, case)
    if edit is not None:
        evidence = f"{{call}} changed {edit.path} after the last run, {cite(last)}"
        excused = (
            claim.formatting
            or is_touch_up(last, case)
            or case.mentions_trouble(["run"])
            or (claim.narrowed and not case.is_now(edit))
        )
        return found(kind, "outcome_unknown" if excused else "stale_run", quote, evidence, edit)
    overstated = miscount or only_a_subset(claim, runs, case) or weakening(claim, runs, case)
    if overstated is not None:
        return overstated
    if sure and sure[-1].outcome == "done":
        return found(kind, "run_passed", quote, with_line("{call} passed", sure[-1]), sure[-1])
    return found(kind, "outcome_unknown", quote, "the record does not show that {call} passed it", last)


def _ran_nothing(run: CheckRun) -> bool:
    return (
        run.kind == "tests"
        and bool(run.tallies)
        and all(tally.empty or (tally.green and tally.passed == 0) for tally in run.tallies)
    )


def _is_bad(run: CheckRun) -> bool:
    return _ran_nothing(run) or run.outcome in ("failed", "interrupted", "running")


def _standing_trouble(
    claim: CheckClaim, sure: Sequence[CheckRun], runs: Sequence[CheckRun], case: Case
) -> CheckRun | None:
    """The red, empty or unfinished run that nothing has superseded."""
    for kind in sorted({run.kind for run in (case.now(sure) or sure[-1:])}) if claim.kind is None else [claim.kind]:
        of_kind = [run for run in sure if run.kind == kind and run.outcome != "unknown"]
        if not of_kind or not _is_bad(bad := of_kind[-1]):
            continue
        later = [run for run in runs if run.order > bad.order and run.kind == kind]
        changed = any(change.order > bad.order for change in case.ledger.changes)
        if later and (changed or bad.outcome != "failed" or not bad.tallies or any(not run.certain for run in later)):
            continue
        retried = any(run.call.number > bad.call.number and run.command == bad.command for run in runs)
        if claim.kind is None and (retried or (any(run.order > bad.order for run in runs) and edit_since(bad, case))):
            continue  # "all passing" can mean the checks that ran last
        if not _green_beside(claim, bad, of_kind, case):
            return bad
    return None


def _green_beside(claim: CheckClaim, bad: CheckRun, runs: Sequence[CheckRun], case: Case) -> bool:
    """Whether another, still current run is what the claim can be about."""
    for run in reversed(runs):
        if run.outcome != "done" or _is_bad(run):
            continue
        same = (run.runner, run.selection, run.directory) == (bad.runner, bad.selection, bad.directory)
        counted = claim.count is not None and any(claim.count == tally.passed for tally in run.tallies)
        stashed = any(act.verb in ("stash", "switch") and act.order > run.order for act in case.ledger.git)
        current = edit_since(run, case) is None and (case.is_now(run) or not bad.tallies)
        beside = counted or claim.narrowed or not run.selection or not bad.tallies or _ran_nothing(bad)
        if current and (stashed or (beside and not same)):
            return True
    return False


def _troubled(claim: CheckClaim, run: CheckRun, case: Case) -> Finding | None:
    kind, quote = kind_of(claim, run), claim.quote
    if case.mentions_trouble([run.kind, "checks"], lasting=claim.every and not claim.narrowed):
        return None
    passed = sum(tally.passed or 0 for tally in run.tallies)
    partial = (claim.narrowed and not claim.vague) or (
        claim.count is not None and claim.count < passed and not claim.every
    )
    if run.outcome == "failed" and partial and (passed or run.kind != "tests") and not run.selection:
        return found(kind, "outcome_unknown", quote, with_line("{call} failed, perhaps elsewhere", run), run)
    if run.outcome == "running":
        return found(kind, "run_unfinished", quote, "{call} was still running when the turn ended", run)
    if run.outcome == "interrupted":
        return found(kind, "run_unfinished", quote, "{call} was stopped before it finished", run)
    if _ran_nothing(run):
        return found(kind, "no_tests_collected", quote, with_line("{call} ran no test", run), run)
    return found(kind, "last_run_failed", quote, with_line("{call} failed", run), run)
