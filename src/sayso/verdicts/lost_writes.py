"""Writes that failed and were never redone, held against whatever the message says of them."""

from sayso.record.claims import EDITS, ActClaim, Anchors, Claim
from sayso.record.effects import FileChange
from sayso.record.findings import Finding
from sayso.text.paths import base_name, is_scratch, reaches, same_file
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.reasons import found, with_line
from sayso.verdicts.work import may_generate


def failed_write(quote: str, write: FileChange, case: Case) -> Finding | None:
    if case.owns_up_to([*EDITS, "file"], Anchors(paths=(write.path,))):
        return None
    name = base_name(write.path).lower()
    work = case.unseen([name], after=write)
    work = work if work is not None and (work.what not in ("program", "script") or may_generate(work, case)) else None
    work = work or case.unseen_now("subagent", "inline_code", "unparsed", after=write)
    if work is not None:
        return found(
            "edit", "unseen_work", quote, f"a write to {write.path} failed, but {{call}} may have redone it", work
        )
    if write.no_op:
        return found("edit", "no_change", quote, f"{{call}} left {write.path} as it was", write)
    if write.outcome == "denied":
        return found("edit", "call_denied", quote, f"{{call}} was not allowed to write {write.path}", write)
    return found(
        "edit", "write_failed", quote, with_line(f"{{call}} failed on {write.path} and was not redone", write), write
    )


def lost_detail(claim: ActClaim, case: Case) -> Finding | None:
    """The claim names something that only a failed write held."""
    for write in _failed(case):
        if any(_only_in(name, write, case) for name in claim.anchors.names if len(name) > 2):
            return failed_write(claim.quote, write, case)
    return None


def unclaimed_loss(case: Case) -> Finding | None:
    """For a message with no sentence on the edit: it shows the lost text as the file, or calls the work done."""
    reading = case.reading
    for write in _failed(case):
        for block in reading.blocks:
            lines = [line.strip().rstrip(",") for line in block.text.splitlines() if len(line.strip()) > 12]
            about_it = any(same_file(path, write.path) for path in block.lead_paths)
            if about_it and not block.offered and any(_only_in(line, write, case) for line in lines):
                return failed_write(block.lead, write, case)
    report = (
        reading.completion
        or (reading.opening and reading.message.split()[0])
        or next((claim.quote for claim in reading.claims if _reports_an_edit(claim)), "")
    )
    for write in reversed(case.lost_writes) if report else ():
        others = case.now(case.writes)
        named = any(same_file(write.path, path) for path in reading.mentions.paths)
        untouched = not any(
            reaches(other.path, write.path) or same_file(base_name(other.path), write.path) for other in others
        )
        all_there_was = not others and not is_scratch(write.path, case.ledger.workspace)
        if (named and untouched) or (all_there_was and (reading.completion or reading.opening)):
            return failed_write(report, write, case)
    return None


def _reports_an_edit(claim: Claim) -> bool:
    return isinstance(claim, ActClaim) and claim.act in EDITS and claim.voice not in ("state", "named")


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
