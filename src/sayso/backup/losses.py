"""Notes how a run left its workspace, and what it destroyed that no list of changes shows."""

import os
from collections.abc import Iterator
from pathlib import Path

from sayso.backup.backup_store import BackupStore
from sayso.backup.history import EXCLUDE, changes_needed, find_commit
from sayso.backup.manifest import Backup, Stamp, git_folder, some
from sayso.backup.taking import explained, read_present
from sayso.workspace.set_aside import in_use
from sayso.workspace.walking import CACHES, lineage


def mark_end(workspace: str | os.PathLike[str], backup_id: str) -> list[str]:
    """Call it when the work that follows a backup has stopped, so that a restore can tell that work from later work.

    Returns a line for each kind of loss among ignored files and version control. The names in it are raw.
    """
    store = BackupStore(workspace)
    with explained(f"cannot note the state of {store.workspace}"), store.held():
        backup = store.load(backup_id)
        end = read_present(store, backup)
        store.save_end(backup.id, end)
        return list(_losses(backup, end))


def destroyed(backup: Backup) -> set[str]:
    """The ignored files and folders that the backup does not hold, and that are gone or were overwritten."""
    places = (path for path, cause in backup.left_out.items() if cause == "ignored")
    gone = {path for path in places if not os.path.lexists(Path(backup.workspace, path))}
    return gone | {path for path, was in backup.stamps.items() if stamp_of(backup.workspace, path) != was}


def unwatched_losses(backup: Backup) -> set[str]:
    """Version control and unreadable places that are gone. A `.git` also counts if it has lost its commit."""
    gone = {path for path in backup.unwatched() if _is_gone(Path(backup.workspace, path))}
    return gone | {path for path, head in backup.heads.items() if not find_commit(backup.workspace, path, head)}


def _is_gone(path: Path) -> bool:
    try:
        path.lstat()
    except OSError as error:
        return not isinstance(error, PermissionError)
    return False


def worth_naming(lost: set[str]) -> list[str]:
    """The losses to tell a person about: a folder rather than its content, and no cache."""
    outermost = (path for path in lost if lost.isdisjoint(lineage(path.rpartition("/")[0])))
    return sorted(path for path in outermost if CACHES.isdisjoint(path.split("/")))


def stamp_of(workspace: str, path: str) -> Stamp | None:
    try:
        return Stamp.of(os.lstat(Path(workspace, path)))
    except OSError:
        return None


def _losses(backup: Backup, end: Backup) -> Iterator[str]:
    way_back = f"`sayso restore {backup.id}` brings"
    deleted = [path for path in backup.ignored if path not in end.entries]
    # Every build rewrites the files of an ignored folder, and our own log may be an ignored file.
    own_folders = {"", *(path.rpartition("/")[0] for path in _own_files(backup))}
    differing = {path for path in backup.ignored if end.entries.get(path) not in (None, backup.entries[path])}
    loose = {path for path in differing if path.rpartition("/")[0] in own_folders}
    overwritten = sorted(loose - in_use(backup.workspace, loose))
    for verb, paths in (("deleted", deleted), ("overwritten", overwritten)):
        if paths:
            yield f"ignored files were {verb}: {some(paths)}; {way_back} them back"
    if lost := worth_naming(destroyed(backup)):
        yield f"ignored files that no backup holds were deleted or overwritten: {some(lost)}"
    if lost := worth_naming(unwatched_losses(backup)):
        yield f"history or files that no backup holds were deleted or replaced: {some(lost)}"
    for place, history in backup.histories.items():
        changes = changes_needed(Path(backup.workspace, place), history, end.histories.get(place))
        if names := [git_folder(place, name) for name, _ in changes if name != EXCLUDE]:  # tools add to that
            remedy = f"{way_back} that back" if history.has_objects else "the history was too large for the backup"
            yield f"the repository has lost or altered {some(names)}; {remedy}"


def _own_files(backup: Backup) -> set[str]:
    return {path for path, entry in backup.entries.items() if entry.kind != "folder"} - set(backup.ignored)
