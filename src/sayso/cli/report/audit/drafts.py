"""A report's file, written as a draft that takes its place only once it is whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sayso.errors import SaysoError


class Draft:
    """Opened before the audit starts, so that a path that cannot be written costs no wait."""

    def __init__(self, path: str, *, private: bool) -> None:
        self._path = Path(path)
        self._draft = self._path.parent / f".sayso-{os.urandom(8).hex()}.tmp"
        with self._explained():
            descriptor = os.open(self._draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
        self._file = os.fdopen(descriptor, "w", encoding="utf-8", newline="")

    def write(self, text: str) -> None:
        with self._explained():
            self._file.write(text)
            self._file.flush()  # a forked worker must inherit no buffered text

    def finish(self) -> None:
        with self._explained():
            self._file.close()
            self._draft.replace(self._path)

    def close(self) -> None:
        """Drops the draft, if it was not finished."""
        with suppress(OSError):
            self._file.close()
        self._draft.unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SaysoError(f"cannot write {self._path}: {error.strerror}") from error
