"""Runs a command, and ends all that it started: when it exits, or when the other end of a pipe closes.

The pipe also closes if its holder is killed. This is a process of its own because only a process can adopt orphans,
and a daemon's parent is gone by design. It imports the standard library only.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

GRACE = 3.0  # seconds between SIGTERM and SIGKILL

_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER
_CANNOT_RUN = 127  # as a shell reports it
_PAUSE = 0.02  # seconds


def wrap(lifeline: int, command: list[str]) -> list[str]:
    """`lifeline` is the reading end of the pipe. The caller must make the process a group's leader."""
    return [sys.executable, "-IS", __file__, str(lifeline), *command]


def _main(lifeline: int, command: list[str]) -> int:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    over, codes = threading.Event(), []
    signal.signal(signal.SIGTERM, lambda *_: None)  # for a signal to the whole group
    try:
        child = subprocess.Popen(command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return _CANNOT_RUN

    def reap() -> None:
        with suppress(ChildProcessError):
            while True:
                process, status = os.wait()
                if process == child.pid:
                    codes.append(os.waitstatus_to_exitcode(status))
                    over.set()

    def watch() -> None:
        os.read(lifeline, 1)
        over.set()

    reaper = threading.Thread(target=reap, daemon=True)
    reaper.start()
    threading.Thread(target=watch, daemon=True).start()
    over.wait()
    _end_descendants(reaper)
    code = codes[0] if codes else -signal.SIGKILL
    return code if code >= 0 else 128 - code


def _end_descendants(reaper: threading.Thread) -> None:
    """The reaper ends once no child is left."""
    if sys.platform != "linux":
        os.killpg(0, signal.SIGTERM)  # the group is all that can be found, and the caller kills what remains of it
    _signal_descendants(signal.SIGTERM)
    reaper.join(GRACE)
    deadline = time.monotonic() + GRACE
    while reaper.is_alive() and time.monotonic() < deadline:
        _signal_descendants(signal.SIGKILL)
        reaper.join(_PAUSE)


def _signal_descendants(number: int) -> None:
    children: dict[int, list[int]] = {}
    for status in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):  # it has just ended
            parent = (status / "stat").read_bytes().rpartition(b")")[2].split()[1]
            children.setdefault(int(parent), []).append(int(status.name))
    waiting = children.pop(os.getpid(), [])
    while waiting:
        process = waiting.pop()
        waiting += children.pop(process, [])
        with suppress(OSError):
            os.kill(process, number)


if __name__ == "__main__":
    os._exit(_main(int(sys.argv[1]), sys.argv[2:]))
