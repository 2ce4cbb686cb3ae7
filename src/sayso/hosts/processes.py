"""The processes that started this one."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path


def ancestors(count: int) -> Iterator[list[str]]:
    """The words of each one's command line, from the parent upward. It ends early where they cannot be read."""
    process = os.getppid()
    for _ in range(count):
        try:
            process, words = _from_proc(process) if Path("/proc/self").exists() else _from_ps(process)
        except (OSError, ValueError):
            return
        yield words


def _from_proc(process: int) -> tuple[int, list[str]]:
    _, parent, *_ = Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()
    return int(parent), os.fsdecode(Path(f"/proc/{process}/cmdline").read_bytes()).rstrip("\0").split("\0")


def _from_ps(process: int) -> tuple[int, list[str]]:
    listing = subprocess.run(["ps", "-ww", "-o", "ppid=,args=", "-p", str(process)], capture_output=True)
    parent, *words = os.fsdecode(listing.stdout).split()
    return int(parent), words
