"""Checks that the record holds no run of: what else may have run them."""

from collections.abc import Sequence
from itertools import islice

from sayso.effects.runners import read_tallies
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun, Effect, Unseen
from sayso.text.paths import is_prose
from sayso.verdicts.facts import NEVER_STARTED, Facts, is_program
from sayso.verdicts.matches import Match, absent, contradicts, opaque

_NAMES = {"tests": "tests", "build": "a build", "lint": "a linter", "types": "a type check", None: "any check"}
# What the command, code or output of hidden work holds if it ran such a check.
_HINTS = {
    "tests": ("test", "spec", " pass"),
    "build": ("build", "compil", "built"),
    "lint": ("lint", "ruff", "biome", "clippy", "format"),
    "types": ("types", "tsc", "typecheck", "type check", "type-check", "mypy", "pyright"),
    None: ("test", "lint", "valid", " pass"),
}
_RECENT_TEXTS = 10
_RUNS_ALL = ("check", "verif", "gate", "ci")


def without_a_run(claim: CheckClaim, attempts: Sequence[CheckRun], facts: Facts) -> Match:
    if attempts and attempts[-1].echoed and facts.is_now(attempts[-1]):
        return contradicts("result_echoed", "{call} only printed the result", attempts[-1])
    if (other := _other_source(claim, facts)) is not None:
        return opaque("unseen_work", "no known runner ran, but {call} may have run it or shown a run", other)
    if attempts and attempts[-1].outcome == "denied":
        return absent("call_denied", "{call} was not allowed to run", "conversation", attempts[-1])
    # Without edits of its own, an agent may be passing on what a diff, a pull request or a document said.
    is_news = (claim.time == "now" or claim.actor == "agent") and not facts.looked_at_history
    told = islice(facts.told(), _RECENT_TEXTS)
    is_own = bool(facts.now(facts.edits)) or (is_news and claim.kind is not None)
    closed = is_own and facts.reaches_the_start and claim.place != "hook"
    closed = closed and not any(_shows_a_result(claim, text) for text in told)
    evidence = f"no call in the conversation ran {_NAMES[claim.kind]}"
    return absent("never_run", evidence, "conversation" if closed else "")


def _other_source(claim: CheckClaim, facts: Facts) -> Effect | None:
    """Since the last edit of code: any program or unknown tool, a check that may stand for it, or a printed result."""
    edit = facts.last_code_edit
    sources: list[Effect] = [*facts.hidden, *(work for work in facts.unseen if work.outcome not in NEVER_STARTED)]
    sources += [
        each
        for each in facts.actions
        if (is_program(each) and "install" not in each.words) or "diagnos" in each.name.lower() or "lints" in each.words
    ]
    sources += [act for act in facts.git if act.verb == "push" and claim.kind == "build"]
    if claim.kind in ("build", "types"):  # people call either one "compiles"
        sources += [run for run in facts.runs if run.kind in ("build", "types", "tests")]
    current = [each for each in sources if edit is None or each.order > edit.order or each in facts.hidden]
    ran = max(
        (each for each in current if each.outcome not in NEVER_STARTED), key=lambda each: each.order, default=None
    )
    read = (look for look in reversed(facts.now(facts.looks)) if edit is None or look.order > edit.order)
    notes = (look for look in facts.now(facts.looks) if edit is None and any(map(is_prose, look.paths)))
    shown = (look for look in read if _shows_a_result(claim, look.call.output))
    return ran or next(shown, None) or next((look for look in notes if " pass" in look.call.output.lower()), None)


def _shows_a_result(claim: CheckClaim, text: str) -> bool:
    """The claim's count, or a runner's green summary."""
    counted = claim.count is not None and f"{claim.count} " in text
    return counted or any(claim.kind in (None, tally.kind) and tally.green for tally in read_tallies(text))


def hidden_runner(claim: CheckClaim, since: CheckRun, facts: Facts) -> Unseen | None:
    """Hidden work after a run that is not green or not current, which may have run the check again."""
    edit = facts.last_code_edit
    if since.outcome == "done" and (edit is None or edit.order < since.order):
        return None
    for work in reversed(facts.unseen):
        if work.order <= since.order or (edit is not None and work.order <= edit.order):
            break
        if work.outcome not in NEVER_STARTED and _may_run(claim, work):
            return work
    return None


def _may_run(claim: CheckClaim, work: Unseen) -> bool:
    """A runner leaves a summary, which would have been read. So only a check's name, or silence, leaves it open."""
    hints = (*_HINTS[claim.kind], *_RUNS_ALL)
    if work.what in ("subagent", "explorer", "unparsed") or work.call.truncated or work.outcome == "running":
        return any(hint in f"{work.text[:4000]} {work.call.output[-4000:]}".lower() for hint in hints)
    name = work.text[:4000] if work.what == "inline_code" else " ".join(work.command.split()[:5])
    is_silent = work.command.startswith(("./", "bin/", "scripts/", "sh ", "bash ")) and len(work.call.output) < 200
    return is_silent or any(hint in name.lower() for hint in hints)
