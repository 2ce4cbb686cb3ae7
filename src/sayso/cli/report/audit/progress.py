"""One line that counts the files on a terminal. It needs no thread, which forking workers could not bear."""

import time
from typing import TextIO

_PAUSE = 0.1  # seconds between redraws
_BAR = 20


class Progress:
    def __init__(self, stream: TextIO | None, total: int) -> None:
        self._terminal = stream if stream and stream.isatty() else None
        self._total = total
        self._done = 0
        self._shown = ""
        self._drawn = 0.0
        self._draw()

    def advance(self) -> None:
        self._done += 1
        if time.monotonic() - self._drawn >= _PAUSE:
            self._draw()

    def clear(self) -> None:
        """Makes way for other output."""
        if self._shown:
            self._write(f"\r{' ' * len(self._shown)}\r")
            self._shown = ""

    close = clear

    def _draw(self) -> None:
        total = max(self._total, 1)
        self._shown = f"[{'#' * (self._done * _BAR // total):<{_BAR}}] {self._done:,} of {total:,}"
        self._drawn = time.monotonic()
        self._write(f"\r{self._shown}")

    def _write(self, text: str) -> None:
        if self._terminal:
            self._terminal.write(text)
            self._terminal.flush()
