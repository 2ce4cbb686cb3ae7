"""Finds the recorded turn that a stop belongs to, and with it the budget of corrections and the snapshot."""

from sqlite3 import Connection

from sayso.guard.events import Origin
from sayso.guard.store.turns import REQUEST_LIMIT, StoredTurn, absorb_later_turns, open_turn, recent_turns
from sayso.notices import MARK
from sayso.record.transcript import Turn
from sayso.text.excerpts import excerpt
from sayso.text.fingerprints import fingerprint

_OPENING = 100  # characters of a request that are compared


def turn_under_way(database: Connection, origin: Origin, last: Turn) -> StoredTurn:
    """`last` is the transcript's last turn, which is the better judge of what was a new request.

    Hosts also announce a start for a teammate's message, or for words that the person adds while the agent works. A
    snapshot from that moment would miss the turn's first edits. And a subagent's start is not announced at all.
    """
    recent = recent_turns(database, origin.conversation)
    opening = _opening(excerpt(last.request, REQUEST_LIMIT))
    asked = [turn for turn in recent if turn.request.strip() and opening.startswith(_opening(turn.request))]
    for turn in asked[:1] + recent[:1]:
        if turn.mark in ("", mark_of(last)) or MARK in last.request:
            absorb_later_turns(database, turn)
            return turn
    return open_turn(database, origin.conversation, cwd=origin.cwd, request=last.request)


def mark_of(turn: Turn) -> str:
    """Tells a turn from the others without its number, which depends on how much of the transcript was read."""
    return fingerprint(turn.request, turn.started)


def _opening(request: str) -> str:
    return " ".join(request[:_OPENING].split())
