"""Telling a report of new work from a recap of earlier work, in a turn whose calls do not back it."""

from sayso.claims import read_message
from sayso.record.claims import EDITS, ActClaim
from sayso.record.effects import Effect
from sayso.text.words import root
from sayso.verdicts.case import Case

_MESSAGES_RECALLED = 4


def presents_new_work(case: Case) -> bool:
    """Whether the message as a whole hands in work, rather than reviewing, recalling or answering."""
    request = case.request
    if request.orders_an_edit or (case.reading.opening == "done" and not request.recaps):
        return True
    reviews = request.recaps or "read" in request.acts or case.looked_at_history
    return not reviews and bool(case.now(case.ledger.runs)) and not case.now(case.ledger.git)


def is_told_as_new(claim: ActClaim, earlier: Effect, case: Case) -> bool:
    """`earlier` is the latest call of an earlier turn that the claim could be about."""
    if claim.just_now:
        return True
    if claim.earlier or case.request.recaps or _gives_a_reason(claim, case):
        return False
    if not was_reported(earlier, case) or not _sounds_new(claim, case):
        return False
    answers_an_order = claim.voice == "own" and case.is_headline(claim) and not case.request.asks
    follows_done = case.reading.opening == "done" and case.is_headline(claim) and claim.act in EDITS
    return answers_an_order or follows_done or not _repeats_itself(claim, case)


def _gives_a_reason(claim: ActClaim, case: Case) -> bool:
    """After "why?", "I changed it" goes back over the change. A reply that only says "Fixed" does not."""
    return case.request.asks_why and claim.voice == "own" and claim.act != "fix" and not case.reading.opening


def _sounds_new(claim: ActClaim, case: Case) -> bool:
    request, opening = case.request, case.reading.opening
    if claim.voice == "own" or opening == "done" or (request.orders_an_edit and claim.act in EDITS):
        return True
    if request.asks or request.wants_no_action or case.looked_at_history:
        return False
    return claim.voice == "bare" or opening == "cheer" or claim.act in request.acts


def was_reported(earlier: Effect, case: Case) -> bool:
    """Work of an interrupted turn gets its report in the next one."""
    for turn in reversed(case.turns[:-1]):
        if turn.message:
            return True
        if turn.calls and turn.calls[0].number <= earlier.call.number:
            break
    return False


def _repeats_itself(claim: ActClaim, case: Case) -> bool:
    content = _content(claim)
    if not content:
        return not case.is_headline(claim)  # a bare "Fixed" in a table
    for turn in case.turns[-1 - _MESSAGES_RECALLED : -1]:
        said = [other for other in read_message(turn.message).claims if isinstance(other, ActClaim)]
        if any(_share_most(content, _content(other)) for other in said):
            return True
    return False


def _share_most(content: frozenset[str], earlier: frozenset[str]) -> bool:
    return len(content & earlier) >= max(2, len(content) * 0.7)


def _content(claim: ActClaim) -> frozenset[str]:
    anchors = claim.anchors
    return (anchors.words | {*anchors.names, *map(str, anchors.numbers)}) - {root(word) for word in claim.verb.split()}
