"""The controlling terminal, held by one question at a time and never beyond that question's deadline."""

import contextlib
import locale
import os
import select
import threading
import time
from collections.abc import Iterator
from typing import Self

_IN_USE = threading.Lock()
_GLANCE_SECONDS = 0.1  # how soon a withdrawn question is noticed


class Unanswered(Exception):
    """Its message completes "denied, as ..."."""


def has_terminal() -> bool:
    try:
        os.close(_open())
    except Unanswered:
        return False
    return True


class Terminal:
    def __init__(self, deadline: float, withdrawn: threading.Event) -> None:
        self._deadline = deadline
        self._withdrawn = withdrawn

    @contextlib.contextmanager
    def taken(self) -> Iterator[Self]:
        while not _IN_USE.acquire(timeout=self._patience()):
            pass
        with contextlib.ExitStack() as held:
            held.callback(_IN_USE.release)
            self._descriptor = _open()
            held.callback(os.close, self._descriptor)
            held.enter_context(_reading_lines(self._descriptor))
            yield self

    def ask(self, prompt: str) -> str:
        self._write(prompt.encode(locale.getpreferredencoding(False), "backslashreplace"))
        try:
            return self._read_line().decode(errors="replace").strip()
        except Unanswered:
            with contextlib.suppress(OSError):
                os.write(self._descriptor, b"no\n")
            raise

    def _write(self, data: bytes) -> None:
        while data:
            if select.select([], [self._descriptor], [], self._patience())[1]:
                with contextlib.suppress(BlockingIOError):
                    data = data[os.write(self._descriptor, data) :]

    def _read_line(self) -> bytes:
        line = b""
        while not line.endswith(b"\n"):
            if select.select([self._descriptor], [], [], self._patience())[0]:
                with contextlib.suppress(BlockingIOError):  # another reader was faster
                    if not (part := os.read(self._descriptor, 1024)):
                        raise Unanswered("the input ended")
                    line += part
        return line

    def _patience(self) -> float:
        """How long the next wait may take. Raises once the question is over."""
        if self._withdrawn.is_set():
            raise Unanswered("the question was withdrawn")
        if (remaining := self._deadline - time.monotonic()) <= 0:
            raise Unanswered("no answer came in time")
        return min(remaining, _GLANCE_SECONDS)


def _open() -> int:
    if os.name != "posix":
        raise Unanswered("sayso cannot ask on this system's terminal")
    try:
        descriptor = os.open("/dev/tty", os.O_RDWR | os.O_NONBLOCK)
    except OSError:
        raise Unanswered("there is no terminal") from None
    with contextlib.suppress(OSError):
        # A background job that reads is stopped, and could not keep its deadline.
        if os.tcgetpgrp(descriptor) == os.getpgrp():
            return descriptor
    os.close(descriptor)
    raise Unanswered("the terminal belongs to another job")


@contextlib.contextmanager
def _reading_lines(descriptor: int) -> Iterator[None]:
    """Whole, echoed lines, whatever mode an agent left. What was typed before the question does not answer it."""
    import termios  # missing on Windows, where the other confirmers still work

    try:
        before = termios.tcgetattr(descriptor)
        inputs, outputs, control, local, *rest = before
        local |= termios.ICANON | termios.ECHO | termios.ISIG
        lines = [inputs | termios.ICRNL, outputs | termios.OPOST, control, local, *rest]
        termios.tcsetattr(descriptor, termios.TCSANOW, lines)
        try:
            termios.tcflush(descriptor, termios.TCIFLUSH)
            yield
        finally:
            termios.tcsetattr(descriptor, termios.TCSANOW, before)
    except (OSError, termios.error):
        raise Unanswered("the terminal was closed") from None
