"""The three records of an action, kept apart: what was proposed, the tool's receipt, and what the disk then showed."""

import time
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal

from msgspec import Struct

from sayso.guard.store.spool import Entry
from sayso.text.excerpts import NAME_LIMIT, excerpt

State = Literal["changed", "unchanged", "present", "missing", "unknown"]


class ReadBack(Struct, frozen=True):
    names: tuple[str, ...]  # that the tool hooks may have known its call by
    tool: str
    path: str
    state: State


class StoredAction(Struct, kw_only=True):
    tool: str
    proposed: str | None = None  # None where the host fired no such hook
    receipt: str | None = None
    failed: bool | None = None
    read_backs: dict[str, str] = {}


def import_entries(database: Connection, turn: int, entries: dict[str, Entry]) -> None:
    """Takes in entries of the spool. One that is imported twice counts once."""
    for name, entry in entries.items():
        head = (name, turn, entry["at"], entry["call"], entry["tool"])
        if "arguments" in entry:
            database.execute("INSERT OR IGNORE INTO proposals VALUES (?, ?, ?, ?, ?, ?)", (*head, entry["arguments"]))
        else:
            receipt = (*head, entry["failed"], entry["output"])
            database.execute("INSERT OR IGNORE INTO receipts VALUES (?, ?, ?, ?, ?, ?, ?)", receipt)


def save_read_backs(database: Connection, turn: int, read_backs: Iterable[ReadBack]) -> None:
    known = {call for (call,) in database.execute("SELECT call FROM proposals WHERE turn = ?", (turn,))}
    for each in read_backs:
        call = next((name for name in each.names if name in known), each.names[0])
        texts = (excerpt(text, NAME_LIMIT) for text in (call, each.tool, each.path))
        row = (turn, time.time(), *texts, each.state)
        database.execute("INSERT OR REPLACE INTO read_backs VALUES (?, ?, ?, ?, ?, ?)", row)


def actions_of(database: Connection, turn: int) -> list[StoredAction]:
    """The three records side by side. Where calls share a name, a receipt goes to the latest that has none."""
    actions: list[StoredAction] = []
    by_call: dict[str, list[StoredAction]] = {}

    def add(call: str, action: StoredAction) -> StoredAction:
        actions.append(action)
        by_call.setdefault(call, []).append(action)
        return action

    for row in database.execute("SELECT * FROM proposals WHERE turn = ? ORDER BY at", (turn,)):
        add(row["call"], StoredAction(tool=row["tool"], proposed=row["arguments"]))
    for row in database.execute("SELECT * FROM receipts WHERE turn = ? ORDER BY at DESC", (turn,)):
        unanswered = [action for action in by_call.get(row["call"], ()) if action.receipt is None]
        action = unanswered[-1] if unanswered else add(row["call"], StoredAction(tool=row["tool"]))
        action.receipt, action.failed = row["output"], None if row["failed"] is None else bool(row["failed"])
    for row in database.execute("SELECT * FROM read_backs WHERE turn = ? ORDER BY at", (turn,)):
        for action in by_call.get(row["call"]) or [add(row["call"], StoredAction(tool=row["tool"]))]:
            action.read_backs[row["path"]] = row["state"]
    return actions
