"""Takes, finds and prunes backups."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from sayso.backup.backup_store import BackupStore
from sayso.backup.history import is_git_object, read_heads, read_history
from sayso.backup.manifest import Backup, BackupError, Entry, History, git_folder
from sayso.backup.survey import Survey
from sayso.rails.durable import chunks, digest_of, open_regular, timestamp

_Path = str | os.PathLike[str]
_Digest = Callable[[BinaryIO], str]
_ALWAYS_KEPT = 10
_THREADS = 8  # they wait for the disk together, where one would wait for each file in turn


def take_backup(workspace: _Path, include: Iterable[str] = (), *, by_run: bool = False, label: str = "") -> Backup:
    """Saves the folder under sayso's home. `include` holds globs for ignored files to save whatever their size.

    `label` names the work that follows, for the warning of a restore that would undo it.
    """
    store = BackupStore(workspace)
    with explained(f"cannot back up {store.workspace}"):
        _require_workspace(store.workspace)
        with store.held():
            survey = Survey(store.workspace, tuple(include), {})
            survey.add_small_ignored_files()
            backup = _read_files(store, survey, store.keep)
            histories = _read_histories(store, survey.repositories, None, store.keep)
            backup = replace(backup, by_run=by_run, label=label, histories=histories)
            backup = replace(backup, heads=read_heads(backup))
            store.save(backup)
    return backup


def list_backups(workspace: _Path) -> list[str]:
    """The ids, newest first."""
    return BackupStore(workspace).ids()


def find_backup(workspace: _Path, backup_id: str | None = None) -> Backup:
    """By its id, or the start of it. By default the newest that no restore took, so a restore can be repeated."""
    store = BackupStore(workspace)
    ids = store.ids()
    if backup_id is None:
        if newest := next((backup for backup in map(store.load, ids) if not backup.before_restore), None):
            return newest
        above = next((folder for folder in store.workspace.parents if BackupStore(folder).ids()), None)
        raise BackupError(f"{store.workspace} has no backup" + (f", but {above} has" if above else ""))
    matches = [known for known in ids if backup_id and known.startswith(backup_id)]
    if len(matches) != 1:
        amount = f"{len(matches)} backups that start with" if matches else "no backup"
        raise BackupError(f"{store.workspace} has {amount} {backup_id!r}; see sayso restore --list")
    return store.load(matches[0])


def prune_backups(workspace: _Path, keep: int) -> list[str]:
    """Deletes all but the newest `keep`, and returns their ids. Those that a restore took are counted apart."""
    if keep < 0:
        raise BackupError(f"cannot keep {keep} backups")
    store = BackupStore(workspace)
    with explained(f"cannot prune the backups of {store.workspace}"), store.held():
        room, dropped = {False: keep, True: keep}, []
        for backup_id in store.ids():
            # Once there is no room, it need not be readable: that is the way to be rid of a damaged one.
            if any(room.values()) and room[kind := store.load(backup_id).before_restore]:
                room[kind] -= 1
            else:
                dropped.append(backup_id)
        store.drop(dropped)
    return dropped


def expire_backups(workspace: _Path, days: int) -> None:
    """Deletes those that runs took more than `days` ago. The newest few stay, however old."""
    store, oldest_day = BackupStore(workspace), f"{datetime.now(UTC) - timedelta(days):%Y%m%d}"
    with explained(f"cannot prune the backups of {store.workspace}"), store.held():
        old = (backup_id for backup_id in store.ids()[_ALWAYS_KEPT:] if backup_id < oldest_day)
        if expired := [backup_id for backup_id in old if store.load(backup_id).by_run]:
            store.drop(expired)


def read_present(store: BackupStore, backup: Backup, *, keep: bool = False) -> Backup:
    """The workspace as it is now, as far as a restore to `backup` could touch it. `keep` also stores the content."""
    if not store.workspace.exists():
        return Backup(id=timestamp(), workspace=backup.workspace, include=backup.include, entries={}, left_out={})
    digest: _Digest = store.keep if keep else lambda file: digest_of(chunks(file))
    survey = Survey(store.workspace, backup.include, backup.entries)
    present = _read_files(store, survey, digest)
    return replace(present, histories=_read_histories(store, survey.repositories, backup, digest))


def _read_files(store: BackupStore, survey: Survey, digest: _Digest) -> Backup:
    backup_id = timestamp()
    unreadable = _fill_in_digests(store.workspace, survey.entries, digest)
    return Backup(
        id=backup_id,
        workspace=str(store.workspace),
        include=survey.include,
        entries=survey.entries,
        left_out=survey.left_out | dict.fromkeys(unreadable, "unreadable"),
        ignored=tuple(path for path in survey.ignored if path in survey.entries),
        stamps=survey.stamps,
        tools=tuple(survey.tools),
        unlisted=tuple(survey.unlisted),
    )


def _read_histories(
    store: BackupStore, places: list[str], compared: Backup | None, digest: _Digest
) -> dict[str, History]:
    """A state that is only `compared` with a backup needs no objects, since a restore deletes none."""
    histories, stored = {}, _stored_git_objects(store) if places and not compared else {}
    for place in places:
        earlier = compared.histories.get(place) if compared else None
        if history := read_history(store.workspace / place, earlier, with_objects=not compared):
            git_dir = store.workspace / git_folder(place)
            for name in history.files.keys() & stored.keys():
                with contextlib.suppress(OSError):
                    if store.size_of(stored[name].content) == (git_dir / name).stat().st_size:
                        history.files[name] = stored[name]
            unreadable = _fill_in_digests(git_dir, history.files, digest)
            histories[place] = replace(history, has_objects=False) if unreadable else history
    return histories


def _stored_git_objects(store: BackupStore) -> dict[str, Entry]:
    """Git names its objects by their content, so those that the last backup holds need not be read again."""
    with contextlib.suppress(BackupError):
        tables = (history.files.items() for history in find_backup(store.workspace).histories.values())
        return {name: entry for table in tables for name, entry in table if is_git_object(name) and entry.content}
    return {}


def _fill_in_digests(root: Path, entries: dict[str, Entry], digest: _Digest) -> list[str]:
    """Drops the files that cannot be read, and returns those of them that exist."""
    unreadable = []

    def read(path: str) -> None:
        try:
            file = open_regular(f"{root}/{path}")
        except OSError as error:
            del entries[path]
            if not isinstance(error, FileNotFoundError):
                unreadable.append(path)
            return
        with file:
            entries[path] = replace(entries[path], content=digest(file))

    with ThreadPoolExecutor(_THREADS) as pool:
        list(pool.map(read, [path for path, entry in entries.items() if entry.kind == "file" and not entry.content]))
    return unreadable


@contextlib.contextmanager
def explained(failure: str, consequence: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BackupError(f"{failure}: {error.strerror or error}{consequence}") from error


def _require_workspace(root: Path) -> None:
    if not root.is_dir():
        raise BackupError(f"cannot back up {root}: it is not a folder")
    if Path.home().resolve().is_relative_to(root):
        raise BackupError(f"cannot back up {root}: it is the home folder, or holds it; work in a project's folder")
