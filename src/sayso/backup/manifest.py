"""What a backup holds, and its file."""

import json
import os
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from sayso.errors import SaysoError
from sayso.rails.durable import Access
from sayso.workspace.repository import Repository
from sayso.workspace.survey import GENERATED
from sayso.workspace.walking import VERSION_CONTROL

_VERSION = 2  # 1 had no ignored files unless they were named, and no history
_NAMES_SHOWN = 5

Omission = Literal["version control", "ignored", "unreadable", "not a file", "sayso's home"]


class BackupError(SaysoError):
    """A backup could not be taken, read or restored. Its message says what was changed, if anything."""


class Entry(Struct, frozen=True, array_like=True):
    kind: Literal["file", "link", "folder"]
    access: Access
    content: str = ""  # a file's SHA-256, or where a link points


class Change(NamedTuple):
    path: str
    action: Literal["remove", "create", "replace", "chmod"]


class Stamp(NamedTuple):
    """Enough of a file to tell, without its content, whether it was overwritten or moved."""

    size: int
    modified_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_size, status.st_mtime_ns)


class History(Struct, frozen=True, kw_only=True):
    repository: Repository
    files: dict[str, Entry]  # by path from the git folder: settings, hooks and objects
    has_objects: bool  # false for a history that is too large, and where only the refs matter


class Backup(Struct, frozen=True, kw_only=True):
    """Paths are relative to the workspace, with forward slashes."""

    id: str  # the time in UTC
    workspace: str
    include: tuple[str, ...]  # globs for the ignored files that it takes in
    entries: dict[str, Entry]
    left_out: dict[str, Omission]  # a folder stands for all that is in it and not in `entries`
    before_restore: bool = False  # a restore took it, of the state that it was about to replace
    by_run: bool = False  # `sayso run` took it unasked, so it expires
    label: str = ""  # names the work that followed it, as in "task 3f2a"
    ignored: tuple[str, ...] = ()  # of `entries`: small ignored files that no glob named
    stamps: dict[str, Stamp] = {}  # of the other ignored files, apart from caches and installed packages
    unlisted: tuple[str, ...] = ()  # of `left_out`: ignored places whose files have no stamps
    tools: tuple[str, ...] = ()  # caches and installed packages, which are left out even where a glob matches them
    histories: dict[str, History] = {}  # by the repository's folder, which is empty for the root
    heads: dict[str, str] = {}  # of each `.git` in `unwatched`: the commit that was checked out

    def omissions(self) -> dict[str, Omission]:
        """`left_out`, without the git folders whose history is held."""
        held = {git_folder(place) for place, history in self.histories.items() if history.has_objects}
        return {path: cause for path, cause in sorted(self.left_out.items()) if path not in held}

    def unwatched(self) -> list[str]:
        """Of `left_out`, the losses that neither `stamps` nor `histories` would show."""
        watched = set(map(git_folder, self.histories))
        causes = ("version control", "unreadable")
        return [path for path, cause in self.left_out.items() if cause in causes and path not in watched]

    def digests(self) -> set[str]:
        """The names of all the stored content that this backup needs."""
        tables = (self.entries, *(history.files for history in self.histories.values()))
        return {entry.content for table in tables for entry in table.values()}

    def summary(self) -> str:
        """Its size, and what it leaves out. The names are raw: sanitise it for a terminal."""
        files = sum(entry.kind != "folder" for entry in self.entries.values())
        by_cause: dict[str, list[str]] = {}
        for path, cause in self.omissions().items():
            by_cause.setdefault(cause, []).append(path)
        omissions = "; ".join(f"{some(paths)} ({cause})" for cause, paths in by_cause.items())
        history = " and git's history" * any(history.has_objects for history in self.histories.values())
        return f"{files} file{'' if files == 1 else 's'}{history}; leaves out {omissions or 'nothing'}"


def some(paths: list[str]) -> str:
    """The first few, and how many more there are."""
    rest = len(paths) - _NAMES_SHOWN
    return ", ".join(paths[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")


def git_folder(place: str, name: str = "") -> str:
    """The path from the workspace of a repository's `.git`, or of something in it."""
    return "/".join(filter(None, (place, ".git", name)))


def encode(backup: Backup) -> bytes:
    # Unlike msgspec, json can write the name of a file that is not in UTF-8.
    return json.dumps({"version": _VERSION, **msgspec.to_builtins(backup)}).encode()


def load(path: Path) -> Backup:
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] not in (1, _VERSION):
            raise BackupError(f"{path} has format {saved['version']}, and this sayso reads formats 1 to {_VERSION}")
        backup = msgspec.convert(saved, Backup)
        in_git = (name for history in backup.histories.values() for name in history.files)
        for name in (*backup.entries, *filter(None, backup.histories), *in_git):
            if any(part in ("", ".", "..") or part.lower() in VERSION_CONTROL for part in name.split("/")):
                raise ValueError(f"it names {name}, where no restore may write")
        if saved["version"] == 1:
            ignored = (name for name, cause in backup.left_out.items() if cause == "ignored")
            unlisted = tuple(name for name in ignored if name.rpartition("/")[2] not in GENERATED)
            backup = msgspec.structs.replace(backup, unlisted=unlisted)
    except OSError as error:
        raise BackupError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise BackupError(f"{path} is damaged: {error}") from error
    return backup
