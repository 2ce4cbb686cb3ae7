"""Adds a line to a file in place, so that hard links, `tail -f` and other appenders keep working."""

import errno
import mmap
import os
import shutil
import subprocess
import tempfile

from sayso.text.decoding import wide_encoding

_SAMPLE = 1 << 16


def add_line(folder: int, name: str, line: bytes) -> None:
    """Either the whole line is on the disk afterwards, or the file is as it was. The caller has locked the folder."""
    descriptor = os.open(name, os.O_RDWR | os.O_APPEND | os.O_NOFOLLOW, dir_fd=folder)
    try:
        size = os.fstat(descriptor).st_size
        entry = _framed(descriptor, size, line)
        try:
            _write_whole(descriptor, size, entry, folder)
            os.fsync(descriptor)
            # Not necessarily first: a program that takes no lock may have appended too.
            if entry not in _from(descriptor, size):
                raise OSError(errno.EIO, "the line is missing from what was read back")
        except BaseException:
            if entry.startswith(_from(descriptor, size)) and os.fstat(descriptor).st_size > size:
                os.ftruncate(descriptor, size)
            raise
    finally:
        os.close(descriptor)


def _framed(descriptor: int, size: int, line: bytes) -> bytes:
    """The line with the file's own line ending. An unfinished last line is kept, and ended first."""
    head = os.pread(descriptor, _SAMPLE, 0)
    if encoding := wide_encoding(head):
        raise OSError(errno.EILSEQ, f"it is in {encoding.upper()}; save it as UTF-8")
    tail = _from(descriptor, max(0, size - _SAMPLE))
    sample = tail if b"\n" in tail else head
    ending = b"\r\n" if sample.rpartition(b"\n")[0].endswith(b"\r") else b"\n"
    if not tail.decode("utf-8-sig", "replace") or tail.endswith(b"\n"):
        return line + ending
    return (b"\n" if tail.endswith(b"\r") else ending) + line + ending


def _from(descriptor: int, offset: int) -> bytes:
    with os.fdopen(descriptor, "rb", buffering=0, closefd=False) as file:
        file.seek(offset)
        return file.read()


def _write_whole(descriptor: int, size: int, entry: bytes, lock: int) -> None:
    """SIGKILL can stop a write between two pages, but not within one.

    So a line that spans pages is written by a `cat` in its own session, which inherits the lock and outlives us.
    """
    spans_pages = size % mmap.PAGESIZE + len(entry) > mmap.PAGESIZE
    if spans_pages and _write_detached(descriptor, entry, lock):
        return
    while entry:
        entry = entry[os.write(descriptor, entry) :]


def _write_detached(descriptor: int, entry: bytes, lock: int) -> bool:
    """False if that cannot be started, as where no temporary folder is writable."""
    try:
        with tempfile.TemporaryFile() as staged:
            staged.write(entry)
            staged.seek(0)
            copying = subprocess.run(
                [shutil.which("cat", path=os.defpath) or "cat"],
                stdin=staged,
                stdout=descriptor,
                stderr=subprocess.PIPE,
                pass_fds=[lock],
                start_new_session=True,
                restore_signals=False,  # keeps SIGXFSZ ignored, so that a size limit is an error with a message
            )
    except OSError:
        return False
    if copying.returncode:
        cause = copying.stderr.decode(errors="replace").rpartition(": ")[2].strip()
        raise OSError(errno.EIO, cause or "the write was stopped")
    return True
