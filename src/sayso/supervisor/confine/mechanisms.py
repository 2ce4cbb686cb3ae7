"""Finds out by trial what can confine a process here. A program that is installed may still be forbidden to work."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from sayso.supervisor.confine import bubblewrap, landlocked
from sayso.supervisor.confine.limits import Limits
from sayso.text.sanitise import one_line

Mechanism = Literal["bubblewrap", "landlock"]

_PATIENCE = 20  # seconds
_CAUSE_LIMIT = 160


class Confinement(Struct, frozen=True):
    mechanism: Mechanism | None = None
    obstacle: str = ""  # why there is none

    def wrap(self, limits: Limits, command: Sequence[str]) -> list[str]:
        """The command line that runs `command` within the limits."""
        if self.mechanism == "bubblewrap":
            return bubblewrap.wrap(limits, command)
        if self.mechanism == "landlock":
            return landlocked.wrap(limits.writable, list(command))
        return list(command)

    def for_sandboxed_program(self) -> "Confinement":
        """Itself, or none where a program inside could not start a bubblewrap of its own."""
        if self.mechanism is None or not _try(self, nested=True):
            return self
        return Confinement(obstacle=f"the agent's own sandbox would not start inside {self.mechanism}")


def find_confinement(candidates: Sequence[Mechanism] = ("bubblewrap", "landlock")) -> Confinement:
    """The first of the candidates that allows one write and stops another."""
    if sys.platform != "linux":
        return Confinement(obstacle="bubblewrap and Landlock need Linux")
    obstacles = []
    for mechanism in candidates:
        if not (obstacle := _try(Confinement(mechanism))):
            return Confinement(mechanism)
        obstacles.append(f"{mechanism}: {one_line(obstacle, _CAUSE_LIMIT)}")
    return Confinement(obstacle="; ".join(obstacles))


def _try(confinement: Confinement, *, nested: bool = False) -> str:
    """What went wrong, or nothing."""
    with tempfile.TemporaryDirectory(prefix="sayso-probe-") as folder:
        allowed, forbidden = Path(folder, "open", "file"), Path(folder, "file")
        allowed.parent.mkdir()
        writes = ["/bin/sh", "-c", 'echo > "$1"; echo > "$2"', "sh", str(allowed), str(forbidden)]
        command = confinement.wrap(
            Limits(writable=(str(allowed.parent),)), bubblewrap.nested(writes) if nested else writes
        )
        try:
            trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE)
        except FileNotFoundError:
            return "it is not installed"
        except (OSError, subprocess.TimeoutExpired):
            return "it did not start"
        if forbidden.exists():
            return "it let a forbidden write through"
        if allowed.exists():
            return ""
        return trial.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it ran nothing"
