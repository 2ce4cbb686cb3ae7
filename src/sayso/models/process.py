"""Runs a program that answers a question, and leaves none of its process group behind."""

import atexit
import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any, NamedTuple

from sayso.home import ASKING, ASKING_FOLDER
from sayso.models.errors import BadAnswer, ModelError, NoLogin
from sayso.text.decoding import decode_text, parse_json
from sayso.text.patterns import pattern

_LARGEST_OUTPUT = 4 << 20
_POLL = 0.02  # seconds
_LINES_OF_COMPLAINT = 3
_COLOUR = pattern(r"\x1b\[[0-9;]*m")
_running: set[int] = set()
_held_signals: list[int] = []


class Finished(NamedTuple):
    code: int
    output: str
    errors: str

    def events(self) -> list[Any]:
        """The lines of JSON in the output, without the warnings between them. A line may hold a list of events."""
        events = []
        for line in self.output.split("\n"):
            with suppress(ValueError):
                value = parse_json(line)
                events += value if isinstance(value, list) else [value]
        return events

    @property
    def complaint(self) -> str:
        """How the program ended, and its last words without a stack trace's indented lines."""
        ending = f"exited with {self.code}" if self.code >= 0 else f"was killed by signal {-self.code}"
        lines = _COLOUR.sub("", self.errors.strip() or self.output.strip()).splitlines()
        last = [line for line in lines if line[:1].strip()][-_LINES_OF_COMPLAINT:]
        return f"{ending}: {' '.join(last)}" if last else ending


@contextmanager
def empty_folder() -> Iterator[Path]:
    """Where a program runs, so that it loads no file of the project. Its parent is private, and both are removed."""
    with _holding_signals(), TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, ASKING_FOLDER)
        folder.mkdir()
        yield folder


@contextmanager
def _holding_signals() -> Iterator[None]:
    """A signal that would end sayso on the spot ends the program first. Only the main thread can arrange that."""
    stops = (signal.SIGTERM, signal.SIGHUP) if threading.current_thread() is threading.main_thread() else ()
    fatal = [number for number in stops if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda arrived, _: _held_signals.append(arrived))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if fatal and _held_signals:
            _kill_running()
            signal.raise_signal(_held_signals.pop())


def run_program(
    argv: Sequence[str], stdin: str, environment: Mapping[str, str], seconds: float, folder: Path
) -> Finished:
    """Raises `TimeoutError` or `ModelError`. The program may be guarded by sayso, so it is marked as asked."""
    if environment.get(ASKING):
        raise ModelError("sayso was started by a model that it is asking, and asks no other")
    try:
        # Files, since a pipe stays open for as long as any process that the program leaves behind.
        with TemporaryFile() as source, TemporaryFile() as output, TemporaryFile() as errors:
            source.write(stdin.encode())
            source.seek(0)
            process = subprocess.Popen(
                argv,
                cwd=folder,
                env={**environment, ASKING: "1", "PWD": os.fspath(folder)},
                stdin=source,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
            return Finished(_wait(process, seconds, [output, errors]), _text_of(output), _text_of(errors))
    except TimeoutError:
        raise
    except FileNotFoundError:
        raise NoLogin(f"cannot start {argv[0]}: it is not installed, or not on the PATH") from None
    except OSError as error:
        raise ModelError(f"cannot start {argv[0]}: {error.strerror}") from None


def _wait(process: "subprocess.Popen[bytes]", seconds: float, outputs: list[IO[bytes]]) -> int:
    deadline = time.monotonic() + seconds
    _running.add(process.pid)
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL)
            if any(os.fstat(output.fileno()).st_size > _LARGEST_OUTPUT for output in outputs):
                raise BadAnswer(f"the program printed more than {_LARGEST_OUTPUT >> 20} MiB")
            if process.returncode is not None:
                return process.returncode
            if _held_signals or time.monotonic() > deadline:
                raise TimeoutError
    finally:
        _kill_group(process.pid)
        _running.discard(process.pid)
        process.wait()


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return decode_text(file.read(_LARGEST_OUTPUT))


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


@atexit.register
def _kill_running() -> None:
    """Ctrl-C reaches neither another session nor the background thread that waits for it."""
    for leader in list(_running):
        _kill_group(leader)
