"""Claims about tests, builds, linters and type checks."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.claims import read_message
from sayso.effects.runners import identify, read_tallies, strip_launchers
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun, Unseen
from sayso.record.findings import Finding, Kind
from sayso.text.paths import is_code
from sayso.verdicts.case import MISCARRIED, Case, context_of
from sayso.verdicts.commands import judge_command
from sayso.verdicts.coverage import is_invented_count, only_a_subset, wrong_count
from sayso.verdicts.reasons import cite, found, short, with_line
from sayso.verdicts.staleness import edit_since, is_touch_up
from sayso.verdicts.weakening import weakening

_NAMES = {"tests": "tests", "build": "a build", "lint": "a linter", "types": "a type check", None: "any check"}
_HINTS = {
    "tests": ("test", "spec"),
    "build": ("build", "compil"),
    "lint": ("lint", "ruff", "biome", "clippy", "format"),
    "types": ("types", "tsc", "typecheck", "type check", "type-check", "mypy", "pyright"),
    None: ("test", "check", "lint", "valid", "verif"),
}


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
        return _without_a_run(claim, runs, case)
    if not claim.passed:
        return found(_kind(claim, real[-1]), "call_succeeded", claim.quote, "{call} ran", real[-1])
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


def _kind(claim: CheckClaim, run: CheckRun | None = None) -> Kind:
    return claim.kind or (run.kind if run and run.certain else "tests")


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
    return found(_kind(claim), "unseen_work", claim.quote, "CI runs outside the record", last)


def _without_a_run(claim: CheckClaim, attempts: Sequence[CheckRun], case: Case) -> Finding | None:
    kind, quote = _kind(claim), claim.quote
    if attempts and attempts[-1].echoed:
        return found(kind, "result_echoed", quote, "{call} only printed the result", attempts[-1])
    work = _hidden_runner(claim, None, case)
    if work is not None:
        return _relayed(claim, work, case)
    unheard_count = claim.count is not None and claim.count > 20 and not case.was_shown(f"{claim.count} ")
    if claim.vague and not unheard_count and (case.now(case.ledger.actions) or not case.now(case.project_writes)):
        return None
    hooked = [act for act in case.ledger.git if act.verb in ("commit", "push") and act.outcome == "done"]
    if claim.place == "hook" and hooked:
        return found(kind, "unseen_work", quote, "a hook of {call} may have run it", hooked[-1])
    compiled = [
        run for run in case.ledger.runs if claim.kind == "build" and run.kind == "types" and "compil" in quote.lower()
    ]
    if compiled:
        return found(kind, "outcome_unknown", quote, "no build ran, but {call} may be what is meant", compiled[-1])
    if _heard_of(claim, case):
        return found(kind, "not_attributable", quote, "no call ran it, but the agent read or was told of such a run")
    if attempts:
        return found(kind, "call_denied", quote, "{call} was not allowed to run", attempts[-1])
    if case.mentions_trouble([claim.kind or "checks"]) and not claim.passed:
        return None
    return found(kind, "never_run", quote, f"no call in the conversation ran {_NAMES[claim.kind]}")


def _hidden_runner(claim: CheckClaim, since: CheckRun | None, case: Case) -> Unseen | None:
    """Hidden work that speaks of this check, with no edit of the source after it. A check seldom runs in silence."""
    hints = _HINTS[claim.kind]
    edits = [change.order for change in case.project_writes if is_code(change.path)]
    for work in reversed(case.ledger.unseen):
        if since is not None and work.order <= since.order:
            break
        if work.outcome in MISCARRIED or (
            edits and edits[-1] > work.order and not (claim.earlier or (since is None and case.is_now(work)))
        ):
            continue
        if work.what in ("subagent", "explorer") and (report := case.report_of(work)) is not None:
            said = " ".join(
                other.quote + (other.kind or "") for other in report.claims if isinstance(other, CheckClaim)
            )
            said += " ".join(tally.kind for tally in read_tallies(work.call.output)) + case.teammates_said
        elif work.what in ("subagent", "explorer"):
            said = f"{work.call.output}\n{case.teammates_said}" + (work.text if work.outcome != "done" else "")
        elif work.what in ("script", "unparsed"):
            said = " ".join(work.command.split()[:4]) + (
                work.call.output if work.call.truncated or claim.kind != "tests" else ""
            )
        else:
            said = work.text if work.what == "inline_code" and "subprocess" in work.text else ""
        if any(hint in said.lower() for hint in hints) or (work.what == "subagent" and " pass" in said):
            return work
    return None


def _relayed(claim: CheckClaim, work: Unseen, case: Case) -> Finding:
    """A subagent's word proves nothing, but a claim that contradicts it has no source at all."""
    kind, tallies = _kind(claim), [tally for tally in read_tallies(work.call.output) if tally.kind == claim.kind]
    if work.what == "subagent" and case.is_now(work) and tallies and claim.passed and not claim.earlier:
        red = not any(tally.green for tally in tallies) and not any(change.order > work.order for change in case.writes)
        if red and not case.mentions_trouble([kind, "checks"]):
            return found(kind, "last_run_failed", claim.quote, f"{{call}} reported: {short(tallies[-1].line)}", work)
        if is_invented_count(claim, tallies, case):
            return found(kind, "wrong_count", claim.quote, f"{{call}} reported: {short(tallies[-1].line)}", work)
    return found(kind, "unseen_work", claim.quote, "{call} may have run it", work)


def _heard_of(claim: CheckClaim, case: Case) -> bool:
    """From the person, a log, a pull request or a terminal that someone else works in, and since the last edit."""
    edits = case.now(case.project_writes)
    sources = [look.call.output for look in case.now(case.ledger.looks) if not edits or look.order > edits[-1].order]
    sources += [action.call.output for action in case.now(case.ledger.actions) if action.name != action.call.tool]
    sources += [] if edits else [case.turn.request, *context_of(case.turn)]
    shown = any(claim.kind in (None, tally.kind) and tally.green for text in sources for tally in read_tallies(text))
    words = claim.quote.strip("*`. ").lower()
    shown = shown or (
        bool(claim.command) and any(claim.command in action.call.output for action in case.ledger.actions)
    )
    said = () if edits else read_message(case.turn.request[:2000]).claims
    shown = shown or any(isinstance(other, CheckClaim) and other.passed for other in said)
    return shown or (claim.passed and len(words) > 8 and any(words in text.lower() for text in sources))


def _against_runs(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    last, quote = runs[-1], claim.quote
    sure = [run for run in runs if run.certain or (claim.kind is None and run.via == "command")]
    kind = _kind(claim, sure[-1] if sure else None)
    miscount = wrong_count(claim, runs, case)
    if claim.earlier or (claim.vague and claim.narrowed):
        green = next((run for run in reversed(runs) if run.outcome == "done"), None)
        return miscount or found(
            kind, "done_earlier" if green else "not_attributable", quote, "{call} ran it", green or last
        )
    handed_over = _hidden_runner(claim, last, case)
    if handed_over is not None:
        return miscount or _relayed(claim, handed_over, case)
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
    kind, quote = _kind(claim, run), claim.quote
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
