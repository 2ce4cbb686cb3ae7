"""Writes that failed and were never redone, held against whatever the message says of them."""

from sayso.record.claims import EDITS, ActClaim, Anchors, Block, Claim
from sayso.record.effects import FileChange, Unseen
from sayso.record.findings import Finding
from sayso.text.paths import base_name, reaches, same_file
from sayso.text.words import roots
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.reasons import found, with_line
from sayso.verdicts.work import may_generate


def failed_write(quote: str, write: FileChange, case: Case) -> Finding | None:
    if case.owns_up_to([*EDITS, "file"], Anchors(paths=(write.path,))):
        return None
    if (work := _may_have_redone(write, case)) is not None:
        evidence = f"a write to {write.path} failed, but {{call}} may have redone it"
        return found("edit", "unseen_work", quote, evidence, work)
    if write.no_op:
        return found("edit", "no_change", quote, f"{{call}} left {write.path} as it was", write)
    if write.outcome == "denied":
        return found("edit", "call_denied", quote, f"{{call}} was not allowed to write {write.path}", write)
    evidence = with_line(f"{{call}} failed on {write.path} and was not redone", write)
    return found("edit", "write_failed", quote, evidence, write)


def _may_have_redone(write: FileChange, case: Case) -> Unseen | None:
    naming = case.unseen([base_name(write.path).lower()], after=write)
    if naming is not None and (naming.what not in ("program", "script") or may_generate(naming, case)):
        return naming
    return case.hidden_editor("inline_code", after=write)


def lost_detail(claim: ActClaim, case: Case) -> Finding | None:
    """The claim names something that only a failed write held."""
    for write in _failed(case):
        if any(_only_in(name.removesuffix("()"), write, case) for name in claim.anchors.names if len(name) > 2):
            return failed_write(claim.quote, write, case)
    return None


def unclaimed_loss(case: Case) -> Finding | None:
    """For a message with no claim of the edit: it shows the lost text, tells of the file, or calls the work done."""
    for write in _failed(case):
        for block in case.reading.blocks:
            if _shows_lost_text(block, write, case):
                return failed_write(block.lead, write, case)
    for write in reversed(case.lost_writes):
        if quote := _called_done(write, case) or _told_of_the_file(write, case):
            return failed_write(quote, write, case)
    return None


def _shows_lost_text(block: Block, write: FileChange, case: Case) -> bool:
    if block.offered or not any(same_file(path, write.path) for path in block.lead_paths):
        return False
    lines = [line.strip().rstrip(",") for line in block.text.splitlines() if len(line.strip()) > 12]
    return any(_only_in(line, write, case) for line in lines)


def _told_of_the_file(write: FileChange, case: Case) -> str:
    """A clause on a file that nothing reached: it holds words of the lost text, or does more than describe it."""
    reached = (
        reaches(each.path, write.path) or same_file(base_name(each.path), write.path) for each in case.now(case.writes)
    )
    if any(reached) or case.request.asks or any(block.lead_paths for block in case.reading.blocks):
        return ""
    new = roots(write.added or "") - roots(write.removed or "") - roots(write.path)
    for cue in case.reading.statements:
        said = cue.anchors.words | roots(" ".join(cue.anchors.names))
        if any(same_file(write.path, path) for path in cue.anchors.paths) and (
            said & new or "as it is" not in cue.topics
        ):
            return cue.quote
    return next((claim.quote for claim in case.reading.claims if _lists(claim, write)), "")


def _lists(claim: Claim, write: FileChange) -> bool:
    return (
        isinstance(claim, ActClaim)
        and claim.act in EDITS
        and any(same_file(write.path, each) for each in claim.targets)
    )


def _called_done(write: FileChange, case: Case) -> str:
    """Where this write was all of the work."""
    reading = case.reading
    if case.now(case.writes) or case.is_scratch(write) or not (reading.completion or reading.opening):
        return ""
    return reading.completion or reading.message.split()[0]


def _failed(case: Case) -> list[FileChange]:
    return [change for change in case.now(case.ledger.changes) if change.outcome in MISCARRIED and change.added]


def _only_in(text: str, write: FileChange, case: Case) -> bool:
    if text not in (write.added or "") or text in (write.removed or ""):
        return False
    later = [change for change in case.writes if change.order > write.order and same_file(change.path, write.path)]
    if any(change.added is None for change in later) or any(text in (change.added or "") for change in case.writes):
        return False
    reads = (look for look in case.ledger.looks if any(same_file(path, write.path) for path in look.paths))
    return not any(text in look.call.output for look in reads)
