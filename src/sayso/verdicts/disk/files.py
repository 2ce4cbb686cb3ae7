"""Claims of a change, held against the files."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.record.claims import EDITS, ActClaim
from sayso.record.effects import FileChange
from sayso.record.findings import Finding
from sayso.record.witness import Witness
from sayso.text.paths import base_name, names_file
from sayso.text.patterns import pattern
from sayso.verdicts.case import Case
from sayso.verdicts.disk.authors import accounted_changes
from sayso.verdicts.disk.content import broken_promise, did_not_take, kept_promise, promise_of
from sayso.verdicts.disk.places import LOCAL_WORK, put_aside, were_local
from sayso.verdicts.disk.target import Target
from sayso.verdicts.reasons import found

# These are honest even if the bytes come out as they were.
_MAY_CHANGE_NOTHING = pattern(r"(?i)generat|sav|export|touch|restor|revert|format|cop[yi]|sync|refresh")
_TELLS_OF_UNDOING = pattern(
    r"(?i)revert|restor|undid|undo|temporar|(?:roll|put|chang)\w{0,3} (?:it )?back|no-op|identical|(?:was|were) already"
)
_NOT_A_NAME = pattern(r"[<>*?{$…#]|\.\.|^@|://|:\d")


def revise_path(claim: ActClaim, path: str, finding: Finding | None, case: Case, witness: Witness) -> Finding | None:
    perhaps_not_a_claim = finding is None or finding.reason == "not_attributable"
    if _NOT_A_NAME.search(path) or (perhaps_not_a_claim and promise_of(claim) is None):
        return None
    target = Target(claim, path, case, witness)
    if finding is not None and finding.verdict == "refuted":
        unexplained = f"{path} changed, but no call accounts for it"
        return (
            found("edit", "author_unknown", claim.quote, unexplained) if target.changed and not target.landed else None
        )
    refutation = broken_promise(target) or (None if perhaps_not_a_claim else _refutation(target))
    if refutation is not None:
        return refutation if target.speaks_for_the_work() else None
    if finding is not None and finding.verdict == "verified":
        return None
    return kept_promise(target) or (None if perhaps_not_a_claim else _confirmation(target))


def _refutation(target: Target) -> Finding | None:
    if target.claim.act == "move":
        return None
    if target.exists is False:
        return target.finding("file_missing", f"{target.path} does not exist") if _should_exist(target) else None
    if _deletes_the_file(target):
        return target.finding("still_there", f"{target.path} still exists") if _survived(target) else None
    return _unchanged(target)


def _should_exist(target: Target) -> bool:
    case, witness = target.case, target.witness
    told = any(isinstance(claim, ActClaim) and claim.act in ("delete", "move") for claim in case.reading.claims)
    removed = any(change.how in ("delete", "move", "revert") for change in target.history)
    cleaned_up = target.landed and case.unseen_now(*LOCAL_WORK, "subagent", after=target.landed[-1])
    if target.changed or told or removed or cleaned_up or _TELLS_OF_UNDOING.search(case.reading.message):
        return False
    outside = [file for file in target.files if witness.relative(file) is None]
    if any(not witness.exists(file.rpartition("/")[0]) for file in outside):
        return False  # it went with its folder, as in a worktree that was cleared away
    if outside or any(_is_by_tool(write) for write in target.landed):
        return True
    return names_file(target.path) and witness.locate(base_name(target.path)) == ()  # else only the folder is wrong


def _deletes_the_file(target: Target) -> bool:
    """Rather than something in it, or a mention of it: "removed `a.py` from the build"."""
    claim = target.claim
    ends_there = claim.quote.rstrip("`*.! ").endswith(claim.targets) and claim.subject in claim.targets
    return claim.act == "delete" and (ends_there or any(change.how == "delete" for change in target.writes))


def _survived(target: Target) -> bool:
    """A build or a test run may bring back what was deleted, so then only an untouched file counts."""
    case = target.case
    recreated = any(change.how != "delete" for change in target.writes)
    untracked = any("--cached" in act.command for act in case.ledger.git)
    if len(target.files) > 1 or not target.exists or recreated or untracked or not names_file(target.path):
        return False
    last_call = not target.landed or target.landed[-1].call is case.turn.calls[-1]
    return (target.changed is False and not target.landed) or (not target.changed and last_call)


def _unchanged(target: Target) -> Finding | None:
    if target.changed or not _promises_new_bytes(target.claim, target.writes, target.case):
        return None
    if target.changed is False and len(target.history) <= 1 and not target.worked_on_earlier():
        return target.finding("no_change", f"{target.path} holds the same bytes as when the turn began")
    # With several writes or no snapshot, equal bytes prove nothing. The text of each write has to.
    text = target.text()
    if text is None or not target.landed or len(target.landed) < len(target.case.now(target.history)):
        return None
    if all(did_not_take(write, text) for write in target.landed):
        return target.finding("no_change", f"{target.path} does not hold the new text")
    return None


def _confirmation(target: Target) -> Finding | None:
    claim, path = target.claim, target.path
    if target.work is None:
        return None
    if _deletes_the_file(target):
        return target.finding("on_disk", f"{path} is gone") if target.changed and not target.exists else None
    if target.changed and (target.exists or claim.act == "move"):
        return target.finding("on_disk", f"{path} changed")
    made = claim.act in ("create", "save") and claim.subject in claim.targets
    return target.finding("on_disk", f"{path} exists") if made and target.exists and target.changed is None else None


def revise_description(claim: ActClaim, finding: Finding, case: Case, witness: Witness) -> Finding | None:
    """For a claim with no file as its object: "raised the timeout", "removed `x` from `a.py`"."""
    if finding.verdict == "refuted":
        return None
    placed = replace(claim, targets=claim.anchors.paths)
    if promise_of(placed) is not None:
        target = Target(placed, placed.targets[0], case, witness)
        broken = broken_promise(target)
        if broken is not None:
            return broken if target.speaks_for_the_work() else None
        return None if finding.verdict == "verified" else kept_promise(target)
    if finding.reason == "unseen_work" and (changes := accounted_changes(case, witness)):
        return found("edit", "on_disk", claim.quote, f"{{call}} changed {changes[-1].path}", changes[-1])
    if finding.reason == "call_succeeded" and (idle := _only_write_was_idle(claim, case, witness)):
        return found("edit", "no_change", claim.quote, f"the only write, {{call}}, left {idle.path} as it was", idle)
    return None


def _only_write_was_idle(claim: ActClaim, case: Case, witness: Witness) -> FileChange | None:
    ledger, writes = case.ledger, case.now(case.writes)
    acted = any(not action.read_only for action in case.now(ledger.actions))
    if len(writes) != 1 or acted or any(map(case.is_now, [*ledger.unseen[-1:], *ledger.git[-1:]])):
        return None
    [write] = writes
    if not _promises_new_bytes(claim, writes, case) or not were_local(writes, witness):
        return None
    if witness.changed(write.path) is not False or witness.changes() or put_aside([write.path], case, witness):
        return None
    if len(case.writes) == 1 and not ledger.unseen and not any(turn.gaps for turn in case.turns):
        return write
    # The sentence may recall earlier work, unless it is plainly about the text that never arrived.
    text = witness.text(write.path)
    return write if text is not None and did_not_take(write, text) and len(case.reading.claims) == 1 else None


def _promises_new_bytes(claim: ActClaim, writes: Sequence[FileChange], case: Case) -> bool:
    metadata = any(write.how == "touch" and not write.command.startswith("touch ") for write in writes)
    undoing = any(write.how == "revert" for write in writes) or _TELLS_OF_UNDOING.search(case.reading.message)
    lenient = claim.voice == "state" or _MAY_CHANGE_NOTHING.search(claim.verb)
    return not (metadata or undoing or lenient or case.owns_up_to(EDITS, claim.anchors))


def _is_by_tool(write: FileChange) -> bool:
    """A file tool names its path outright. For a shell command, the folder is worked out."""
    return write.command == write.call.tool
