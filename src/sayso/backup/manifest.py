"""What a backup holds, and its file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from sayso.errors import SaysoError
from sayso.rails.durable import Access

VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".jj"})
_VERSION = 1
_NAMES_SHOWN = 5

Omission = Literal["version control", "ignored", "unreadable", "not a file", "sayso's home"]


class BackupError(SaysoError):
    """A backup could not be taken, read or restored. Its message says what was changed, if anything."""


class Entry(Struct, frozen=True, array_like=True):
    kind: Literal["file", "link", "folder"]
    access: Access
    content: str = ""  # a file's SHA-256, or where a link points


class Backup(Struct, frozen=True, kw_only=True):
    """Paths are relative to the workspace, with forward slashes."""

    id: str  # the time in UTC
    workspace: str
    include: tuple[str, ...]  # globs for the ignored files that it takes in
    entries: dict[str, Entry]
    left_out: dict[str, Omission]  # a folder stands for all that is in it and not in `entries`
    before_restore: bool = False  # a restore took it, of the state that it was about to replace
    by_run: bool = False  # `sayso run` took it unasked, so it expires

    def summary(self) -> str:
        """Its size, and what it leaves out. The names are raw: sanitise it for a terminal."""
        files = sum(entry.kind != "folder" for entry in self.entries.values())
        by_cause: dict[str, list[str]] = {}
        for path, cause in sorted(self.left_out.items()):
            by_cause.setdefault(cause, []).append(path)
        omissions = "; ".join(f"{some(paths)} ({cause})" for cause, paths in by_cause.items())
        return f"{files} file{'' if files == 1 else 's'}; leaves out {omissions or 'nothing'}"


def some(paths: list[str]) -> str:
    rest = len(paths) - _NAMES_SHOWN
    return ", ".join(paths[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")


def lineage(path: str) -> Iterator[str]:
    """The path, then each folder above it."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def encode(backup: Backup) -> bytes:
    # Unlike msgspec, json can write the name of a file that is not in UTF-8.
    return json.dumps({"version": _VERSION, **msgspec.to_builtins(backup)}).encode()


def load(path: Path) -> Backup:
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] != _VERSION:
            raise BackupError(f"{path} has format {saved['version']}, and this sayso reads format {_VERSION}")
        backup = msgspec.convert(saved, Backup)
        for name in backup.entries:
            if any(part in ("", ".", "..") or part.lower() in VERSION_CONTROL for part in name.split("/")):
                raise ValueError(f"it names {name}, where no restore may write")
    except OSError as error:
        raise BackupError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise BackupError(f"{path} is damaged: {error}") from error
    return backup
