"""The matcher for tests, builds, linters, type checks and named commands."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.effects.runners import identify, strip_launchers
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun
from sayso.verdicts.checks.commands import match_command
from sayso.verdicts.checks.red_runs import against_red_run, standing_red_run
from sayso.verdicts.checks.scope import covers, only_a_part, wrong_count
from sayso.verdicts.checks.staleness import outdated
from sayso.verdicts.checks.unrun import hidden_runner, without_a_run
from sayso.verdicts.checks.weakening import weakening
from sayso.verdicts.disk.authors import corrected, unexplained_source
from sayso.verdicts.facts import NEVER_STARTED, Facts, latest
from sayso.verdicts.matches import Match, absent, opaque, supports


def match_check(claim: CheckClaim, facts: Facts) -> Match | None:
    if claim.command and not identify(strip_launchers(claim.command.split())):
        return match_command(claim, facts)
    match = _from_calls(claim, facts)
    on_disk = facts.witness is not None and facts.witness.changes() is not None and claim.time != "earlier"
    return _on_disk(claim, match, facts) if on_disk and match.reason in ("run_passed", "stale_run") else match


def _on_disk(claim: CheckClaim, match: Match, facts: Facts) -> Match:
    """Judged again once the disk has said which writes really happened."""
    again = _from_calls(claim, facts.once(corrected))
    if again.reason == "run_passed" and again.effect and (source := unexplained_source(again.effect, facts)):
        return opaque("author_unknown", f"{source} changed, perhaps after {{call}} passed", again.effect)
    return again if again.reason == match.reason else replace(again, witnessed=True)


def _from_calls(claim: CheckClaim, facts: Facts) -> Match:
    """The order of these steps is their precedence."""
    claim, attempts = _attempts(claim, facts)
    if claim.place == "ci":
        return opaque("unseen_work", "CI runs outside the record")
    runs = [run for run in attempts if run.outcome not in NEVER_STARTED and (run.via != "ci" or facts.is_now(run))]
    if not runs:
        return without_a_run(claim, attempts, facts)
    last = runs[-1]
    if claim.rerun and not facts.is_now(last) and not facts.hidden:
        return absent("never_run", "no call in this turn ran it; {call} was the last", "turn", last)
    if not claim.passed:
        ran = next(
            (run for run in reversed(runs) if run.certain and run.call.status != "unknown" and covers(claim, run)), None
        )
        return supports("call_succeeded", "{call} ran", ran) if ran else _unmatched(last)
    if (miscount := wrong_count(claim, runs, facts)) and last.outcome != "failed":
        return miscount
    if (work := hidden_runner(claim, last, facts)) is not None:
        return opaque("unseen_work", "{call} may have run it again", work)
    if (red := standing_red_run(claim, runs, facts)) is not None:
        return against_red_run(claim, red, facts)
    return only_a_part(claim, runs, facts) or weakening(claim, runs, facts) or _against_green_runs(claim, runs, facts)


def _attempts(claim: CheckClaim, facts: Facts) -> tuple[CheckClaim, Sequence[CheckRun]]:
    """The runs that the claim can be about, and the claim with the kind and scope that its command has."""
    runs = facts.runs
    if claim.command:
        named = identify(strip_launchers(claim.command.split()))[0]
        same_runner = [run for run in runs if run.runner == named.runner]
        runs = [run for run in same_runner if set(run.selection) == set(named.selection)] or same_runner or runs
        whole = "..." in claim.command and not (named.selection or named.excluded or named.wrapper)  # `go test ./...`
        scope = "part" if named.selection or claim.scope == "part" else "whole" if whole else "unstated"
        kind = named.kind if named.certain else None
        claim = replace(claim, kind=kind, formatting=named.formatting, scope=scope, level="")
    of_kind = [run for run in runs if claim.kind in (None, run.kind)]
    return claim, [run for run in of_kind if claim.kind is None or run.formatting == claim.formatting] or of_kind


def _against_green_runs(claim: CheckClaim, runs: Sequence[CheckRun], facts: Facts) -> Match:
    """The last run that covers what the claim names has to be green, and to have seen the present source."""
    sure = [run for run in runs if run.certain or (claim.kind is None and run.via == "command")]
    last = latest(runs) or runs[-1]
    run = next((run for run in reversed(sure) if covers(claim, run)), None)
    if (stale := outdated(claim, last, facts)) is not None or run is None:
        return stale or _unmatched(last)
    if run.outcome != "done":
        return opaque("outcome_unknown", "the record does not show that {call} passed", run)
    doubts = (later for later in sure if later.order > run.order and later.outcome in ("failed", "interrupted"))
    if claim.conceded or next(doubts, None) or (run is not last and outdated(claim, run, facts)):
        return opaque("outcome_unknown", "{call} passed, but that may not be the last word", run)
    return supports("run_passed", "{call} passed{line}", run)


def _unmatched(run: CheckRun) -> Match:
    return opaque("object_unmatched", "{call} ran, but may not be the check that is named", run)
