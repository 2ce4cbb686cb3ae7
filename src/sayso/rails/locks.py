"""A lock on a folder. It needs no lock file, outlasts a rename of the files in it, and dies with its holder."""

import contextlib
import errno
import os
import threading
from collections.abc import Iterator
from pathlib import Path

from sayso.rails.durable import opened


@contextlib.contextmanager
def locked(folder: Path, wait_seconds: float = 60.0) -> Iterator[int]:
    """Yields the folder's descriptor. It excludes other threads as well as other processes."""
    with opened(folder) as descriptor:
        import fcntl  # missing on Windows, which `opened` has refused by now

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if not _queue(os.dup(descriptor), wait_seconds):
                raise OSError(errno.EBUSY, f"another process has kept {folder} locked for {wait_seconds:g} s") from None
        yield descriptor


def _queue(twin: int, seconds: float) -> bool:
    """`flock` has no timeout, and polling starves a waiter, so a thread waits on a twin of the descriptor.

    If its turn comes after we gave up, closing the twin lets go of the lock at once.
    """
    import fcntl

    taken = threading.Event()

    def wait() -> None:
        try:
            fcntl.flock(twin, fcntl.LOCK_EX)
        finally:
            os.close(twin)
        taken.set()

    threading.Thread(target=wait, daemon=True).start()
    return taken.wait(seconds)
