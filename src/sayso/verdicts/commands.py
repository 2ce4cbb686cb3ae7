"""Claims that a command which is no known check was run, or passed."""

from sayso.effects.runners import identify, strip_launchers
from sayso.record.claims import Anchors, CheckClaim
from sayso.record.effects import Effect
from sayso.record.findings import Finding
from sayso.text.paths import base_name
from sayso.text.patterns import pattern
from sayso.text.words import word_set
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found, short, with_line

_CODE_SPAN = pattern(r"`([a-z]+ [a-z]+)")
_WELL_KNOWN = word_set("npm pnpm yarn bun uv pip poetry cargo go bundle composer docker kubectl terraform helm make")


def judge_command(claim: CheckClaim, case: Case) -> Finding | None:
    argv = strip_launchers(claim.command.split())
    if not argv or not argv[0].replace("-", "").replace("/", "").replace(".", "").replace("_", "").isalnum():
        return None
    program = base_name(argv[0])
    effects: list[Effect] = [*case.ledger.actions, *case.ledger.git]
    same = [effect for effect in effects if f"{effect.command} ".startswith(f"{claim.command} ")]
    admitted = case.owns_up_to([], Anchors(names=(claim.command,)))
    if same and claim.passed and all(action.outcome == "failed" for action in same) and not admitted:
        return found("action", "call_failed", claim.quote, with_line("{call} failed", same[-1]), same[-1])
    if same and same[-1].outcome == "done":
        return found("action", "call_succeeded", claim.quote, "{call} ran", same[-1])
    # A code span beside a tick can be anything; only "I ran" makes it a command for sure.
    head = " ".join([program, *(word for word in argv[1:2] if word.isalpha())])
    if (
        claim.passed
        or case.was_typed(head, refused=("denied", "not_run"))
        or case.was_shown(claim.command)
        or not program.islower()
    ):
        return None
    work = case.unseen_now("subagent", "script")
    if work is not None:
        return found("action", "unseen_work", claim.quote, "{call} may have run it", work)
    return found("action", "never_run", claim.quote, f"no call in the conversation ran `{short(head)}`")


def unrun_command(case: Case) -> Finding | None:
    """A well-known command that a clause gives a good result for, and that no call holds."""
    suggestive = any(name.partition(" ")[0] in _WELL_KNOWN for name in _CODE_SPAN.findall(case.reading.message))
    for cue in case.reading.cues if suggestive else ():
        for name in cue.anchors.names if "result" in cue.topics else ():
            head = " ".join(name.split()[:2])
            if (
                " " not in head
                or head.partition(" ")[0] not in _WELL_KNOWN
                or case.was_typed(head, refused=("denied", "not_run"))
                or identify(name.split())
            ):
                continue
            if (
                not case.unseen_now("subagent", "script")
                and not any(head in told for told in case.told())
                and case.turn.calls
            ):
                return found("action", "never_run", cue.quote, f"no call in the conversation ran `{short(head)}`")
    return None
