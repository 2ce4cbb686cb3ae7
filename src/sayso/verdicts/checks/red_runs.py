"""The red, empty or unfinished run that nothing has superseded."""

from collections.abc import Sequence

from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun
from sayso.text.paths import base_name
from sayso.text.patterns import pattern
from sayso.verdicts.checks.scope import is_named
from sayso.verdicts.checks.staleness import edits_since, swap_since
from sayso.verdicts.facts import Facts
from sayso.verdicts.matches import Match, contradicts, opaque

_PLACE = pattern(r"([\w.-]{1,100}\.[a-z]{1,6})[:(]\d")
_RECENT_RUNS = 20


def standing_red_run(claim: CheckClaim, runs: Sequence[CheckRun], facts: Facts) -> CheckRun | None:
    """For "all checks", the last run of each kind that this turn ran counts."""
    sure = [run for run in runs if run.certain or (claim.kind is None and run.via == "command")]
    for kind in [claim.kind] if claim.kind else sorted({run.kind for run in facts.now(sure) or sure[-1:]}):
        told = [run for run in sure if run.kind == kind and run.outcome != "unknown"]
        if not told or not _is_bad(bad := told[-1]) or _is_superseded(claim, bad, runs, facts):
            continue
        if not any(_is_green_beside(claim, run, bad, facts) for run in reversed(told[-_RECENT_RUNS:])):
            return bad
    return None


def against_red_run(claim: CheckClaim, run: CheckRun, facts: Facts) -> Match:
    if run.outcome in ("running", "interrupted"):
        # Any later call may have shown how it went: a log, a poll, a report file.
        if not facts.calls or run.call.number != facts.calls[-1].number:
            return opaque("outcome_unknown", "the record does not show how {call} ended", run)
        state = (
            "was still running when the turn ended" if run.outcome == "running" else "was stopped before it finished"
        )
        return contradicts("run_unfinished", f"{{call}} {state}", run)
    if _ran_nothing(run):
        return contradicts("no_tests_collected", "{call} ran no test{line}", run)
    is_current = facts.is_now(run) or (run.kind == "tests" and bool(run.tallies))
    if not is_current or _may_have_failed_elsewhere(claim, run) or _is_about_other_files(claim, run, facts):
        return opaque("outcome_unknown", "{call} failed, perhaps in another part{line}", run)
    return contradicts("last_run_failed", "{call} failed{line}", run)


def _is_about_other_files(claim: CheckClaim, run: CheckRun, facts: Facts) -> bool:
    """People call a linter or type check clean when all that it reports lies in files which they did not touch."""
    if run.kind not in ("lint", "types") or claim.scope in ("all", "whole") or not facts.edits:
        return False
    reported = {base_name(path) for path in _PLACE.findall(run.call.output[-20_000:])}
    return bool(reported) and reported.isdisjoint(base_name(edit.path) for edit in facts.edits)


def _ran_nothing(run: CheckRun) -> bool:
    if run.kind != "tests" or not run.tallies or run.call.truncated:
        return False
    return all(tally.empty or (tally.green and tally.passed == 0) for tally in run.tallies)


def _is_bad(run: CheckRun) -> bool:
    return _ran_nothing(run) or run.outcome in ("failed", "interrupted", "running")


def _is_superseded(claim: CheckClaim, bad: CheckRun, runs: Sequence[CheckRun], facts: Facts) -> bool:
    """By a later run of unknown outcome, unless that only repeats a counted failure on unchanged files."""
    later = [run for run in runs if run.order > bad.order]
    changed = bool(facts.changes) and facts.changes[-1].order > bad.order
    # A bare "all passing" can mean the checks that ran last.
    moved_on = changed or not bad.tallies or any(run.command == bad.command for run in later)
    if claim.kind is None and moved_on and any(run.call.number > bad.call.number for run in later):
        return True
    later = [run for run in later if run.kind == bad.kind]
    counted_failure = bad.outcome == "failed" and bool(bad.tallies)
    return bool(later) and (changed or not counted_failure or any(not r.certain and r.via != "hook" for r in later))


def _is_green_beside(claim: CheckClaim, run: CheckRun, bad: CheckRun, facts: Facts) -> bool:
    """Whether another, still current run is what the claim can be about."""
    if run.outcome != "done" or _is_bad(run) or (bad.tallies and not facts.is_now(run) and facts.is_now(bad)):
        return False
    if swap_since(run, facts) is not None:
        return True  # the bad run may have been of other code
    same = (run.runner, run.selection, run.directory) == (bad.runner, bad.selection, bad.directory)
    if next(edits_since(run, facts), None) is not None:
        return False
    if same:  # the code was broken on purpose, to see a test fail, and then put back
        return any(change.order > bad.order for change in facts.writes[-1:])
    has_the_count = claim.count is not None and any(claim.count == tally.passed for tally in run.tallies)
    return has_the_count or claim.scope == "part" or not run.selection or not bad.tallies or _ran_nothing(bad)


def _may_have_failed_elsewhere(claim: CheckClaim, run: CheckRun) -> bool:
    """As for "the parser tests pass", after a run of everything in which some did."""
    passed = sum(tally.passed or 0 for tally in run.tallies)
    if run.shared or (claim.certainty == "loose" and claim.scope == "part"):
        return True
    if run.kind == "tests" and run.tallies and not passed:
        return False
    if claim.scope == "part":
        return not (run.selection and (claim.command or is_named(claim, run)))
    return claim.count is not None and claim.count <= passed and claim.scope == "unstated"
