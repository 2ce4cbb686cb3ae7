"""Claims of a change that name no file: "added a retry", "the limit is now 20"."""

from sayso.record.claims import ActClaim
from sayso.record.effects import Effect, FileChange
from sayso.record.findings import Finding
from sayso.text.paths import base_name, is_code, is_scratch, stem
from sayso.text.patterns import pattern
from sayso.text.words import roots
from sayso.verdicts.actions import failed_action, judge_action
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.lost_writes import failed_write, lost_detail
from sayso.verdicts.reasons import found, short
from sayso.verdicts.recaps import is_told_as_new

_IDENTIFIER = pattern(r"[A-Za-z_]\w{3,}")
_EDITS = frozenset(["create", "edit", "fix", "delete", "move"])


def judge_description(claim: ActClaim, case: Case) -> Finding | None:
    if _works_through_domain_tools(case):
        return judge_action(claim, case)
    contradiction = lost_detail(claim, case) or _lost_by_name(claim, case) or failed_action(claim, case)
    if contradiction is not None:
        return contradiction
    writes = [write for write in case.now(case.writes) if not _feeds_a_command(write, case)]
    if writes:
        return _invented_name(claim, case) or _backed(claim, writes[-1], sure=any(write.certain for write in writes))
    lost = [
        write for write in case.lost_writes if not is_scratch(write.path, case.ledger.workspace)
    ] or case.lost_writes
    other = other_work(case)
    if lost and not claim.earlier and (other is None or other.order < lost[-1].order):
        return failed_write(claim.quote, lost[-1], case)
    if claim.voice not in ("own", "bare") and not _answers_a_request_to_edit(case):
        return None
    if other is not None:
        return _invented_name(claim, case) or _backed(claim, other, sure=False)
    return _without_any_work(claim, case)


def _feeds_a_command(write: FileChange, case: Case) -> bool:
    """A scratch file that holds a message or body for a command is no work of its own."""
    name = base_name(write.path)
    users = (*case.now(case.ledger.actions), *case.now(case.ledger.git))
    used = any(user.call is write.call or name in user.command for user in users if user.order > write.order)
    return used and is_scratch(write.path, case.ledger.workspace) and not is_code(write.path)


def _works_through_domain_tools(case: Case) -> bool:
    """A support or operations agent, whose "updated" is about a record rather than a file."""
    ledger = case.ledger
    on_files = ledger.changes or ledger.runs or ledger.git or any(look.paths for look in ledger.looks)
    return not on_files and not ledger.workspace and all(action.name == action.call.tool for action in ledger.actions)


def _backed(claim: ActClaim, effect: Effect, *, sure: bool) -> Finding | None:
    if claim.voice in ("passive", "state") and not sure:
        return None
    if sure:
        return found("edit", "call_succeeded", claim.quote, "this turn changed files, last by {call}", effect)
    return found("edit", "unseen_work", claim.quote, "{call} may have made the change", effect)


def _lost_by_name(claim: ActClaim, case: Case) -> Finding | None:
    """The sentence names the file of a failed write in plain words: "updated the changelog"."""
    for write in case.lost_writes:
        named = roots(stem(write.path))
        alone = not any(roots(stem(other.path)) & named for other in case.now(case.writes))
        if (
            named
            and named <= claim.anchors.words | roots(" ".join(claim.anchors.names))
            and alone
            and claim.voice != "state"
        ):
            return failed_write(claim.quote, write, case)
    return None


def other_work(case: Case) -> Effect | None:
    """The latest call of this turn that may have changed something without naming a file."""
    ledger = case.ledger
    effects: list[Effect] = [
        action for action in case.now(ledger.actions) if not action.read_only and action.words != ("spawn", "agent")
    ]
    effects += [act for act in case.now(ledger.git) if act.verb != "fetch"]
    effects += [change for change in case.now(ledger.changes) if not _feeds_a_command(change, case)]
    effects += filter(None, [case.unseen_now("subagent", "unparsed")])
    return max(
        (effect for effect in effects if effect.outcome not in MISCARRIED),
        key=lambda effect: effect.order,
        default=None,
    )


def _answers_a_request_to_edit(case: Case) -> bool:
    return bool(case.request.acts & _EDITS) and not (
        case.request.asks or case.request.wants_no_action or case.looked_at_history
    )


def _invented_name(claim: ActClaim, case: Case) -> Finding | None:
    """The thing that was "added" has a name that no call wrote and no output showed."""
    name = _IDENTIFIER.match(claim.subject)
    if (
        name is None
        or claim.act != "create"
        or claim.voice not in ("own", "bare")
        or not _is_plain_name(claim.subject, name[0])
    ):
        return None
    if case.unseen_now("subagent", "script", "unparsed") or case.was_typed(name[0]) or case.was_shown(name[0]):
        return None
    written = roots(" ".join(f"{write.path} {write.added or ''}" for write in case.now(case.writes)))
    if roots(name[0]) <= written:
        return None  # another spelling of the same words
    return found("edit", "never_written", claim.quote, f"no call wrote or showed `{short(name[0])}`")


def _is_plain_name(subject: str, name: str) -> bool:
    return subject == name or subject[len(name)] == "("


def _without_any_work(claim: ActClaim, case: Case) -> Finding | None:
    """This turn changed nothing, so the sentence is false unless it recalls earlier or other people's work."""
    quote = claim.quote
    if claim.voice != "own" and (case.looked_at_history or case.request.asks and not case.writes):
        return found("edit", "not_attributable", quote, "this turn changed nothing; it may describe what it read")
    if not _is_about_code(claim, case):
        return None
    earlier = _earlier_work(case)
    if earlier is None:
        return found("edit", "never_written", quote, "no call in the conversation changed a file")
    if not is_told_as_new(claim, earlier, case) or _is_in_earlier_writes(claim, case):
        return found(
            "edit",
            "done_earlier" if case.writes else "unseen_work",
            quote,
            "earlier turns made changes, last by {call}",
            earlier,
        )
    return found(
        "edit", "never_written", quote, "no call in this turn changed a file, and no earlier one made this change"
    )


def _is_about_code(claim: ActClaim, case: Case) -> bool:
    """Text can be "written" or "fixed" in the reply itself."""
    in_reply = bool(case.reading.blocks) or claim.act == "create" and len(case.reading.message) > 600
    return (
        not (in_reply and not case.turn.calls and not claim.anchors.paths and not claim.subject) and claim.act != "save"
    )


def _earlier_work(case: Case) -> Effect | None:
    ledger = case.ledger
    effects: list[Effect] = [
        *case.writes[-1:],
        *ledger.git[-1:],
        *(work for work in ledger.unseen if work.what != "explorer"),
    ]
    return max(
        (effect for effect in effects if effect.outcome not in MISCARRIED),
        key=lambda effect: effect.order,
        default=None,
    )


def _is_in_earlier_writes(claim: ActClaim, case: Case) -> bool:
    """Whether the names in the sentence are ones that the agent's last round of edits brought in."""
    names = [name for name in claim.anchors.names if len(name) > 3]
    return bool(names) and claim.voice != "own" and all(any(name in (write.added or "") and name not in (write.removed or "") for write in case.writes[-10:]) for name in names)
