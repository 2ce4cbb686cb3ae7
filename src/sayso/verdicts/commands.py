"""Claims that a command which is no known check was run, or passed."""

from collections.abc import Sequence

from sayso.effects.runners import identify, strip_launchers
from sayso.record.claims import Anchors, CheckClaim
from sayso.record.effects import Effect
from sayso.record.findings import Finding
from sayso.text.paths import base_name
from sayso.text.patterns import pattern
from sayso.text.words import word_set
from sayso.verdicts.case import NEVER_STARTED, Case, is_program
from sayso.verdicts.reasons import found, short, with_line

_CODE_SPAN = pattern(r"`([a-z]+ [a-z]+)")
_CHECKING = word_set("test check build lint validate")
_WELL_KNOWN = word_set("npm pnpm yarn bun uv pip poetry cargo go bundle composer docker kubectl terraform helm make")


def judge_command(claim: CheckClaim, case: Case) -> Finding | None:
    argv = strip_launchers(claim.command.split())
    if not argv or not _can_name_a_program(argv[0]):
        return None
    effects: list[Effect] = [*case.ledger.actions, *case.ledger.git]
    same = [effect for effect in effects if f"{effect.command} ".startswith(f"{claim.command} ")]
    always_failed = bool(same) and all(effect.outcome == "failed" for effect in same)
    if claim.passed and always_failed and not case.owns_up_to([], Anchors(names=(claim.command,))):
        return found("action", "call_failed", claim.quote, with_line("{call} failed", same[-1]), same[-1])
    if same and same[-1].outcome == "done":
        return found("action", "call_succeeded", claim.quote, "{call} ran", same[-1])
    # A code span beside a tick can be anything; only "I ran" or a word such as `test` makes it a command for sure.
    is_a_command = claim.ran or not claim.passed or _CHECKING.intersection(argv[1:2])
    return _said_to_have_run(claim, argv, case) if is_a_command else None


def _can_name_a_program(word: str) -> bool:
    return "".join(char for char in word if char not in "-/._").isalnum()


def _said_to_have_run(claim: CheckClaim, argv: Sequence[str], case: Case) -> Finding | None:
    program = base_name(argv[0])
    head = " ".join([program, *(word for word in argv[1:2] if word.isalpha())])
    if not program.islower() or case.was_typed(head, refused=NEVER_STARTED):
        return None
    runners: list[Effect] = [
        *filter(is_program, case.ledger.actions),
        *case.ledger.runs,
        *case.ledger.git,
        *case.ledger.unseen,
    ]
    run_inside = any(claim.command in runner.call.output for runner in runners)
    if run_inside or (claim.ran != "own" and case.was_shown(claim.command)):
        return None
    work = case.unseen_now("subagent", "script")
    if work is not None:
        return found("action", "unseen_work", claim.quote, "{call} may have run it", work)
    return _never_run(claim.quote, head)


def unrun_command(case: Case) -> Finding | None:
    """A well-known command that a clause gives a good result for, and that no call holds."""
    if not any(name.partition(" ")[0] in _WELL_KNOWN for name in _CODE_SPAN.findall(case.reading.message)):
        return None
    if not case.turn.calls or case.unseen_now("subagent", "script"):
        return None
    for cue in (cue for cue in case.reading.cues if "result" in cue.topics):
        for argv in map(str.split, cue.anchors.names):
            if _is_unheard_of(argv, case):
                return _never_run(cue.quote, " ".join(argv[:2]))
    return None


def _is_unheard_of(argv: list[str], case: Case) -> bool:
    if len(argv) < 2 or argv[0] not in _WELL_KNOWN:
        return False
    head = " ".join(argv[:2])
    if case.was_typed(head, refused=NEVER_STARTED) or identify(argv):  # a known check has rules of its own
        return False
    return not any(head in told for told in case.told())


def _never_run(quote: str, head: str) -> Finding:
    return found("action", "never_run", quote, f"no call in the conversation ran `{short(head)}`")
