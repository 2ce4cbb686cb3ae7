"""Runs git so that it takes no lock, starts no helper and reaches no network."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sayso.workspace.budget import Budget

if TYPE_CHECKING:
    import subprocess

_KEPT = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES", "GIT_EXEC_PATH")
_PASSIVE = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # stops a partial clone's fetch where git is too old for the line above
}


def git(folder: str, *arguments: str, budget: Budget) -> bytes | None:
    """The output, or None if git failed or is not installed."""
    return git_together(folder, [arguments], {}, budget)[0]


def git_together(
    folder: str, commands: Sequence[Sequence[str]], variables: Mapping[str, str], budget: Budget
) -> list[bytes | None]:
    """Run the commands side by side."""
    # Inside a git hook, GIT_DIR and its kin point at some other repository.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name in _KEPT}
    environment = {**inherited, **_PASSIVE, **variables}
    processes = []
    try:
        for arguments in commands:
            processes.append(_start(folder, arguments, environment))
        return [_output(process, budget) for process in processes]
    except OSError:
        return [None] * len(commands)
    finally:
        for process in processes:
            with process:
                process.kill()


def _start(folder: str, arguments: Sequence[str], environment: Mapping[str, str]) -> "subprocess.Popen[bytes]":
    import subprocess  # slow to import, and many stops run no git

    return subprocess.Popen(
        ["git", "-C", folder, "-c", "core.fsmonitor=", *arguments],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _output(process: "subprocess.Popen[bytes]", budget: Budget) -> bytes | None:
    import subprocess

    try:
        output, _ = process.communicate(timeout=budget.remaining())
    except subprocess.TimeoutExpired:
        raise budget.exceeded() from None
    return output if process.returncode == 0 else None


def fields(output: bytes) -> list[str]:
    """The parts of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]
