"""Runs a check's process in a group of its own, and leaves none of that group behind."""

import os
import signal
import subprocess
import tempfile
from contextlib import suppress

from sayso.contract.checks.check_context import CannotMeasure, CheckContext, out_of_time

_LARGEST_OUTPUT = 32 << 20
# Python trusts bytecode while a source keeps its size and its second, so a quick edit could be judged by the old code.
_SETTINGS = {"PYTHONDONTWRITEBYTECODE": "1", "GIT_OPTIONAL_LOCKS": "0"}


def run_process(argv: list[str], context: CheckContext, seconds: float) -> tuple[int, bytes, bool]:
    """The exit code, the end of both output streams together, and whether that is all of them."""
    environment = {**(os.environ if context.environment is None else context.environment), **_SETTINGS}
    command = context.wrap(argv) if context.wrap else argv
    # A file, since a pipe stays open for as long as any process that the check leaves behind.
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command,
                cwd=context.root,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            raise CannotMeasure(f"cannot start {command[0]}: {error.strerror}") from None
        code = _wait(process, seconds)
        skipped = output.seek(max(output.seek(0, os.SEEK_END) - _LARGEST_OUTPUT, 0))
        printed = output.read(_LARGEST_OUTPUT)
    if code is None:
        raise out_of_time(seconds, printed.decode(errors="replace"))
    return code, printed, not skipped


def _wait(process: "subprocess.Popen[bytes]", seconds: float) -> int | None:
    try:
        return process.wait(seconds)
    except subprocess.TimeoutExpired:
        return None
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
