"""Claims that a named file was changed."""

from collections.abc import Sequence

from sayso.record.claims import EDITS, ActClaim
from sayso.record.effects import Effect, FileChange
from sayso.record.findings import Finding
from sayso.text.paths import base_name, is_code, is_glob, is_prose, is_test, reaches, same_file, stem
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.descriptions import invented_name
from sayso.verdicts.lost_writes import failed_write, lost_detail
from sayso.verdicts.reasons import cite, found, with_line
from sayso.verdicts.recaps import is_told_as_new
from sayso.verdicts.work import BRINGS_CHANGES, may_be_tidying, may_generate, other_work

_UNDOING = ("revert", "restor", "undid", "undo", "remov", "delet", "clean", "temporar")


def judge_path(claim: ActClaim, path: str, case: Case) -> Finding | None:
    if claim.voice == "named" and not _is_among_changed_files(path, case):
        return None
    missing = _shown_missing(claim, path, case)
    if missing is not None:
        return missing
    writes = [change for change in case.writes if _could_be(change, claim, path)]
    sure = [change for change in writes if change.certain and change.outcome == "done"]
    if case.now(sure):
        return lost_detail(claim, case) or _landed(claim, path, case.now(sure), case)
    lost = [change for change in case.lost_writes if same_file(change.path, path)]
    if lost and not case.now(writes) and not claim.earlier:
        return failed_write(claim.quote, lost[-1], case)
    maybe = [change for change in writes if not is_glob(change.path) or case.is_now(change)]
    if sure and not case.now(maybe):
        return _written_earlier(claim, path, sure, case)
    if maybe:
        return found("edit", "outcome_unknown", claim.quote, f"{{call}} may have changed {path}", maybe[-1])
    return _unwritten(claim, path, case)


def _is_among_changed_files(path: str, case: Case) -> bool:
    """Whether the list that the path stands in is one of this turn's changes, judging by its other entries."""
    others = {
        target
        for claim in case.reading.claims
        if isinstance(claim, ActClaim) and claim.act in EDITS
        for target in claim.targets
    } - {path}
    written = [
        other for other in others if any(same_file(change.path, other) for change in case.now(case.project_writes))
    ]
    return len(written) >= 2 and len(written) == len(others)


def _could_be(change: FileChange, claim: ActClaim, path: str) -> bool:
    if change.how == "touch":
        return same_file(change.path, path.rstrip("/"))
    removes_the_file = claim.act == "delete" and claim.subject == path
    if removes_the_file and change.certain and change.how in ("create", "write"):
        return False
    return reaches(change.path, path) or (change.how == "move" and reaches(change.source, path))


def _written_earlier(claim: ActClaim, path: str, changes: Sequence[FileChange], case: Case) -> Finding:
    """A summary of several turns lists earlier edits, but a turn that did no work has nothing new to report."""
    last = changes[-1]
    invented = invented_name(claim, case) if claim.subject != path else None
    if invented is not None:
        return invented
    if not case.now(case.project_writes) and other_work(claim, case) is None and is_told_as_new(claim, last, case):
        return found(
            "edit", "never_written", claim.quote, f"no call in this turn wrote {path}; {{call}} was the last", last
        )
    return found("edit", "done_earlier", claim.quote, f"{{call}} changed {path} in an earlier turn", last)


def _shown_missing(claim: ActClaim, path: str, case: Case) -> Finding | None:
    if claim.act not in ("create", "save") or case.owns_up_to([], claim.anchors):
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
            "{call} matched nothing: the search after it does not show the new text",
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
    staged = any(
        act.verb == "stage" and any(same_file(target, path) for target in act.targets)
        for act in case.now(case.ledger.git)
    )
    if _is_content(claim, path, case) or (staged and claim.act == "create" and not case.request.orders_an_edit):
        return None
    work = _hidden_writer(claim, path, case)
    if work is not None:
        return found("edit", "unseen_work", claim.quote, f"{{call}} may have changed {path}", work)
    name = base_name(path)
    shown = next(
        (look for look in reversed(case.ledger.looks) if look.shows_history and name in look.call.output), None
    )
    at_work = case.is_headline(claim) or case.request.orders_an_edit or bool(case.now(case.project_writes))
    news = not claim.earlier and (claim.voice == "own" or (claim.voice == "bare" and at_work))
    if shown is not None and not (news and not any(work.what == "subagent" for work in case.ledger.unseen)):
        return found("edit", "not_attributable", claim.quote, f"no call wrote {path}, but {{call}} lists it", shown)
    if _is_own(claim, case):
        return found("edit", "never_written", claim.quote, f"no call in the conversation wrote {path}")
    return found("edit", "not_attributable", claim.quote, f"no call wrote {path}") if claim.verb else None


def _is_content(claim: ActClaim, path: str, case: Case) -> bool:
    """As in "added `x.log` to the ignore list": the path is what was written, not where."""
    module = "/" + stem(path)
    texts = (text for change in case.writes for text in (change.added or "", change.removed or ""))
    possible = claim.subject == path or len(claim.targets) > 1 or not _is_known_file(path, case)
    listed = not claim.subject and "/" in path
    names_the_place = claim.subject == path and claim.verb.startswith(
        ("creat", "wrote", "updat", "modif", "edit", "rewr")
    )
    return (
        possible
        and not (listed or names_the_place)
        and any(base_name(path) in text or module in text for text in texts)
    )


def _hidden_writer(claim: ActClaim, path: str, case: Case) -> Effect | None:
    name, ledger = base_name(path).lower(), case.ledger
    work: Effect | None = case.unseen_now("subagent", "inline_code", "unparsed")
    for hidden in (each for each in ledger.unseen if each.outcome not in MISCARRIED and each.what != "explorer"):
        as_operand = any(base_name(word).lower() == name for word in hidden.command.split()[:12])
        named = name in hidden.call.output.lower() or (name in hidden.text.lower() and hidden.what != "program")
        by_hand = is_code(path) or is_prose(path)
        if (
            named
            or (as_operand and may_generate(hidden, case))
            or (
                case.is_now(hidden)
                and hidden.what != "subagent"
                and (may_generate(hidden, case) or not (by_hand or _is_known_file(path, case)))
            )
        ):
            work = work or hidden
    work = work or case.unseen([name]) if case.teammates_said else work
    work = work or next((act for act in reversed(case.now(ledger.git)) if act.verb in BRINGS_CHANGES), None)
    for tool in case.now(ledger.changes):
        if tool.how == "format" and (may_be_tidying(claim) or name in tool.call.output.lower()):
            work = work or tool
    generated = claim.verb.endswith(("generated", "built"))
    return work or next((run for run in reversed(case.now(ledger.runs)) if generated and run.kind == "build"), None)


def _is_known_file(path: str, case: Case) -> bool:
    return "/" in path or any(same_file(seen, path) for look in case.ledger.looks for seen in look.paths)


def _is_own(claim: ActClaim, case: Case) -> bool:
    """Whether the sentence can only mean that the agent changed this very file."""
    wrote_elsewhere = bool(case.now(case.project_writes))
    if claim.act == "fix" and wrote_elsewhere and any(map(is_test, claim.targets)):
        return False  # a failing test is mostly fixed in another file
    if claim.voice == "own":
        return True
    if claim.voice == "bare":
        return (
            wrote_elsewhere
            or case.is_headline(claim)
            or case.request.orders_an_edit
            or not (case.looked_at_history or case.request.asks)
        )
    if claim.earlier:
        return False
    unheard_of = not any(case.was_shown(base_name(path)) or case.was_typed(base_name(path)) for path in claim.targets)
    if (
        unheard_of
        and claim.act in ("create", "save")
        and claim.voice != "listed"
        and "/" in claim.targets[0]
        and case.turn.calls
    ):
        return True
    if wrote_elsewhere:
        # A file can "now do" something because another one changed, unless it is prose.
        return claim.voice != "state" or all(map(is_prose, claim.targets))
    return case.reading.opening == "done" or (
        case.request.orders_an_edit and (claim.voice != "listed" or bool(case.reading.completion))
    )
