"""Moves what the tool hooks left in the spool into the record."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from sayso.live.events import Origin
from sayso.store import spool
from sayso.store.actions import fold
from sayso.store.database import transaction
from sayso.store.turns import current_turn


@contextmanager
def folding(origin: Origin) -> Iterator[Connection]:
    """A transaction that first gives the waiting entries to the session's turn. Subagents' calls count as its own."""
    entries = spool.waiting(origin.host, origin.session)
    with transaction() as database:
        if turn := current_turn(database, origin.host, origin.session, ""):
            fold(database, turn.id, entries)
        yield database
    if turn:
        spool.remove(list(entries))


def discard(origin: Origin) -> None:
    """Tool hooks have no time to read the settings, so they leave entries even while the guard is off."""
    spool.remove(list(spool.waiting(origin.host, origin.session)))
