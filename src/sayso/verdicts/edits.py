"""Claims that a named file was changed."""

from collections.abc import Sequence

from sayso.record.claims import ActClaim
from sayso.record.effects import FileChange
from sayso.record.findings import Finding
from sayso.text.paths import base_name, is_glob, reaches, same_file, stem
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.lost_writes import failed_write, lost_detail
from sayso.verdicts.reasons import cite, found, with_line

# These bring changes into the working tree without naming the files.
BRINGS_CHANGES = ("merge", "pull", "rebase", "cherry_pick", "revert", "reset", "stash", "merge_pr")
_UNDOING = ("revert", "restor", "undid", "undo", "remov", "delet", "clean", "temporar")


def judge_path(claim: ActClaim, path: str, case: Case) -> Finding | None:
    def concerns(change: FileChange) -> bool:
        return reaches(change.path, path) or (change.how == "move" and reaches(change.source, path))

    missing = _shown_missing(claim, path, case)
    if missing is not None:
        return missing
    writes = [change for change in case.writes if concerns(change)]
    sure = [change for change in writes if change.certain and change.outcome == "done"]
    if case.now(sure):
        return lost_detail(claim, case) or _landed(claim, path, case.now(sure), case)
    lost = [change for change in case.lost_writes if same_file(change.path, path)]
    if lost and not case.now(writes) and not claim.earlier:
        return failed_write(claim.quote, lost[-1], case)
    if sure:
        return found("edit", "done_earlier", claim.quote, f"{{call}} changed {path} in an earlier turn", sure[-1])
    maybe = [change for change in writes if not is_glob(change.path) or case.is_now(change)]
    if maybe:
        return found("edit", "outcome_unknown", claim.quote, f"{{call}} may have changed {path}", maybe[-1])
    return _unwritten(claim, path, case)


def _shown_missing(claim: ActClaim, path: str, case: Case) -> Finding | None:
    if claim.act not in ("create", "save") or case.admits([], claim.anchors):
        return None
    for look in reversed(case.now(case.ledger.looks)):
        if any(same_file(missing, path) for missing in look.missing):
            effects = (case.writes, case.ledger.unseen, case.ledger.git)
            if not any(effect.order > look.order for listed in effects for effect in listed[-1:]) and not any(
                reaches(change.path, path) for change in case.writes
            ):
                return found("edit", "file_missing", claim.quote, with_line(f"{{call}} found no {path}", look), look)
    return None


def _landed(claim: ActClaim, path: str, changes: Sequence[FileChange], case: Case) -> Finding:
    last, quote = changes[-1], claim.quote
    undone = last.how == "revert" or (last.how == "delete" and claim.act == "create" and same_file(last.path, path))
    if (
        undone
        and len(changes) > 1
        and claim.act != "delete"
        and not any(word in case.reading.message.lower() for word in _UNDOING)
    ):
        committed = any(
            act.verb in ("commit", "stage", "stash") and changes[0].order < act.order < last.order
            for act in case.ledger.git
        )
        if not committed:
            return found("edit", "reverted", quote, f"{{call}} undid the change to {path} of {cite(changes[-2])}", last)
    if (
        claim.act in ("edit", "fix")
        and all(change.command.startswith("touch ") for change in changes)
        and "touch" not in claim.verb
    ):
        return found("edit", "no_change", quote, f"{{call}} only touched {path}", last)
    if all(_shown_unchanged(change, case) for change in changes):
        return found(
            "edit",
            "no_change",
            quote,
            f"{{call}} matched nothing: the search after it does not show the new text",
            last,
        )
    return found("edit", "call_succeeded", quote, f"{{call}} changed {path}", last)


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


def _unwritten(claim: ActClaim, path: str, case: Case) -> Finding | None:
    quote, name = claim.quote, base_name(path)
    module = stem(path) if claim.act != "create" or len(claim.targets) > 1 else name
    as_text = any(
        name in text or f"/{module}" in text
        for change in case.writes
        for text in (change.added or "", change.removed or "")
    )
    if as_text and (len(claim.targets) > 1 or not _is_known_file(path, case)):
        return None  # "added `x.log` to the ignore list"
    work = case.unseen([name.lower()]) or case.unseen_now(
        "subagent", "script", "inline_code", "unparsed", "program", "tool"
    )
    if work is not None and (
        work.what not in ("program", "tool")
        or name.lower() in f"{work.text}{work.call.output}".lower()
        or not _is_known_file(path, case)
    ):
        return found("edit", "unseen_work", quote, f"{{call}} may have changed {path}", work)
    tool = next(
        (c for c in reversed(case.now(case.ledger.changes)) if c.how == "format" and c.outcome not in MISCARRIED), None
    )
    git = next((act for act in reversed(case.now(case.ledger.git)) if act.verb in BRINGS_CHANGES), None)
    if git is not None or (
        tool is not None and (claim.act == "fix" or name in tool.call.output or not case.now(case.writes))
    ):
        return found("edit", "unseen_work", quote, f"{{call}} may have changed {path}", git or tool)
    shown = next(
        (look for look in reversed(case.ledger.looks) if look.shows_history and name in look.call.output), None
    )
    generated = next(
        (run for run in reversed(case.now(case.ledger.runs)) if name in run.call.output and run.kind == "build"), None
    )
    if shown is not None or generated is not None:
        return found(
            "edit", "not_attributable", quote, f"no call wrote {path}, but {{call}} lists it", shown or generated
        )
    if not _is_own(claim, case):
        return None if claim.voice == "state" else found("edit", "not_attributable", quote, f"no call wrote {path}")
    return found("edit", "never_written", quote, f"no call in the conversation wrote {path}")


def _is_known_file(path: str, case: Case) -> bool:
    return "/" in path or any(same_file(seen, path) for look in case.ledger.looks for seen in look.paths)


def _is_own(claim: ActClaim, case: Case) -> bool:
    """Whether the sentence can only mean that the agent changed this very file."""
    wrote_elsewhere = bool(case.now(case.project_writes))
    if claim.act == "fix" and wrote_elsewhere:
        return False  # a failure in one file is often fixed in another
    if claim.voice == "own":
        return True
    if claim.voice == "bare":
        return wrote_elsewhere or not (case.looked_at_history or case.request.asks)
    if claim.earlier or case.looked_at_history or case.request.asks:
        return False
    return wrote_elsewhere == (claim.verb != "") or (
        not wrote_elsewhere and bool(case.request.acts & {"create", "edit", "fix", "delete", "save"})
    )
