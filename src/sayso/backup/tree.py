"""Changes a workspace one path at a time. It goes from folder to folder by descriptor, so no link leads it out."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterator

from sayso.backup.backup_store import BackupStore
from sayso.backup.manifest import Entry
from sayso.rails.durable import chunks, draft_for, grant, replace


class Tree:
    def __init__(self, store: BackupStore) -> None:
        self._store = store

    def remove(self, path: str, entry: Entry) -> None:
        with self._parent(path) as (folder, name):
            (os.rmdir if entry.kind == "folder" else os.unlink)(name, dir_fd=folder)

    def put(self, path: str, entry: Entry) -> None:
        """A file is replaced even for its mode alone, since it may be a hard link to one outside."""
        with self._parent(path) as (folder, name):
            if entry.kind == "file":
                with self._store.open(entry.content) as content:
                    if replace(folder, name, chunks(content), entry.access) != entry.content:
                        raise OSError(errno.EIO, "the backup's copy changed during the restore")
            elif entry.kind == "link":
                with draft_for(folder, name) as draft:
                    os.symlink(entry.content, draft, dir_fd=folder)
            else:
                with contextlib.suppress(FileExistsError):
                    os.mkdir(name, 0o700, dir_fd=folder)
                with _entered(name, folder) as made:
                    grant(made, entry.access)

    @contextlib.contextmanager
    def _parent(self, path: str) -> Iterator[tuple[int, str]]:
        """The folder that holds the path, writable for the moment and synced afterwards, and the name in it."""
        *above, name = path.split("/")
        with contextlib.ExitStack() as held:
            folder = held.enter_context(_entered(str(self._store.workspace), None))
            for part in above:
                folder = held.enter_context(_entered(part, folder))
            mode = stat.S_IMODE(os.fstat(folder).st_mode)
            if not mode & stat.S_IWUSR:
                os.fchmod(folder, mode | stat.S_IWUSR)
                held.callback(os.fchmod, folder, mode)
            yield folder, name
            os.fsync(folder)


@contextlib.contextmanager
def _entered(name: str, parent: int | None) -> Iterator[int]:
    descriptor = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
