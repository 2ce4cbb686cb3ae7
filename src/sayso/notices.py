"""Lines for a person to read, which must never fail the work that they are about."""

import contextlib
import io
import os
import sys
from typing import TextIO

MARK = "[sayso]"  # tells a correction from a person's request, in transcripts and at the start of a turn


def notify(text: str, stream: TextIO | None = None) -> None:
    """Writes a line to the stream, by default standard error. If that is closed or full, the line is dropped."""
    stream = sys.stderr if stream is None else stream
    if stream is None:
        return
    with contextlib.suppress(OSError, ValueError):
        encoding = getattr(stream, "encoding", None) or "utf-8"
        data = f"{text}\n".encode(encoding, "replace")
        if stream is sys.__stderr__ and isinstance(stream, io.TextIOWrapper):
            # Past the buffer: what is stuck there fails again at exit, and Python then replaces the exit code.
            os.write(stream.fileno(), data)
        else:
            stream.write(data.decode(encoding))
            stream.flush()
