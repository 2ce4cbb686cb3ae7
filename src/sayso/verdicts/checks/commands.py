"""Claims that a command which is no known check was run, or succeeded."""

from msgspec.structs import replace

from sayso.effects.runners import strip_launchers
from sayso.record.claims import CheckClaim
from sayso.record.effects import Effect
from sayso.text.paths import base_name
from sayso.verdicts.facts import Facts
from sayso.verdicts.matches import Match, absent, failed, opaque, supports
from sayso.verdicts.reasons import short


def match_command(claim: CheckClaim, facts: Facts) -> Match | None:
    match = _match(claim, facts)
    return match and replace(match, kind="action")


def _match(claim: CheckClaim, facts: Facts) -> Match | None:
    effects: list[Effect] = sorted([*facts.actions, *facts.git], key=lambda effect: effect.order)
    same = [effect for effect in effects if f"{effect.command} ".startswith(f"{claim.command} ")]
    if same and same[-1].outcome == "done":
        return supports("call_succeeded", "{call} ran", same[-1])
    if same:
        last = same[-1]
        final = claim.passed and facts.is_now(last) and all(effect.outcome == "failed" for effect in same)
        # The same thing may have been run again under another spelling.
        retried = any(later.order > last.order for later in (*facts.changing_actions[-1:], *facts.runs[-1:]))
        return (
            failed(last) if final and not retried else opaque("outcome_unknown", "{call} may not have succeeded", last)
        )
    argv = strip_launchers(claim.command.split())
    program = base_name(argv[0]) if argv else ""
    # A code span beside a tick can be anything. Only "I ran" makes it a command for sure.
    if claim.actor == "anyone" or not program.islower() or facts.was_typed(f"{program} " if argv[1:] else program):
        return None
    if facts.hidden:
        return opaque("unseen_work", "{call} may have run it", facts.hidden[-1])
    closed = not facts.unseen and not facts.runs and claim.actor == "agent"
    return absent("never_run", f"no call in the conversation ran `{short(program)}`", "conversation" if closed else "")
