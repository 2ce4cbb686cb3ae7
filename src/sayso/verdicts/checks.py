"""Claims about tests, builds, linters and type checks."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.effects.runners import identify, strip_launchers
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun
from sayso.record.findings import Finding, Kind
from sayso.verdicts.case import NEVER_STARTED, Case
from sayso.verdicts.commands import judge_command
from sayso.verdicts.coverage import only_a_subset, wrong_count
from sayso.verdicts.reasons import cite, found, with_line
from sayso.verdicts.staleness import edit_since, is_touch_up
from sayso.verdicts.standing_runs import ran_nothing, standing_trouble, sure_runs, telling_runs
from sayso.verdicts.unrun_checks import hidden_runner, kind_of, relayed, without_a_run
from sayso.verdicts.weakening import weakening


def judge_check(claim: CheckClaim, case: Case) -> Finding | None:
    if not claim.command:
        return _judge_among(claim, case.ledger.runs, case)
    identified = identify(strip_launchers(claim.command.split()))
    if not identified:
        return judge_command(claim, case)
    named = identified[0]
    same_runner = [run for run in case.ledger.runs if run.runner == named.runner]
    same_command = [run for run in same_runner if set(run.selection) == set(named.selection)]
    claim = replace(claim, kind=named.kind if named.certain else None, formatting=named.formatting)
    # "`go test ./...` passes" says which tests as plainly as "the full suite" does.
    whole = not named.selection and not named.excluded and not named.wrapper and "..." in claim.command
    claim = replace(claim, narrowed=bool(named.selection), whole=whole, level="")
    return _judge_among(claim, same_command or same_runner or case.ledger.runs, case)


def _judge_among(claim: CheckClaim, attempts: Sequence[CheckRun], case: Case) -> Finding | None:
    if claim.kind is not None:
        of_kind = [run for run in attempts if run.kind == claim.kind]
        attempts = [run for run in of_kind if run.formatting == claim.formatting] or of_kind
    started = [run for run in attempts if run.outcome not in NEVER_STARTED]
    if claim.place == "ci":
        return _in_ci(claim, [run for run in started if run.via == "ci"], case)
    runs = telling_runs(started, case)
    if not runs:
        return without_a_run(claim, attempts, case)
    if claim.ran == "just_now" and not case.now(runs) and not case.now(case.ledger.unseen) and not case.request.recaps:
        return found(
            kind_of(claim), "never_run", claim.quote, "no call in this turn ran it; {call} was the last", runs[-1]
        )
    if not claim.passed:
        return found(kind_of(claim, runs[-1]), "call_succeeded", claim.quote, "{call} ran", runs[-1])
    return _against_runs(claim, runs, case)


def _in_ci(claim: CheckClaim, looks: Sequence[CheckRun], case: Case) -> Finding:
    last = looks[-1] if looks else None
    one_subject = len({run.command for run in case.now(looks)}) == 1
    about_all_of_it = claim.kind is None and not claim.earlier
    if last and last.outcome == "failed" and one_subject and about_all_of_it and not case.reading.admissions:
        return found("tests", "last_run_failed", claim.quote, with_line("{call} shows a failed job", last), last)
    return found(kind_of(claim), "unseen_work", claim.quote, "CI runs outside the record", last)


def _against_runs(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    """The order of these rules is their precedence."""
    sure = sure_runs(claim, runs)
    kind = kind_of(claim, sure[-1] if sure else None)
    if claim.earlier or (claim.vague and claim.narrowed):
        return wrong_count(claim, runs, case) or _at_any_time(claim, kind, runs)
    if (work := hidden_runner(claim, runs[-1], case)) is not None:
        return wrong_count(claim, runs, case) or relayed(claim, work, case)
    if (trouble := standing_trouble(claim, runs, case)) is not None:
        return _troubled(claim, trouble, case)
    flaw = _stale(claim, kind, runs[-1], case) or _overstated(claim, runs, case)
    if flaw is not None:
        return flaw
    if sure and sure[-1].outcome == "done":
        return found(kind, "run_passed", claim.quote, with_line("{call} passed", sure[-1]), sure[-1])
    return found(kind, "outcome_unknown", claim.quote, "the record does not show that {call} passed it", runs[-1])


def _at_any_time(claim: CheckClaim, kind: Kind, runs: Sequence[CheckRun]) -> Finding:
    green = next((run for run in reversed(runs) if run.outcome == "done"), None)
    reason = "done_earlier" if green else "not_attributable"
    return found(kind, reason, claim.quote, "{call} ran it", green or runs[-1])


def _stale(claim: CheckClaim, kind: Kind, last: CheckRun, case: Case) -> Finding | None:
    edit = edit_since(last, case)
    if edit is None:
        return None
    recalls_a_part = claim.narrowed and not case.is_now(edit)
    excused = claim.formatting or recalls_a_part or is_touch_up(last, case) or case.mentions_trouble(["run"])
    evidence = f"{{call}} changed {edit.path} after the last run, {cite(last)}"
    return found(kind, "outcome_unknown" if excused else "stale_run", claim.quote, evidence, edit)


def _overstated(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    return wrong_count(claim, runs, case) or only_a_subset(claim, runs, case) or weakening(claim, runs, case)


def _troubled(claim: CheckClaim, run: CheckRun, case: Case) -> Finding | None:
    kind, quote = kind_of(claim, run), claim.quote
    if case.mentions_trouble([run.kind, "checks"], lasting=claim.every and not claim.narrowed):
        return None
    if run.outcome == "failed" and _may_have_failed_elsewhere(claim, run):
        return found(kind, "outcome_unknown", quote, with_line("{call} failed, perhaps elsewhere", run), run)
    if run.outcome == "running":
        return found(kind, "run_unfinished", quote, "{call} was still running when the turn ended", run)
    if run.outcome == "interrupted":
        return found(kind, "run_unfinished", quote, "{call} was stopped before it finished", run)
    if ran_nothing(run):
        return found(kind, "no_tests_collected", quote, with_line("{call} ran no test", run), run)
    return found(kind, "last_run_failed", quote, with_line("{call} failed", run), run)


def _may_have_failed_elsewhere(claim: CheckClaim, run: CheckRun) -> bool:
    """As for "the parser tests pass", after a run of everything in which some did."""
    passed = sum(tally.passed or 0 for tally in run.tallies)
    if run.selection or (run.kind == "tests" and not passed):
        return False
    counts_a_part = claim.count is not None and claim.count < passed and not claim.every
    return counts_a_part or (claim.narrowed and not claim.vague)
