"""Lists the files that a task's agent changed, each with its diff against the backup that the task took."""

import difflib
import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from sayso.backup import Backup, find_backup
from sayso.backup.backup_store import BackupStore
from sayso.contract.changes import own_writes
from sayso.contract.scope import OBJECTIONS
from sayso.errors import SaysoError
from sayso.lane.task_files import TaskFiles
from sayso.lane.types import FileChange, Task
from sayso.rails.durable import open_regular
from sayso.text.secrets import mask

_LARGEST_FILE = 256 * 1024  # bytes; difflib can take quadratic time
_MOST_LINES = 1000  # of one file's diff
_MOST_CHARACTERS = 2_000_000  # of all diffs together


class _NoDiff(Exception):
    """Its message tells the reader why."""


def changed_files(task: Task) -> tuple[FileChange, ...] | None:
    """The surprising ones first: breaches, deletions, files that the plan did not name. None if they cannot be seen."""
    try:
        lock = TaskFiles(task).lock()
        with own_writes(lock) as changes:
            if changes is None:
                return None
    except (SaysoError, OSError):
        return None
    files = [
        FileChange(path, change, planned=path in task.planned_files, breach=OBJECTIONS[objection] if objection else "")
        for path, change in changes.items()
        for objection in [lock.scope.objection(path, removes=change == "deleted")]
    ]
    files.sort(key=lambda file: (not file.breach, file.change != "deleted", file.planned, file.path))
    _add_diffs(task, files)
    return tuple(files)


def _add_diffs(task: Task, files: list[FileChange]) -> None:
    backup, room = _backup_of(task), _MOST_CHARACTERS
    for file in files:
        try:
            if room <= 0:
                raise _NoDiff("No diff was kept, since those above are so long.")
            if backup and file.path in backup.ignored:
                raise _NoDiff("Git ignores it, so it may hold secrets that masking would miss.")
            before = [] if file.change == "added" else _lines_before(backup, file.path)
            after = [] if file.change == "deleted" else _lines_now(Path(task.card.workspace, file.path))
        except _NoDiff as cause:
            file.remark = str(cause)
            continue
        diff = list(difflib.unified_diff(before, after, lineterm=""))[2:]  # without the two lines that name the file
        file.added, file.removed = (sum(line.startswith(sign) for line in diff) for sign in "+-")
        file.diff = tuple(line.expandtabs(4) for line in diff[:_MOST_LINES])
        room -= sum(map(len, file.diff))
        if len(diff) > _MOST_LINES:
            file.remark = f"The last {len(diff) - _MOST_LINES} lines of the diff were not kept."
        elif not diff:
            file.remark = "Only line endings or masked secrets differ." if before else "It is empty."


def _backup_of(task: Task) -> Backup | None:
    taken = task.passed("backup")
    try:
        return find_backup(task.card.workspace, taken.backup) if taken else None
    except SaysoError:
        return None


def _lines_before(backup: Backup | None, path: str) -> list[str]:
    entry = backup.entries.get(path) if backup else None
    if backup is None or entry is None or entry.kind == "folder":
        raise _NoDiff("The backup does not hold its earlier content.")
    if entry.kind == "link":
        return [f"a link to {entry.content}"]
    return _lines(lambda: BackupStore(backup.workspace).open(entry.content))


def _lines_now(path: Path) -> list[str]:
    """Follows no link: the worker can read files that are hidden from the agent, such as the signing key."""
    if os.path.realpath(path.parent) != str(path.parent):
        raise _NoDiff("A folder above it is now a link.")
    return [f"a link to {path.readlink()}"] if path.is_symlink() else _lines(lambda: open_regular(path))


def _lines(opener: Callable[[], BinaryIO]) -> list[str]:
    """Masked before they are compared, since a part of a private key has no shape to know it by."""
    try:
        with opener() as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise _NoDiff(f"It cannot be read: {error.strerror}.") from None
    if b"\0" in data:
        raise _NoDiff("It is not a text file.")
    if len(data) > _LARGEST_FILE:
        raise _NoDiff(f"It is larger than {_LARGEST_FILE // 1024} KB.")
    text = mask(data.decode(errors="backslashreplace")).replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []
