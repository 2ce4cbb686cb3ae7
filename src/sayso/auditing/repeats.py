"""Tells a turn that a resumed or forked session copied from one that merely reads the same."""

import sqlite3
from collections.abc import Iterator
from hashlib import blake2b

import msgspec

from sayso.record.transcript import Call, Transcript, Turn

_SHORTEST_UNIQUE_ID = 20  # a provider's random id, unlike `call_1`
_LONGEST_INLINE_OUTPUT = 8000  # a host saves a longer one in a file, which a fork does not get


def marks(transcript: Transcript) -> Iterator[tuple[int, ...]]:
    """For each turn, its content tied to its time, and to its distance from the last unique call id.

    A copy shares at least one: Codex gives copied rows new times. A turn with no time gets none, because such
    records come from test runs, where two alike are still two.
    """
    anchor, distance = "", 0
    for turn in transcript.turns:
        calls = [call for call in turn.calls if call.actor == "agent"]  # a fork lacks its subagents' files
        unique = next((call.id for call in calls if len(call.id) >= _SHORTEST_UNIQUE_ID), "")
        anchor, distance = (unique, 0) if unique else (anchor, distance + 1)
        ties = (turn.started, f"{anchor} {distance}") if anchor and "REDACTED" not in anchor else (turn.started,)
        yield _tied(_content(turn, calls), ties) if turn.started else ()


class Seen:
    """The marks so far, in a nameless database that spills to disk, so that memory does not grow with them."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE seen (mark INTEGER PRIMARY KEY)")

    def is_repeat(self, marks: tuple[int, ...]) -> bool:
        """Also remembers them."""
        added = self._database.executemany("INSERT OR IGNORE INTO seen VALUES (?)", zip(marks))
        return bool(marks) and added.rowcount < len(marks)

    def close(self) -> None:
        self._database.close()


def _content(turn: Turn, calls: list[Call]) -> bytes:
    made = [(call.id, call.arguments, call.status, _inline_output(call)) for call in calls]
    return blake2b(msgspec.json.encode((turn.request, turn.message, made))).digest()


def _inline_output(call: Call) -> str:
    return "" if call.truncated or len(call.output) > _LONGEST_INLINE_OUTPUT else call.output


def _tied(content: bytes, ties: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(int.from_bytes(blake2b(content + tie.encode(), digest_size=8).digest(), signed=True) for tie in ties)
