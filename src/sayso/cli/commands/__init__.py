"""A command is one module here and one row of `COMMANDS`. Only the chosen command's module is imported."""

from argparse import ArgumentParser, Namespace
from typing import Protocol

# Name, module, one line of help.
COMMANDS = (
    ("check", "sayso.cli.commands.check", "judge the last turn of each transcript"),
    ("audit", "sayso.cli.commands.audit", "judge every turn of many transcripts, or of your agents' history"),
    ("log", "sayso.cli.commands.log", "list the turns that the guard has seen"),
    ("why", "sayso.cli.commands.why", "explain the guard's last decision"),
    ("wrong", "sayso.cli.commands.wrong", "dismiss the last finding and save a reproduction for a bug report"),
    ("run", "sayso.cli.commands.run", "run an agent within a contract, and exit with the verdict"),
    ("judge", "sayso.cli.commands.judge", "decide whether a card is finished"),
    ("serve", "sayso.cli.commands.serve", "send approval links, sign the decisions, and show the tasks"),
    ("task", "sayso.cli.commands.task", "submit a card to the lane; list, show, resume or cancel its tasks"),
    ("worker", "sayso.cli.commands.worker", "carry the lane's tasks through their steps"),
    ("restore", "sayso.cli.commands.restore", "bring a folder back to a backup"),
    ("rail", "sayso.cli.commands.rail", "append, write or back up: locked, durable and read back"),
    ("init", "sayso.cli.commands.init", "write a starter contract from the project's own test command"),
    ("contract", "sayso.cli.commands.contract", "lock, unlock, verify or show the contract"),
    ("install", "sayso.cli.commands.install", "put the guard into the agents on this machine"),
    ("uninstall", "sayso.cli.commands.uninstall", "take the guard out again"),
    ("doctor", "sayso.cli.commands.doctor", "test the installed hooks on a false report and an honest one"),
    ("demo", "sayso.cli.commands.demo", "judge two bundled transcripts: a false report and an honest one"),
)


class Command(Protocol):
    """What a command's module defines."""

    def add_arguments(self, parser: ArgumentParser) -> None: ...

    def run(self, options: Namespace) -> int:
        """Returns the exit code. Raises `SaysoError` for bad input."""
