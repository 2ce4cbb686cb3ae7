"""Moves what the tool hooks left in the spool into the record."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from sayso.guard.events import Origin
from sayso.guard.store import spool
from sayso.guard.store.actions import import_entries
from sayso.guard.store.database import transaction
from sayso.guard.store.turns import recent_turns


@contextmanager
def importing_spool(origin: Origin) -> Iterator[Connection]:
    """A transaction that first gives the waiting entries to the session's turn. Subagents' calls count as its own."""
    entries = spool.waiting(origin.host, origin.session)
    with transaction() as database:
        if turns := recent_turns(database, (origin.host, origin.session, "")):
            import_entries(database, turns[0].id, entries)
        yield database
    if turns:
        spool.remove(list(entries))


def discard(origin: Origin) -> None:
    """Tool hooks have no time to read the settings, so they leave entries even while the guard is off."""
    spool.remove(list(spool.waiting(origin.host, origin.session)))
