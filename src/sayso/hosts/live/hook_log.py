"""What the hooks saw of a conversation, kept for as long as its host writes no transcript of it.

A host does not say beforehand whether it will write one. So each turn starts a log, and the first hook that finds the
transcript newer than the log deletes it. Tool hooks import this: standard library only.
"""

import json
import os
import time
from contextlib import suppress
from typing import Any

from sayso import home
from sayso.guard.events import AfterTool, BeforeTool, Origin, TurnStart
from sayso.text.excerpts import excerpt, excerpts
from sayso.text.fingerprints import fingerprint

Row = dict[str, Any]

_VERSION = 1
_FOLDER = "hook-logs"
_LIFE = 2 * 86_400  # seconds since its last row
_TEXT_LIMIT = 100_000


class HookLog:
    def __init__(self, origin: Origin, transcript: str) -> None:
        """`transcript` is where the host would write the conversation. It is empty if the host will not."""
        self._origin, self._transcript = origin, transcript
        self._path = _path_of(origin)

    def is_kept(self) -> bool:
        """Whether it has seen all of this turn. No event starts a subagent's, so that goes by its parent's."""
        if self._origin.agent:
            return not self._transcript or os.path.exists(_path_of(self._origin._replace(agent="")))
        return os.path.exists(self._path)

    def is_overtaken(self) -> bool:
        """Whether the host has written its transcript since the last row. A resumed one may exist and never grow."""
        try:
            written = os.stat(self._transcript).st_mtime_ns
        except (OSError, ValueError):
            return False
        with suppress(OSError):
            return written >= os.stat(self._path).st_mtime_ns
        return True

    def start_turn(self, event: TurnStart, *, has_history: bool) -> None:
        home.forget_old(_FOLDER, _LIFE)
        if self.is_overtaken():
            self.delete()
        self._append({"type": "request", "text": excerpt(event.request, _TEXT_LIMIT), "has_history": has_history})

    def add_call(self, event: BeforeTool | AfterTool) -> None:
        if os.environ.get("SAYSO_MODE") == "off" or not self.is_kept():
            return
        if not self._origin.agent and self.is_overtaken():
            self.delete()
            return
        row: Row = {"id": event.call or fingerprint(event.tool, event.arguments), "tool": event.tool}
        row |= {"type": "call", "arguments": event.arguments}
        if isinstance(event, AfterTool):
            row |= {"type": "result", "output": event.output, "failed": event.failed}
        kept = {key: excerpts(value, _TEXT_LIMIT) for key, value in row.items()}
        self._append(kept | {"is_cut": len(json.dumps(row)) > _TEXT_LIMIT})

    def add_message(self, text: str, *, is_answer: bool) -> None:
        if self.is_kept():
            self._append({"type": "answer" if is_answer else "remark", "text": excerpt(text, _TEXT_LIMIT)})

    def has_stood_in(self) -> bool:
        """Whether a stop was already judged by this log."""
        return any(row and row["type"] == "answer" for row in self.rows())

    def rows(self) -> list[Row | None]:
        """None stands for a row that is damaged, or of another version."""
        try:
            with open(self._path, "rb") as file:
                return [_parsed(line) for line in file]
        except (FileNotFoundError, NotADirectoryError):
            return []

    def delete(self) -> None:
        with suppress(OSError):
            os.unlink(self._path)

    def _append(self, row: Row) -> None:
        """One write for each row, since hooks run side by side. A log that would lack a row is deleted."""
        line = json.dumps({"version": _VERSION, "at": time.time(), "cwd": self._origin.cwd, **row}).encode() + b"\n"
        try:
            home.folder(_FOLDER)
            with open(self._path, "ab", buffering=0, opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                is_whole = file.write(line) == len(line)
        except OSError:
            is_whole = False
        if not is_whole:
            self.delete()


def _path_of(origin: Origin) -> str:
    return os.path.join(home.home(), _FOLDER, fingerprint(*origin.conversation))


def _parsed(line: bytes) -> Row | None:
    try:
        row = json.loads(line)
    except ValueError:
        return None
    return row if isinstance(row, dict) and row.get("version") == _VERSION else None
