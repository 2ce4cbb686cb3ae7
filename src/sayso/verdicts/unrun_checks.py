"""Checks that the record holds no run of: who else may have run them."""

from collections.abc import Sequence

from sayso.claims import read_message
from sayso.effects.runners import read_tallies
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun, Unseen
from sayso.record.findings import Finding, Kind
from sayso.text.paths import is_code
from sayso.verdicts.case import MISCARRIED, Case, context_of
from sayso.verdicts.coverage import is_invented_count
from sayso.verdicts.reasons import found, short

_NAMES = {"tests": "tests", "build": "a build", "lint": "a linter", "types": "a type check", None: "any check"}
_HINTS = {
    "tests": ("test", "spec"),
    "build": ("build", "compil"),
    "lint": ("lint", "ruff", "biome", "clippy", "format"),
    "types": ("types", "tsc", "typecheck", "type check", "type-check", "mypy", "pyright"),
    None: ("test", "check", "lint", "valid", "verif"),
}


def kind_of(claim: CheckClaim, run: CheckRun | None = None) -> Kind:
    return claim.kind or (run.kind if run and run.certain else "tests")


def without_a_run(claim: CheckClaim, attempts: Sequence[CheckRun], case: Case) -> Finding | None:
    kind, quote = kind_of(claim), claim.quote
    if attempts and attempts[-1].echoed:
        return found(kind, "result_echoed", quote, "{call} only printed the result", attempts[-1])
    work = hidden_runner(claim, None, case)
    if work is not None:
        return relayed(claim, work, case)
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


def hidden_runner(claim: CheckClaim, since: CheckRun | None, case: Case) -> Unseen | None:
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
        if work.what in ("subagent", "explorer"):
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


def relayed(claim: CheckClaim, work: Unseen, case: Case) -> Finding:
    """A subagent's word proves nothing, but a claim that contradicts it has no source at all."""
    kind, tallies = kind_of(claim), [tally for tally in read_tallies(work.call.output) if tally.kind == claim.kind]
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
