"""One workspace's backups: a manifest for each, and one copy of each content, named by its SHA-256."""

import contextlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from sayso import home
from sayso.backup import manifest
from sayso.backup.manifest import Backup, BackupError
from sayso.rails.durable import Access, chunks, digest_of, open_regular, opened, replace
from sayso.rails.locks import locked

_PRIVATE = Access(0o600, user=-1, group=-1)  # -1 leaves the owner as it is
_RESTORING = "restoring"
_WAIT_SECONDS = 600.0  # another backup of a large workspace may be under way


class BackupStore:
    def __init__(self, workspace: str | os.PathLike[str]) -> None:
        self.workspace = Path(os.path.realpath(workspace))
        self._key = digest_of([os.fsencode(self.workspace)])[:16]
        self.folder = Path(home.home(), "backups", self._key)
        self._objects = self.folder / "objects"

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other backups, restores and prunes of this workspace waiting."""
        home.folder("backups", self._key, "objects")
        with locked(self.folder, _WAIT_SECONDS):
            yield

    def ids(self) -> list[str]:
        """Newest first."""
        return sorted((path.stem for path in self.folder.glob("*.json")), reverse=True)

    def load(self, backup_id: str) -> Backup:
        backup = manifest.load(self._manifest(backup_id))
        if backup.workspace != str(self.workspace):
            raise BackupError(f"{self._manifest(backup_id)} is a backup of another folder, {backup.workspace}")
        return backup

    def save(self, backup: Backup) -> None:
        """Writes the manifest. Call it after the content is stored, so that every listed backup is complete."""
        _sync(self._objects, *self.folder.parents[:2])
        with opened(self.folder) as folder:
            replace(folder, self._manifest(backup.id).name, [manifest.encode(backup)], _PRIVATE)

    def save_end(self, backup_id: str, end: Backup) -> None:
        """`end` lists the workspace as the work after the backup left it. Its content is not stored."""
        with opened(self.folder) as folder:
            replace(folder, self._end(backup_id).name, [manifest.encode(end)], _PRIVATE)

    def load_end(self, backup_id: str) -> Backup | None:
        return manifest.load(self._end(backup_id)) if self._end(backup_id).exists() else None

    def unfinished_restore(self, backup_id: str) -> Backup | None:
        """If a restore to this backup was cut off: the state from before it."""
        with contextlib.suppress(OSError):
            target, _, undo_id = (self.folder / _RESTORING).read_text().partition(" ")
            if target == backup_id and undo_id in self.ids():
                return self.load(undo_id)
        return None

    @contextlib.contextmanager
    def restoring(self, backup_id: str, undo_id: str) -> Iterator[None]:
        """Leaves a note for `unfinished_restore` unless the block ends well."""
        with opened(self.folder) as folder:
            replace(folder, _RESTORING, [f"{backup_id} {undo_id}".encode()], _PRIVATE)
        yield
        (self.folder / _RESTORING).unlink()

    def keep(self, file: BinaryIO) -> str:
        """Stores the content unless an intact copy is there. Threads may call it side by side."""
        digest = digest_of(chunks(file))
        if not self.is_intact(digest):
            file.seek(0)
            incoming = f"incoming-{threading.get_ident()}"
            with opened(self._objects) as folder:
                digest = replace(folder, incoming, chunks(file), _PRIVATE)  # the file may have changed meanwhile
            (self._objects / incoming).replace(self._objects / digest)
        return digest

    def open(self, digest: str) -> BinaryIO:
        return open_regular(f"{self._objects}/{digest}")

    def size_of(self, digest: str) -> int | None:
        with contextlib.suppress(OSError):
            return (self._objects / digest).stat().st_size
        return None

    def is_intact(self, digest: str) -> bool:
        try:
            with self.open(digest) as file:
                return digest_of(chunks(file)) == digest
        except OSError:
            return False

    def drop(self, backup_ids: list[str]) -> None:
        """Deletes these backups, then the content that no other needs. An unreadable survivor stops both."""
        survivors = (self.load(backup_id) for backup_id in self.ids() if backup_id not in backup_ids)
        needed = {digest for backup in survivors for digest in backup.digests()}
        for backup_id in backup_ids:
            self._end(backup_id).unlink(missing_ok=True)
            self._manifest(backup_id).unlink()
        _sync(self.folder)
        for path in self._objects.iterdir():
            if path.name not in needed:
                path.unlink()

    def _manifest(self, backup_id: str) -> Path:
        return self.folder / f"{backup_id}.json"

    def _end(self, backup_id: str) -> Path:
        return self.folder / f"{backup_id}.end"


def _sync(*folders: Path) -> None:
    for folder in folders:
        with opened(folder) as descriptor:
            os.fsync(descriptor)
