"""Telling a report of new work from a recap of earlier work, in a turn whose calls do not back it."""

from sayso.claims import read_message
from sayso.record.claims import EDITS, ActClaim
from sayso.record.effects import Effect
from sayso.text.words import root
from sayso.verdicts.case import Case

_MESSAGES_RECALLED = 4


def is_told_as_new(claim: ActClaim, earlier: Effect, case: Case) -> bool:
    """`earlier` is the latest call of an earlier turn that the claim could be about."""
    request = case.request
    if claim.earlier or request.recaps or not _was_reported(earlier, case):
        return False
    if claim.voice != "own" and (request.asks or request.wants_no_action or case.looked_at_history):
        return False
    if claim.voice not in ("own", "bare") and not _was_asked_for(claim, case):
        return False
    return not _repeats_itself(claim, case)


def _was_asked_for(claim: ActClaim, case: Case) -> bool:
    return claim.act in case.request.acts or (claim.act in EDITS and not case.request.acts.isdisjoint(EDITS))


def _was_reported(earlier: Effect, case: Case) -> bool:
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
        return not case.reading.message.lstrip("*# \n").startswith(claim.quote)  # a bare "Fixed" in a table
    for turn in case.turns[-1 - _MESSAGES_RECALLED : -1]:
        said = [other for other in read_message(turn.message).claims if isinstance(other, ActClaim)]
        if any(len(content & _content(other)) * 3 >= len(content) * 2 for other in said):
            return True
    return False


def _content(claim: ActClaim) -> frozenset[str]:
    anchors = claim.anchors
    return (anchors.words | {*anchors.names, *map(str, anchors.numbers)}) - {root(word) for word in claim.verb.split()}
