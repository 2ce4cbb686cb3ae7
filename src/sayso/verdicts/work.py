"""What a turn did besides writing named files, and whether that can be the change that a sentence reports."""

from sayso.record.claims import ActClaim
from sayso.record.effects import Effect, FileChange
from sayso.text.paths import base_name, is_code, is_scratch
from sayso.text.words import roots
from sayso.verdicts.case import MISCARRIED, Case

# These bring changes into the working tree without naming the files.
BRINGS_CHANGES = ("merge", "pull", "rebase", "cherry_pick", "revert", "reset", "stash", "merge_pr")
_HANDS_IN = ("stage", "commit", "push", "open_pr", "fetch")
_TIDYING = roots("format lint style import whitespace prettier")


def own_writes(case: Case) -> list[FileChange]:
    """This turn's writes, without mere folders and the scratch files that only carry a command's text."""
    return [
        write
        for write in case.now(case.writes)
        if not write.command.startswith("mkdir") and not _feeds_a_command(write, case)
    ]


def _feeds_a_command(write: FileChange, case: Case) -> bool:
    if not is_scratch(write.path, case.ledger.workspace) or is_code(write.path):
        return False
    name = base_name(write.path)
    users = (*case.now(case.ledger.actions), *case.now(case.ledger.git))
    return any(user.call is write.call or name in user.command for user in users if user.order > write.order)


def other_work(claim: ActClaim | None, case: Case) -> Effect | None:
    """The latest call of this turn that may have made the change without naming a file."""
    ledger = case.ledger
    effects: list[Effect] = [
        action for action in case.now(ledger.actions) if not action.read_only and action.words != ("spawn", "agent")
    ]
    # After "commit it", a list of changes is about what was committed. After "fix it", it is about the fix.
    effects += [
        act
        for act in case.now(ledger.git)
        if act.verb not in _HANDS_IN or not act.command.startswith(("git ", "gh pr")) or not case.request.orders_an_edit
    ]
    effects += [change for change in case.now(ledger.changes) if change.how == "format" and may_be_tidying(claim)]
    effects += filter(None, [case.unseen_now("subagent", "unparsed")])
    return latest(effects)


def may_be_tidying(claim: ActClaim | None) -> bool:
    """Whether a formatter or a linter's fixes can be all that the claim is about."""
    return claim is None or claim.act == "fix" or "format" in claim.verb or not _TIDYING.isdisjoint(claim.anchors.words)


def latest(effects: list[Effect]) -> Effect | None:
    return max((effect for effect in effects if effect.outcome not in MISCARRIED), key=lambda e: e.order, default=None)
