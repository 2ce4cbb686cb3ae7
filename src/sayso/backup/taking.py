"""Takes, finds and prunes backups."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from sayso.backup.backup_store import BackupStore
from sayso.backup.manifest import Backup, BackupError, Entry
from sayso.backup.survey import Survey
from sayso.rails.durable import open_regular, timestamp

_Path = str | os.PathLike[str]
_ALWAYS_KEPT = 10
_THREADS = 8  # they wait for the disk together, where one would wait for each file in turn


def take_backup(workspace: _Path, include: Iterable[str] = (), *, by_run: bool = False) -> Backup:
    """Saves the folder under sayso's home. `include` holds globs for ignored files that are to be saved too."""
    store = BackupStore(workspace)
    with explained(f"cannot back up {store.workspace}"):
        _require_workspace(store.workspace)
        with store.held():
            backup = replace(read_state(store.workspace, tuple(include), {}, store.keep), by_run=by_run)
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


def read_state(
    root: Path, include: tuple[str, ...], at_stake: Mapping[str, Entry], digest: Callable[[BinaryIO], str]
) -> Backup:
    """The workspace as it is now. Whether the content is stored is up to `digest`."""
    backup_id, survey = timestamp(), Survey(root, include, at_stake)

    def read(path: str) -> None:
        entry = survey.entries.pop(path)
        try:
            file = open_regular(f"{root}/{path}")
        except FileNotFoundError:  # gone since the survey
            return
        except OSError:
            survey.left_out[path] = "unreadable"
            return
        with file:
            survey.entries[path] = replace(entry, content=digest(file))

    with ThreadPoolExecutor(_THREADS) as pool:
        list(pool.map(read, [path for path, entry in survey.entries.items() if entry.kind == "file"]))
    return Backup(id=backup_id, workspace=str(root), include=include, entries=survey.entries, left_out=survey.left_out)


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
