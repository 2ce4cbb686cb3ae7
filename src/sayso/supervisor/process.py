"""Runs the agent's command once, and leaves none of its processes behind."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import IO

from msgspec import Struct

from sayso.supervisor.confine import reaper

_POLL = 0.1  # seconds between looks at `stop`
_LONGEST_LINE = 8192


class Exit(Struct, frozen=True):
    code: int  # 128 + N after signal N
    output: bytes


def run_process(
    command: Sequence[str],
    *,
    wrap: Callable[[list[str]], Sequence[str]],
    folder: str,
    environment: Mapping[str, str],
    stdin: int | bytes,
    on_error_line: Callable[[str], None],
    stop: Callable[[], bool],
) -> Exit:
    """`stdin` is a descriptor or the content. A true `stop` acts as Ctrl-C does."""
    with ExitStack() as stack:
        output = stack.enter_context(TemporaryFile())
        far_end, lifeline = (stack.enter_context(end) for end in _pipe())
        process = subprocess.Popen(
            wrap(reaper.wrap(far_end.fileno(), list(command))),
            cwd=folder,
            env=environment,
            stdin=stdin if isinstance(stdin, int) else stack.enter_context(_holding(stdin)),
            stdout=output,
            stderr=subprocess.PIPE,
            pass_fds=[far_end.fileno()],
            start_new_session=True,  # without the terminal, it can neither take Ctrl-C nor answer a question
        )
        relay = threading.Thread(target=_relay, args=[process.stderr, on_error_line], daemon=True)
        try:
            relay.start()
            while not _has_ended(process, _POLL):
                if stop():
                    raise KeyboardInterrupt
        finally:
            lifeline.close()
            _end(process)
        relay.join(reaper.GRACE)
        output.seek(0)
        return Exit(process.returncode if process.returncode >= 0 else 128 - process.returncode, output.read())


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


def _holding(content: bytes) -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115
    file.write(content)
    file.seek(0)
    return file


def _relay(stream: IO[bytes], on_line: Callable[[str], None]) -> None:
    with stream:
        while line := stream.readline(_LONGEST_LINE):
            on_line(line.decode(errors="replace").rstrip("\r\n"))


def _has_ended(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def _end(process: subprocess.Popen[bytes]) -> None:
    """The reaper does this politely. A second Ctrl-C, or a reaper that is gone, leaves the whole group to be killed."""
    try:
        _has_ended(process, 3 * reaper.GRACE)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
