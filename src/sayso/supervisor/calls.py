"""Pairs the start of each tool call with its end, for the observer."""

import itertools
import threading
from contextlib import suppress

from sayso.errors import UnreadableTranscript
from sayso.guard.events import AfterTool, BeforeTool
from sayso.readers import read_tail
from sayso.record.transcript import Status
from sayso.supervisor.types import Observer
from sayso.text.fingerprints import fingerprint


class Calls:
    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._serials = itertools.count(1)
        self._open: dict[str, list[str]] = {}  # where a host gives no ids, equal calls share a name
        self._ended_unseen: set[str] = set()
        self._lock = threading.RLock()

    def start(self, event: BeforeTool) -> None:
        with self._lock:
            call_id = str(next(self._serials))
            self._open.setdefault(_name(event), []).append(call_id)
        self._observer.started(call_id, event.tool, event.arguments if isinstance(event.arguments, dict) else {})

    def deny(self, event: BeforeTool) -> None:
        self._finish(_name(event), "denied")

    def end(self, event: AfterTool) -> None:
        if event.failed is None:
            with self._lock:
                self._ended_unseen.add(_name(event))
        else:
            self._finish(_name(event), "failed" if event.failed else "ok")

    def look_up(self, transcript: str, *, is_last_chance: bool) -> None:
        """Codex does not tell its hooks how a call ended, and hosts fire no hook for some calls that fail."""
        with self._lock:
            if not (self._ended_unseen or (is_last_chance and any(self._open.values()))):
                return
            with suppress(UnreadableTranscript):
                for call in read_tail(transcript).turns[-1].calls:
                    if call.status not in ("unknown", "running") and (is_last_chance or call.id in self._ended_unseen):
                        self._finish(call.id, call.status)
            for name in list(self._ended_unseen) if is_last_chance else ():
                self._finish(name, "unknown")

    def _finish(self, name: str, status: Status) -> None:
        with self._lock:
            self._ended_unseen.discard(name)
            if waiting := self._open.get(name):
                self._observer.finished(waiting.pop(0), status)


def _name(event: BeforeTool | AfterTool) -> str:
    return event.call or fingerprint(event.tool, event.arguments)
