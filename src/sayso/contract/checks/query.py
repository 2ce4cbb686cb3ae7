"""A query on an SQLite file, which is opened for reading only."""

import os
import sqlite3
import time
from contextlib import closing
from typing import Any
from urllib.parse import quote

from sayso.contract.checks.check_context import CannotMeasure, CheckContext, Failed, expect_rows, out_of_time
from sayso.contract.types import QueryCheck

_STEPS_BETWEEN_LOOKS = 10_000
_LOCK_WAIT = 5.0  # seconds
# The work may be to make these, so their lack is a result.
_NOT_THERE_YET = ("no such table", "no such column", "file is not a database")


def measure(check: QueryCheck, context: CheckContext) -> str:
    if not os.path.isfile(path := context.readable(check.sqlite)):
        raise Failed(f"{check.sqlite} does not exist")
    rows = _ask(path, check.query, context.seconds_for(check))
    expect_rows(check.rows, len(rows), "the query's result")
    if check.equals is None:
        return f"the query's result has {len(rows)} rows"
    found = _shaped_like(check.equals, rows)
    if found != check.equals:
        raise Failed(f"the query gives {found!r}, not {check.equals!r}")
    return f"the query gives {found!r}"


def _ask(path: str, query: str, seconds: float) -> list[list[Any]]:
    end = time.monotonic() + seconds
    address = f"file:{quote(os.fsencode(path))}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=min(seconds, _LOCK_WAIT))) as database:
            database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # attaching can create a file
            database.set_progress_handler(lambda: time.monotonic() > end, _STEPS_BETWEEN_LOOKS)
            return [list(row) for row in database.execute(query)]
    except sqlite3.Error as error:
        if str(error).startswith(_NOT_THERE_YET):
            raise Failed(str(error)) from None
        raise out_of_time(seconds) if time.monotonic() > end else CannotMeasure(f"SQLite says: {error}") from None


def _shaped_like(wanted: object, rows: list[list[Any]]) -> object:
    """One value, one row or column, or a list of rows."""
    if not isinstance(wanted, list):
        return rows[0][0] if len(rows) == 1 and len(rows[0]) == 1 else rows
    is_flat = not any(isinstance(item, list) for item in wanted) and (len(rows) == 1 or all(len(r) == 1 for r in rows))
    return [value for row in rows for value in row] if is_flat else rows
