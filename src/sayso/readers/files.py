"""Getting the bytes of a transcript, and of the files that its host keeps beside it."""

# Importing pathlib would slow every hook.
# ruff: noqa: PTH118, PTH120, PTH113, PTH123, PTH208

import os
from collections.abc import Callable
from contextvars import ContextVar

from sayso.errors import UnreadableTranscript
from sayso.readers.limits import LARGEST_UNPACKED, MIB

GZIP_MARK = b"\x1f\x8b"
# Told of each file or folder beside a transcript before a reader looks at it, for whoever keeps what was read.
ON_LOOK: ContextVar[Callable[[str], object]] = ContextVar("on_look", default=lambda path: None)


def load(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (OSError, ValueError) as error:
        raise UnreadableTranscript(f"cannot read the file: {getattr(error, 'strerror', None) or error}") from None


def unpack(data: bytes) -> bytes:
    if not data.startswith(GZIP_MARK):
        return data
    import gzip
    import io
    import zlib

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            size = 0
            while chunk := file.read(MIB):  # measured first, so that a file past the limit takes no memory
                size += len(chunk)
                if size > LARGEST_UNPACKED:
                    limit = f"{LARGEST_UNPACKED // MIB} MiB, which is the limit"
                    raise UnreadableTranscript(f"the gzip data unpacks to more than {limit}; unpack it yourself")
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableTranscript(f"the gzip data is cut or corrupt: {error}") from None


def names_beside(transcript: str) -> list[str]:
    if not transcript:
        return []
    ON_LOOK.get()(folder := os.path.dirname(transcript) or ".")
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def load_beside(transcript: str, *names: str) -> bytes | None:
    """A regular file under the transcript's folder. The names come from the record, so they may not lead outside."""
    if not transcript:
        return None
    folder = os.path.realpath(os.path.dirname(transcript))
    ON_LOOK.get()(named := os.path.join(folder, *names))
    try:
        path = os.path.realpath(named)
        inside = os.path.commonpath([folder, path]) == folder
        return load(path) if inside and os.path.isfile(path) else None
    except (UnreadableTranscript, ValueError):
        return None
