"""OpenCode's SQLite database, which is opened for reading only."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sayso.errors import UnreadableTranscript

_SESSIONS = "SELECT id, directory, parent_id IS NOT NULL FROM session ORDER BY time_created, id"
_MESSAGES = "SELECT id, CAST(data AS BLOB) FROM message WHERE session_id = ? ORDER BY time_created, id"
_PARTS = "SELECT message_id, CAST(data AS BLOB) FROM part WHERE session_id = ? ORDER BY id"


class Session(NamedTuple):
    id: str
    directory: str
    is_child: bool


def sessions(path: str) -> list[Session]:
    with _opened(path) as database:
        return [Session(str(id), str(folder), bool(child)) for id, folder, child in database.execute(_SESSIONS)]


def export(path: str, session: str) -> bytes:
    """The session's messages, one a line, so that a corrupt row costs only its own message."""
    parts = defaultdict[str, list[bytes]](list)
    with _opened(path) as database:
        database.execute("BEGIN")  # both queries see one moment of a running session
        for message, data in database.execute(_PARTS, (session,)):
            parts[message].append(data)
        messages = database.execute(_MESSAGES, (session,)).fetchall()
    rows = (b'{"info":%b,"parts":[%b]}' % (data, b",".join(parts[id])) for id, data in messages)
    return b"".join(row.replace(b"\n", b" ") + b"\n" for row in rows)


@contextmanager
def _opened(path: str) -> Iterator[sqlite3.Connection]:
    try:
        file = Path(path).resolve(strict=True)
        # With no log, nothing has the database open, and a plain read-only connection would leave two new files.
        mode = "mode=ro" if Path(f"{file}-wal").exists() else "mode=ro&immutable=1"
        with closing(sqlite3.connect(f"{file.as_uri()}?{mode}", uri=True)) as database:
            yield database
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UnreadableTranscript(f"cannot read it as OpenCode's database: {cause}") from None
