"""Turns paths into jobs, one at a time and in a fixed order."""

# Paths stay strings, so that each is reported as it was typed.
# ruff: noqa: PTH112, PTH113, PTH110, PTH118

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from sayso.auditing.history import History, histories, project_of
from sayso.auditing.results import Failure, Job
from sayso.errors import SaysoError
from sayso.readers import opencode_database

_ENDINGS = (".jsonl", ".ndjson", ".json", ".traj")
# What hosts and package managers keep among transcripts.
_OTHER_FILES = (".meta.json", "sessions-index.json")
_OTHER_FOLDERS = (".git", "node_modules", "tool-results")


def discover(paths: Sequence[str]) -> Iterator[Job | Failure]:
    """The jobs in these files and folders. With none, those in the agents' local history."""
    if not paths:
        for history in histories():
            yield from in_history(history)
    for path in paths:
        yield from _in_folder(path) if os.path.isdir(path) else _in_file(path, "named")


def in_history(history: History) -> Iterator[Job | Failure]:
    if os.path.isfile(history.folder):
        yield from _in_database(Job(path=str(history.folder), origin="history"))
    if not os.path.isdir(history.folder):
        return
    for found in _walk(str(history.folder)):
        if isinstance(found, Failure):
            yield found
        elif any(map(Path(found).match, history.shapes)):
            yield from _in_file(found, "history")


def _in_folder(folder: str) -> Iterator[Job | Failure]:
    found = None
    for found in _walk(folder):
        yield from (found,) if isinstance(found, Failure) else _in_file(found, "folder")
    if found is None:
        cause = f"the folder holds no file that ends in {', '.join(_ENDINGS)}, with or without .gz"
        yield Failure(source=folder, error=SaysoError(cause))


def _in_file(path: str, origin: Literal["named", "folder", "history"]) -> Iterator[Job | Failure]:
    job = Job(path=path, origin=origin)
    yield from _in_database(job) if path.endswith(".db") else [replace(job, project=project_of(Path(path)))]


def _in_database(job: Job) -> Iterator[Job | Failure]:
    try:
        sessions = opencode_database.sessions(job.path)
    except SaysoError as error:
        yield Failure(source=job.path, error=error)
        return
    for session in sessions:
        yield replace(job, session=session.id, is_subagent=session.is_child, project=session.directory)


def _walk(root: str) -> Iterator[str | Failure]:
    """Links to folders are not followed, so there is no loop."""
    folders = [root]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing)
        except OSError as error:
            yield Failure(source=folder, error=SaysoError(f"cannot list the folder: {error.strerror}"))
            continue
        for name, is_folder in entries:
            if not is_folder and _may_be_transcript(name) and not _is_special(path := os.path.join(folder, name)):
                yield path
        inner = [name for name, is_folder in entries if is_folder and name not in _OTHER_FOLDERS]
        folders += [os.path.join(folder, name) for name in reversed(inner)]


def _may_be_transcript(name: str) -> bool:
    if name.startswith("opencode") and name.endswith(".db"):
        return True
    plain = name.lower().removesuffix(".gz")
    # macOS adds a `._` file for each one that it archives.
    return plain.endswith(_ENDINGS) and not plain.endswith(_OTHER_FILES) and not name.startswith("._")


def _is_special(path: str) -> bool:
    """Reading a pipe would never end. A broken link is not special: it is to be reported."""
    return os.path.exists(path) and not os.path.isfile(path)
