"""Limits as Landlock rules. Run as a program, this file gives up its right to write, then becomes the command."""

import json
import os
import signal
import sys
from pathlib import Path

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm")
_OLDEST_VERSION = 3  # before Linux 6.2, any file could still be truncated
_CANNOT_RUN = 127  # as a shell reports it


def wrap(writable: tuple[str, ...], command: list[str]) -> list[str]:
    return [sys.executable, "-EP", __file__, json.dumps(writable), *command]


def _restrict(writable: list[str]) -> None:
    from landlock import FSAccess, Ruleset, landlock_abi_version  # type: ignore[import-untyped]  # Linux only

    if landlock_abi_version() < _OLDEST_VERSION:
        raise OSError("it needs Linux 6.2 or newer")
    writes = FSAccess.all() & ~(FSAccess.EXECUTE | FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.IOCTL_DEV)
    rules = Ruleset(writes)
    for path in map(Path, (*writable, *_DEVICES)):
        if path.exists():
            rules.allow(path, rules=writes if path.is_dir() else FSAccess.WRITE_FILE | FSAccess.TRUNCATE)
    rules.apply()


def _main(writable: str, *command: str) -> None:
    _restrict(json.loads(writable))
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and the command would inherit that
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(_CANNOT_RUN)


if __name__ == "__main__":
    _main(*sys.argv[1:])
