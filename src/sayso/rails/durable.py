"""Puts a whole file in place in one step, so that a crash leaves either the old content or the new."""

import contextlib
import errno
import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO, NamedTuple

DRAFT_PREFIX = ".sayso-draft-"

_CHUNK = 1 << 20
_DESCRIPTORS = Path("/proc/self/fd")


class Access(NamedTuple):
    mode: int
    user: int
    group: int


def access_of(status: os.stat_result) -> Access:
    return Access(stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid)


def grant(descriptor: int, access: Access) -> None:
    for user, group in ((-1, access.group), (access.user, -1)):
        with contextlib.suppress(OSError):  # only root may give a file away, and only to a user that it knows
            os.fchown(descriptor, user, group)
    os.fchmod(descriptor, access.mode)


def timestamp() -> str:
    """UTC to the microsecond, so that names sort by age."""
    return datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")


@contextlib.contextmanager
def opened(folder: Path) -> Iterator[int]:
    if os.name != "posix":
        raise OSError(errno.ENOTSUP, "this needs Linux, macOS or WSL")
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def open_regular(path: str | Path, folder: int | None = None) -> BinaryIO:
    """Opens a file to read. It follows no link in the last place, and never waits on a pipe."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "it is not a regular file")
    return os.fdopen(descriptor, "rb")


def chunks(file: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: file.read(_CHUNK), b"")


def digest_of(content: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in content:
        digest.update(chunk)
    return digest.hexdigest()


def replace(folder: int, name: str, content: Iterable[bytes], access: Access | None) -> str:
    """Writes, syncs, reads back, and only then renames. Returns the content's SHA-256.

    Without `access`, the umask decides. The caller keeps other writers of this name away.
    """
    mode = 0o600 if access else 0o666
    with draft_for(folder, name) as draft:
        unnamed = _open_unnamed(folder, mode)
        flags = os.O_RDWR | os.O_CREAT | os.O_EXCL
        with os.fdopen(os.open(draft, flags, mode, dir_fd=folder) if unnamed is None else unnamed, "r+b") as file:
            digest = _fill(file, content, access)
            if unnamed is not None:
                os.link(_DESCRIPTORS / str(unnamed), draft, dst_dir_fd=folder)
    return digest


@contextlib.contextmanager
def draft_for(folder: int, name: str) -> Iterator[str]:
    """A free name, which takes the place of `name` on success. It is always the same, so a killed run's is cleared."""
    draft = DRAFT_PREFIX + digest_of([os.fsencode(name)])[:16]
    _discard(folder, draft)
    try:
        yield draft
        os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    except BaseException:
        _discard(folder, draft)
        raise
    os.fsync(folder)


def _discard(folder: int, name: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(name, dir_fd=folder)


def _open_unnamed(folder: int, mode: int) -> int | None:
    """A file that has no name yet vanishes with a killed process. Only Linux has them, on most file systems."""
    if hasattr(os, "O_TMPFILE") and _DESCRIPTORS.is_dir():
        with contextlib.suppress(OSError):
            return os.open(".", os.O_TMPFILE | os.O_RDWR, mode, dir_fd=folder)
    return None


def _fill(file: BinaryIO, content: Iterable[bytes], access: Access | None) -> str:
    written = hashlib.sha256()
    for chunk in content:
        file.write(chunk)
        written.update(chunk)
    file.flush()
    if access:
        grant(file.fileno(), access)
    os.fsync(file.fileno())
    file.seek(0)
    if digest_of(chunks(file)) != written.hexdigest():
        raise OSError(errno.EIO, "what was read back is not what was written")
    return written.hexdigest()
