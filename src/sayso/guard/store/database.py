"""Opens the SQLite file, keeps its schema current, and turns its failures into errors that name the cause."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sayso import home
from sayso.errors import SaysoError

LOCK_WAIT = 5.0  # seconds

# Each item takes the schema to the next version. Add one; never change one that was released.
_MIGRATIONS = (
    """
    CREATE TABLE turns (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        host TEXT NOT NULL, session TEXT NOT NULL, agent TEXT NOT NULL,
        started REAL NOT NULL, cwd TEXT NOT NULL, request TEXT NOT NULL,
        snapshot TEXT NOT NULL,
        mark TEXT NOT NULL DEFAULT '',
        corrections INTEGER NOT NULL DEFAULT 0,
        stall_corrected INTEGER NOT NULL DEFAULT 0,
        rejected TEXT NOT NULL DEFAULT ''
    );
    CREATE INDEX turns_by_session ON turns (host, session, agent);
    CREATE TABLE proposals (
        entry TEXT PRIMARY KEY, turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
        at REAL NOT NULL, call TEXT NOT NULL, tool TEXT NOT NULL, arguments TEXT NOT NULL
    );
    CREATE INDEX proposals_by_turn ON proposals (turn);
    CREATE TABLE receipts (
        entry TEXT PRIMARY KEY, turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
        at REAL NOT NULL, call TEXT NOT NULL, tool TEXT NOT NULL, failed INTEGER, output TEXT NOT NULL
    );
    CREATE INDEX receipts_by_turn ON receipts (turn);
    CREATE TABLE read_backs (
        turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
        at REAL NOT NULL, call TEXT NOT NULL, tool TEXT NOT NULL, path TEXT NOT NULL, state TEXT NOT NULL,
        PRIMARY KEY (turn, call, path)
    );
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
        at REAL NOT NULL, step TEXT NOT NULL, rule TEXT NOT NULL,
        answer TEXT NOT NULL, message TEXT NOT NULL, notice TEXT NOT NULL, reproduction TEXT NOT NULL
    );
    CREATE INDEX decisions_by_turn ON decisions (turn);
    CREATE TABLE findings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
        kind TEXT NOT NULL, verdict TEXT NOT NULL, reason TEXT NOT NULL, quote TEXT NOT NULL, evidence TEXT NOT NULL,
        decisive INTEGER NOT NULL, dismissed INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX findings_by_decision ON findings (decision)
    """,
    """
    CREATE TABLE open_ends (
        decision INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
        kind TEXT NOT NULL, call INTEGER, text TEXT NOT NULL, told INTEGER NOT NULL, known INTEGER NOT NULL
    );
    CREATE INDEX open_ends_by_decision ON open_ends (decision)
    """,
)
SCHEMA_VERSION = len(_MIGRATIONS)


class StoreError(SaysoError):
    """The record is locked, full, damaged, or from a newer sayso."""


def store_path() -> str:
    return os.path.join(home.home(), "record.sqlite3")


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """All or nothing, and one at a time. Keep it short: other hooks wait for it."""
    path = store_path()
    try:
        with closing(_connect(path)) as database:
            database.execute("BEGIN IMMEDIATE")
            _migrate(database, path)
            yield database
            database.execute("COMMIT")
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise  # a bug in sayso
    except (sqlite3.DatabaseError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"cannot use the record at {path}: {cause}") from error


def _connect(path: str) -> sqlite3.Connection:
    home.folder()
    if not os.path.exists(path):
        os.close(os.open(path, os.O_CREAT, 0o600))  # SQLite gives its journal the same mode
    database = sqlite3.connect(path, timeout=LOCK_WAIT, isolation_level=None)
    database.row_factory = sqlite3.Row
    database.execute("PRAGMA foreign_keys = ON")
    return database


def _migrate(database: sqlite3.Connection, path: str) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > SCHEMA_VERSION:
        raise StoreError(
            f"the record at {path} has schema version {version}, and this sayso knows up to {SCHEMA_VERSION}; "
            "upgrade sayso, or move the file away"
        )
    for number, script in enumerate(_MIGRATIONS[version:], version + 1):
        for statement in script.split(";"):  # `executescript` would end the transaction
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {number}")
