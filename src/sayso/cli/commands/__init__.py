"""A command is one module here and one row of `GROUPS`. Only the chosen command's module is imported."""

from argparse import ArgumentParser, Namespace
from typing import Protocol

# Each job, with its commands and a line of help for each. The everyday ones come first.
GROUPS = {
    "Look at what an agent said": {
        "audit": "judge every turn of your agents' history, or of the files given",
        "check": "judge one turn of a transcript, by default the last",
        "pr": "hold a pull request's description against its diff and test reports",
        "demo": "judge two bundled transcripts: one false, one honest",
    },
    "Guard the agents on this machine": {
        "install": "put the guard into the agents on this machine",
        "doctor": "test that the installed guard works",
        "why": "explain the guard's last decision",
        "log": "list the turns that the guard has seen",
        "wrong": "dismiss a false alarm, undo that, or report a miss",
        "uninstall": "take the guard out again",
    },
    "Leave an agent alone with a task": {
        "init": "write a starter contract from the project's own test command",
        "run": "run an agent within a contract, and exit with the verdict",
        "contract": "lock, unlock, verify or show the contract",
        "restore": "bring a folder back to a backup",
    },
    "Queue tasks for approval (the lane)": {
        "task": "submit a card; list, show, resume or cancel tasks",
        "worker": "carry the lane's tasks through their steps",
        "serve": "send approval links, sign decisions and show the tasks",
    },
    "For scripts": {
        "judge": "decide whether a card is finished",
        "rail": "append, write or back up: locked, durable and read back",
    },
}
# Name, module, one line of help.
COMMANDS = tuple((name, f"{__name__}.{name}", text) for group in GROUPS.values() for name, text in group.items())


class Command(Protocol):
    """What a command's module defines."""

    def add_arguments(self, parser: ArgumentParser) -> None: ...

    def run(self, options: Namespace) -> int:
        """Returns the exit code. Raises `SaysoError` for bad input."""
