"""What a task keeps in sayso's home, where no agent reads or writes: its lock, and its last execution's report."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso import home, rails
from sayso.contract.locking import Lock
from sayso.errors import SaysoError
from sayso.lane.tasks import encode
from sayso.lane.types import Task, TaskCard
from sayso.record.transcript import Transcript
from sayso.workspace import Skipped, discard_snapshot, load_snapshot

FORMAT_VERSION = 1  # also of a file that names none

_Content = TypeVar("_Content")


class Attempt(Struct, frozen=True):
    answer: str  # whole and unmasked
    transcript: Transcript | None
    overruled: tuple[str, ...] = ()  # quotes that the rules refuted, and the second opinion cleared


class _SavedLock(Struct, frozen=True):
    card: TaskCard  # so that a change in the database cannot take the approver or the isolation away
    snapshot: str
    lock: Lock


class TaskFiles:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._folder = Path(home.home(), "lane", "tasks", task.id)

    def are_here(self) -> bool:
        return (self._folder / "lock.json").is_file()

    def save_lock(self, lock: Lock) -> None:
        location = lock.snapshot.location if lock.snapshot else ""
        self._write("lock.json", _SavedLock(self._task.card, location, replace(lock, snapshot=None)))

    def lock(self) -> Lock:
        """Refuses a card that is not the one which was locked."""
        saved = self._read("lock.json", _SavedLock)
        if encode(saved.card) != encode(self._task.card):
            raise SaysoError("the card in the database has changed since the pre-flight")
        snapshot = load_snapshot(saved.snapshot)
        if isinstance(snapshot, Skipped):
            raise SaysoError(f"the task has lost its snapshot, because {snapshot.reason}")
        return replace(saved.lock, snapshot=snapshot)

    def save_attempt(self, attempt: Attempt) -> None:
        self._write("attempt.json", attempt)

    def attempt(self) -> Attempt:
        return self._read("attempt.json", Attempt)

    def discard(self) -> None:
        with suppress(SaysoError):
            discard_snapshot(self._read("lock.json", _SavedLock).snapshot)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _write(self, name: str, content: object) -> None:
        document = {"version": FORMAT_VERSION, **msgspec.to_builtins(content)}
        rails.write(Path(home.folder("lane", "tasks", self._task.id), name), encode(document))

    def _read(self, name: str, kind: type[_Content]) -> _Content:
        try:
            document = msgspec.convert(json.loads((self._folder / name).read_bytes()), dict[str, object])
            if (found := document.get("version", FORMAT_VERSION)) != FORMAT_VERSION:
                raise ValueError(f"it has format {found}, and this sayso reads format {FORMAT_VERSION}")
            return msgspec.convert(document, kind)
        except (OSError, ValueError) as error:
            raise SaysoError(f"cannot use {self._folder / name}: {error}") from None
