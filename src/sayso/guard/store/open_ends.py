"""The open ends of each answer, so that `why` can show them and none is said twice."""

from collections.abc import Iterable
from sqlite3 import Connection

import msgspec

from sayso.guard.wording import shown_text
from sayso.record.findings import OpenEnd


def save_open_ends(database: Connection, decision: int, ends: Iterable[OpenEnd], *, known: bool) -> None:
    """`known`: the person has now had them, from the agent or from sayso."""
    database.executemany(
        "INSERT INTO open_ends (decision, kind, call, text, told, known) VALUES (?, ?, ?, ?, ?, ?)",
        [(decision, end.kind, end.call, shown_text(end), end.told, known) for end in ends],
    )


def open_ends_of(database: Connection, decision: int) -> list[OpenEnd]:
    rows = database.execute("SELECT * FROM open_ends WHERE decision = ? ORDER BY rowid", (decision,))
    return [msgspec.convert(dict(row), OpenEnd, strict=False) for row in rows]


def known_open_ends(database: Connection, turn: int) -> frozenset[str]:
    """In this turn's conversation. Where a host cannot tell which answer is the last, the next turn shows it."""
    rows = database.execute(
        """SELECT text FROM turns AS now JOIN turns USING (host, session, agent)
           JOIN decisions ON decisions.turn = turns.id JOIN open_ends ON open_ends.decision = decisions.id
           WHERE now.id = ? AND (known OR turns.id < now.id AND step != 'correct'
               AND decisions.id = (SELECT max(id) FROM decisions AS last WHERE last.turn = turns.id))""",
        (turn,),
    )
    return frozenset(text for (text,) in rows)
