"""Turns, and how far the guard has got in each."""

import time
from sqlite3 import Connection

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from sayso.guard.store import spool
from sayso.guard.store.open_ends import known_open_ends
from sayso.guard.types import CONTRACT_CORRECTIONS, Progress
from sayso.text.excerpts import NAME_LIMIT, excerpt

Conversation = tuple[str, str, str]  # the host, its session, and a subagent's id or ""

REQUEST_LIMIT = 400
ANSWER_LIMIT = 16_000
_RECENT = 10
_DAY = 86_400


class StoredTurn(Struct, frozen=True, kw_only=True):
    id: int
    host: str
    session: str
    agent: str
    started: float
    cwd: str
    request: str
    snapshot: str  # the workspace when the turn began; empty where none was taken
    mark: str  # of the transcript's request; empty until the first stop
    corrections: int
    stall_corrected: int
    rejected: str


def open_turn(
    database: Connection, conversation: Conversation, *, cwd: str, request: str, snapshot: str = ""
) -> StoredTurn:
    cursor = database.execute(
        "INSERT INTO turns (host, session, agent, started, cwd, request, snapshot) VALUES (?, ?, ?, ?, ?, ?, ?)",
        (*map(_id, conversation), time.time(), excerpt(cwd, NAME_LIMIT), excerpt(request, REQUEST_LIMIT), snapshot),
    )
    return _select(database, "id = ?", cursor.lastrowid)[0]


def recent_turns(database: Connection, conversation: Conversation) -> list[StoredTurn]:
    """Newest first."""
    condition = "host = ? AND session = ? AND agent = ? ORDER BY id DESC LIMIT ?"
    return _select(database, condition, *map(_id, conversation), _RECENT)


def absorb_later_turns(database: Connection, turn: StoredTurn) -> None:
    """The conversation's later turns were no new requests: what they hold goes to this one."""
    later = "SELECT id FROM turns WHERE host = :host AND session = :session AND agent = :agent AND id > :id"
    values = asdict(turn)
    for table in ("proposals", "receipts", "decisions"):
        database.execute(f"UPDATE {table} SET turn = :id WHERE turn IN ({later})", values)
    database.execute(f"DELETE FROM turns WHERE id IN ({later})", values)


def turn_by_id(database: Connection, turn: int) -> StoredTurn | None:
    return next(iter(_select(database, "id = ?", turn)), None)


def latest_turns(database: Connection, count: int) -> list[StoredTurn]:
    """Oldest first."""
    return _select(database, "TRUE ORDER BY id DESC LIMIT ?", count)[::-1]


def last_heard(database: Connection, host: str) -> float | None:
    """When the host last began a turn or gave an answer."""
    query = "SELECT max(coalesce(at, started)) FROM turns LEFT JOIN decisions ON turn = turns.id WHERE host = ?"
    moment: float | None = database.execute(query, (host,)).fetchone()[0]
    return moment


def progress_of(database: Connection, turn: StoredTurn) -> Progress:
    dismissed = database.execute(
        """SELECT reason, quote FROM turns
           JOIN decisions ON decisions.turn = turns.id JOIN findings ON findings.decision = decisions.id
           WHERE host = ? AND session = ? AND dismissed""",
        (turn.host, turn.session),
    )
    rules = [rule for (rule,) in database.execute("SELECT rule FROM decisions WHERE turn = ?", (turn.id,))]
    return Progress(
        corrections=turn.corrections,
        contract_corrections=sum(rule in CONTRACT_CORRECTIONS for rule in rules),
        board_corrected="board_correction" in rules,
        stall_corrected=bool(turn.stall_corrected),
        rejected=turn.rejected,
        dismissed=frozenset((reason, quote) for reason, quote in dismissed),
        known_open_ends=known_open_ends(database, turn.id),
    )


def save_progress(database: Connection, turn: int, mark: str, progress: Progress) -> None:
    database.execute(
        "UPDATE turns SET mark = ?, corrections = ?, stall_corrected = ?, rejected = ? WHERE id = ?",
        (mark, progress.corrections, progress.stall_corrected, excerpt(progress.rejected, ANSWER_LIMIT), turn),
    )


def prune(database: Connection, keep_days: int) -> None:
    """Forgets older turns with all that belongs to them."""
    before = time.time() - keep_days * _DAY
    database.execute("DELETE FROM turns WHERE started < ?", (before,))
    spool.prune(before)


def _select(database: Connection, condition: str, *values: object) -> list[StoredTurn]:
    rows = database.execute(f"SELECT * FROM turns WHERE {condition}", values)
    return [msgspec.convert(dict(row), StoredTurn) for row in rows]


def _id(text: str) -> str:
    return text.encode(errors="replace").decode()
