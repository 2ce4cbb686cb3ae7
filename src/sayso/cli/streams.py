"""Standard input, output and error, whatever state they are in."""

import contextlib
import io
import os
import sys
from typing import TextIO

from sayso.errors import SaysoError
from sayso.text.sanitise import one_line

_MESSAGE_LIMIT = 1000


def escape_what_cannot_be_encoded() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def read_stdin() -> bytes:
    if sys.stdin is None:
        raise SaysoError("standard input is closed")
    try:
        return sys.stdin.buffer.read()
    except OSError as error:
        raise SaysoError(f"cannot read standard input: {error.strerror}") from error


def say(text: str) -> None:
    """Writes a line to standard output at once, so that it stays in order with errors and survives Ctrl-C."""
    try:
        _write(text, sys.stdout)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SaysoError(f"cannot write the output: {error.strerror}") from error


def complain(message: str) -> None:
    """Writes one safe line to standard error. If that is closed, the exit code still tells."""
    with contextlib.suppress(OSError):
        _write(f"sayso: {one_line(message, _MESSAGE_LIMIT)}", sys.stderr)


def _write(text: str, stream: TextIO | None) -> None:
    if stream is None:
        return
    try:
        print(text, file=stream, flush=True)
    except OSError:
        # Python flushes again at exit, which would fail too and replace the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise
