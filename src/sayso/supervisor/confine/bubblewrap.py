"""Limits as bubblewrap's mounts."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from sayso.supervisor.confine.limits import Limits

_MOST_READ_ONLY = 500  # each mount rereads the mount table, and bubblewrap takes 9,000 arguments at most
_BASE = (
    *("--ro-bind", "/", "/"),
    *("--dev", "/dev"),
    *("--proc", "/proc"),
    *("--cap-drop", "ALL"),  # root could mount its way out
    "--unshare-pid",  # or /proc/PID/root of any outside process would lead past the mounts
    "--die-with-parent",
)
# Root needs this one to start a sandbox of its own, as Codex does. The kernel locks our mounts in there.
_FOR_ROOT = ("--cap-add", "CAP_SETFCAP")


def wrap(limits: Limits, command: Sequence[str]) -> list[str]:
    # A later mount covers an earlier one, so folders come before what lies in them.
    mounts = sorted(_mounts(limits), key=lambda mount: len(Path(mount[-1]).parts))
    options = [*_BASE, *(_FOR_ROOT if os.getuid() == 0 else ()), *(word for mount in mounts for word in mount)]
    return [_program(), *options, "--", *command]


def nested(command: Sequence[str]) -> list[str]:
    """The least that an agent's own sandbox needs: a user namespace, and mounts in it."""
    return [_program(), "--unshare-user", "--dev-bind", "/", "/", "--", *command]


def _program() -> str:
    return shutil.which("bwrap") or "bwrap"


def _mounts(limits: Limits) -> Iterator[tuple[str, ...]]:
    for path in _present(limits.writable):
        yield "--bind", path, path
    for path in _present(limits.read_only)[:_MOST_READ_ONLY]:
        yield "--ro-bind", path, path
    for path in _present(limits.hidden):
        yield ("--tmpfs", path) if Path(path).is_dir() else ("--ro-bind", os.devnull, path)


def _present(paths: Sequence[str]) -> list[str]:
    """A mount cannot be put on a link, so it goes on what the link leads to."""
    return list(dict.fromkeys(os.path.realpath(path) for path in paths if os.path.exists(path)))  # noqa: PTH110
