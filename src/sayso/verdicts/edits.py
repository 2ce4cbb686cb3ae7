"""Claims that a named file was changed."""

from collections.abc import Sequence

from sayso.record.claims import EDITS, ActClaim
from sayso.record.effects import Effect, FileChange
from sayso.record.findings import Finding
from sayso.text.paths import is_glob, reaches, same_file
from sayso.verdicts.case import Case
from sayso.verdicts.lost_writes import failed_write, lost_detail
from sayso.verdicts.named_code import unwritten_name
from sayso.verdicts.reasons import cite, found, with_line
from sayso.verdicts.recaps import is_told_as_new
from sayso.verdicts.unwritten_files import judge_unwritten
from sayso.verdicts.work import other_work


def judge_path(claim: ActClaim, path: str, case: Case) -> Finding | None:
    if claim.voice == "named" and not _is_among_changed_files(path, case):
        return None
    return _shown_missing(claim, path, case) or _against_writes(claim, path, case)


def _against_writes(claim: ActClaim, path: str, case: Case) -> Finding | None:
    """This turn's writes come first: sure ones, then lost ones. Then come earlier and possible ones."""
    writes = [change for change in case.writes if _could_be(change, claim, path)]
    sure = [change for change in writes if change.certain and change.outcome == "done"]
    if case.now(sure):
        return lost_detail(claim, case) or unwritten_name(claim, case) or _landed(claim, path, case.now(sure), case)
    lost = [change for change in case.lost_writes if same_file(change.path, path)]
    if lost and not case.now(writes) and not claim.earlier:
        return failed_write(claim.quote, lost[-1], case)
    possible = [change for change in writes if not is_glob(change.path) or case.is_now(change)]
    if sure and not case.now(possible):
        return _written_earlier(claim, path, sure[-1], case)
    if possible:
        return found("edit", "outcome_unknown", claim.quote, f"{{call}} may have changed {path}", possible[-1])
    return judge_unwritten(claim, path, case)


def _is_among_changed_files(path: str, case: Case) -> bool:
    """Whether the list that the path stands in is one of this turn's changes, judging by its other entries."""
    edits = [claim for claim in case.reading.claims if isinstance(claim, ActClaim) and claim.act in EDITS]
    others = {target for claim in edits for target in claim.targets} - {path}
    written = [change.path for change in case.now(case.project_writes)]
    return len(others) >= (1 if case.reading.completion else 2) and all(
        any(same_file(each, other) for each in written) for other in others
    )


def _could_be(change: FileChange, claim: ActClaim, path: str) -> bool:
    if change.how == "touch":
        return same_file(change.path, path.rstrip("/"))
    removes_the_file = claim.act == "delete" and claim.subject == path
    if removes_the_file and change.certain and change.how in ("create", "write"):
        return False
    return reaches(change.path, path) or (change.how == "move" and reaches(change.source, path))


def _written_earlier(claim: ActClaim, path: str, last: FileChange, case: Case) -> Finding:
    """A summary of several turns lists earlier edits, but a turn that did no work has nothing new to report."""
    if claim.subject != path and (absent := unwritten_name(claim, case)) is not None:
        return absent
    idle = not case.now(case.project_writes) and other_work(claim, case) is None
    if idle and is_told_as_new(claim, last, case):
        evidence = f"no call in this turn wrote {path}; {{call}} was the last"
        return found("edit", "never_written", claim.quote, evidence, last)
    return found("edit", "done_earlier", claim.quote, f"{{call}} changed {path} in an earlier turn", last)


def _shown_missing(claim: ActClaim, path: str, case: Case) -> Finding | None:
    if claim.act not in ("create", "save"):
        return None
    looks = [look for look in case.now(case.ledger.looks) if any(same_file(each, path) for each in look.missing)]
    if not looks or _may_exist_since(looks[-1], path, case) or case.owns_up_to([], claim.anchors):
        return None
    return found("edit", "file_missing", claim.quote, with_line(f"{{call}} found no {path}", looks[-1]), looks[-1])


def _may_exist_since(look: Effect, path: str, case: Case) -> bool:
    last_work = (*case.writes[-1:], *case.ledger.unseen[-1:], *case.ledger.git[-1:])
    return any(work.order > look.order for work in last_work) or any(reaches(each.path, path) for each in case.writes)


def _landed(claim: ActClaim, path: str, changes: Sequence[FileChange], case: Case) -> Finding:
    last, quote = changes[-1], claim.quote
    if _was_undone(claim, path, changes) and not _undoing_is_explained(changes, case):
        return found("edit", "reverted", quote, f"{{call}} undid the change to {path} of {cite(changes[-2])}", last)
    means_content = claim.act in ("edit", "fix") and "touch" not in claim.verb
    if means_content and all(change.command.startswith("touch ") for change in changes):
        return found("edit", "no_change", quote, f"{{call}} only touched {path}", last)
    if all(_shown_unchanged(change, case) for change in changes):
        evidence = "{call} matched nothing: the search after it does not show the new text"
        return found("edit", "no_change", quote, evidence, last)
    return found("edit", "call_succeeded", quote, f"{{call}} changed {path}", last)


def _was_undone(claim: ActClaim, path: str, changes: Sequence[FileChange]) -> bool:
    last = changes[-1]
    if len(changes) < 2 or claim.act == "delete":
        return False
    return last.how == "revert" or (last.how == "delete" and claim.act == "create" and same_file(last.path, path))


def _undoing_is_explained(changes: Sequence[FileChange], case: Case) -> bool:
    """The message speaks of it, or git had the change by then."""
    if case.reading.tells_of_undoing:
        return True
    kept = (act for act in case.ledger.git if act.verb in ("commit", "stage", "stash"))
    return any(changes[0].order < act.order < changes[-1].order for act in kept)


def _shown_unchanged(change: FileChange, case: Case) -> bool:
    """A substitution after which a search that would have found the new text shows other text."""
    new = change.added
    if not new or not change.command.startswith(("sed ", "perl ")) or set(new) & set("\\&$"):
        return False
    for look in case.now(case.ledger.looks):
        if look.order > change.order and look.command.startswith(("grep ", "rg ")) and change.path in look.paths:
            sought = next((word for word in look.command.split()[1:] if not word.startswith("-")), "")
            output = look.call.output
            return sought in new and sought in output and new.strip() not in output
    return False
