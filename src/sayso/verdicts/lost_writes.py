"""Writes that failed and were never redone, held against whatever the message says of them."""

from sayso.record.claims import EDITS, ActClaim, Anchors, Block
from sayso.record.effects import FileChange, Unseen
from sayso.record.findings import Finding
from sayso.text.paths import base_name, reaches, same_file
from sayso.text.words import roots
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.reasons import found, with_line
from sayso.verdicts.work import may_generate, reports_an_edit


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
    """For a message with no sentence on the edit: it shows the lost text as the file, or calls the work done."""
    for write in _failed(case):
        for block in case.reading.blocks:
            if _shows_lost_text(block, write, case):
                return failed_write(block.lead, write, case)
    for write in reversed(case.lost_writes):
        if (report := _report_of_work(case)) and _is_part_of_the_work(write, case):
            return failed_write(report, write, case)
        if (told := _told_of_the_file(write, case)) is not None:
            return failed_write(told, write, case)
    return None


def _shows_lost_text(block: Block, write: FileChange, case: Case) -> bool:
    if block.offered or not any(same_file(path, write.path) for path in block.lead_paths):
        return False
    lines = [line.strip().rstrip(",") for line in block.text.splitlines() if len(line.strip()) > 12]
    return any(_only_in(line, write, case) for line in lines)


def _told_of_the_file(write: FileChange, case: Case) -> str | None:
    """A clause that names the file and holds words which only the lost text would have brought in."""
    if any(reaches(other.path, write.path) for other in case.now(case.writes)) or case.request.asks:
        return None
    new = roots(write.added or "") - roots(write.removed or "") - roots(write.path)
    for cue in case.reading.statements:
        said = cue.anchors.words | roots(" ".join(cue.anchors.names))
        if any(same_file(write.path, path) for path in cue.anchors.paths) and (said & new or case.now(case.writes)):
            return cue.quote
    return None


def _report_of_work(case: Case) -> str:
    reading = case.reading
    if reading.completion or reading.opening:
        return reading.completion or reading.message.split()[0]
    return next((claim.quote for claim in reading.claims if reports_an_edit(claim)), "")


def _is_part_of_the_work(write: FileChange, case: Case) -> bool:
    """The message names a file that nothing reached, or calls the work done when this write was all of it."""
    reading, landed = case.reading, case.now(case.writes)
    if not landed and not case.is_scratch(write) and (reading.completion or reading.opening):
        return True
    reached = any(reaches(other.path, write.path) or same_file(base_name(other.path), write.path) for other in landed)
    return not reached and any(same_file(write.path, path) for path in reading.mentions.paths)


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
