"""One file's content, as the id that git would give its raw bytes."""

import os
import stat
from typing import BinaryIO, NamedTuple

from sayso.workspace.budget import Budget

LARGEST_HASHED = 64 << 20
LARGEST_TEXT = 8 << 20
CLOCK_SLACK_NS = 2_000_000_000  # the coarsest file systems keep time in steps of two seconds


class Entry(NamedTuple):
    digest: str  # empty for a file that is unreadable or too large
    size: int
    modified_ns: int
    changed_ns: int  # unlike the modification time, no program can set it back
    inode: int


def stamp(path: str) -> Entry | None:
    """An entry without its digest. None unless the path is a file or a symbolic link."""
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return Entry("", -1, 0, 0, 0)
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)):
        return None
    return Entry("", status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def read_entry(path: str, algorithm: str, budget: Budget) -> Entry | None:
    budget.remaining()
    entry = stamp(path)
    if entry is None or entry.size > LARGEST_HASHED:
        return entry
    try:
        if os.path.islink(path):
            return entry._replace(digest=blob_id(os.fsencode(os.readlink(path)), algorithm))
        with open_without_waiting(path) as file:
            return entry._replace(digest=blob_id(file.read(), algorithm))
    except OSError:
        return entry


def blob_id(data: bytes, algorithm: str) -> str:
    import hashlib  # slow to import, and many stops hash nothing

    digest = hashlib.new(algorithm, b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def read_small(path: str) -> bytes | None:
    """The bytes of a regular file that is small enough to search."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > LARGEST_TEXT:
            return None
        with open_without_waiting(path) as file:
            return file.read()
    except OSError:
        return None


def as_text(data: bytes | None) -> str | None:
    return None if data is None or b"\0" in data else data.decode(errors="replace")


def open_without_waiting(path: str) -> BinaryIO:
    """Opens a file to read, and does not block even if a pipe has just taken its place."""
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0)))
