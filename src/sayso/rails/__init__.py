"""Steps that need no judgement. Each locks, writes durably, reads back, and raises `RailError` if it cannot."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from sayso import home
from sayso.errors import SaysoError
from sayso.rails.durable import Access, access_of, chunks, digest_of, open_regular, opened, replace, timestamp
from sayso.rails.lines import add_line
from sayso.rails.locks import locked

__all__ = ["RailError", "append", "backup", "write"]

_Path = str | os.PathLike[str]


class RailError(SaysoError):
    """The step was not done. Its message names the file and the cause."""


def append(path: _Path, text: str) -> None:
    """Adds the text as one line. A line break at its end is dropped, and one inside it is refused."""
    line = text.removesuffix("\n").removesuffix("\r")
    with _explained("append to", path):
        if "\n" in line or "\r" in line:
            raise ValueError("the text has a line break in it, and an entry is one line")
        data = _encoded(line)
        with _held(path) as (folder, name):
            if _access_to_keep(folder, name):
                add_line(folder, name, data)
            else:
                _put(folder, name, data + b"\n", None)


def write(path: _Path, content: str | bytes) -> None:
    """Makes the file hold exactly this content, in one step. Text is written as UTF-8."""
    with _explained("write", path):
        data = _encoded(content) if isinstance(content, str) else content
        with _held(path) as (folder, name):
            _put(folder, name, data, _access_to_keep(folder, name))


def backup(path: _Path, *, to: _Path | None = None) -> Path:
    """Copies a file under a name with the time in it, by default into sayso's home. Returns the copy's path."""
    with _explained("back up", path):
        source = Path(os.path.realpath(path, strict=True))
        copy = Path(home.folder("copies") if to is None else to) / f"{source.name}.{timestamp()}.bak"
        _make_folder(copy.parent.absolute())
        # The name is new, so the source alone needs a lock.
        with locked(source.parent), open_regular(source) as file, opened(copy.parent) as folder:
            digest = replace(folder, copy.name, chunks(file), access_of(os.fstat(file.fileno())))
            file.seek(0)
            if digest_of(chunks(file)) != digest:
                copy.unlink()
                raise ValueError("another program changed it meanwhile; try again")
    return copy


@contextlib.contextmanager
def _explained(action: str, path: _Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else None
        raise RailError(f"cannot {action} {os.fspath(path) or repr('')}: {cause or error}") from error


@contextlib.contextmanager
def _held(path: _Path) -> Iterator[tuple[int, str]]:
    """The locked folder and the name of the file that the path leads to, through any links."""
    if not os.fspath(path) or os.fspath(path).endswith("/"):
        raise ValueError("that is not the name of a file")
    target = Path(os.path.realpath(path))
    _make_folder(target.parent)
    with locked(target.parent) as folder:
        yield folder, target.name or "."


def _make_folder(folder: Path) -> None:
    if not folder.exists():
        _make_folder(folder.parent)
        with opened(folder.parent) as parent:
            folder.mkdir(exist_ok=True)
            os.fsync(parent)


def _access_to_keep(folder: int, name: str) -> Access | None:
    """The mode and owner of the file that is to be replaced. None if there is no file yet."""
    try:
        status = os.lstat(name, dir_fd=folder)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("it is not a regular file")
    if not os.access(name, os.W_OK, dir_fd=folder):
        raise ValueError("it is read-only")
    return access_of(status)


def _put(folder: int, name: str, data: bytes, access: Access | None) -> None:
    digest = replace(folder, name, [data], access)
    with open_regular(name, folder) as file:
        if digest_of(chunks(file)) != digest:
            raise OSError(errno.EIO, "another program changed it right after the write")


def _encoded(text: str) -> bytes:
    """Bytes of an argument that were not UTF-8 come out as they went in."""
    return text.encode(errors="surrogateescape")
