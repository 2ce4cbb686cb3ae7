"""`sayso init`: writes a starter contract."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from sayso.cli import exits, streams
from sayso.contract.starter import find_test_command, starter_contract
from sayso.contract.types import DEFAULT_FILE
from sayso.errors import SaysoError
from sayso.text.sanitise import visible


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--contract", default=DEFAULT_FILE, metavar="FILE", help=f"where to write ({DEFAULT_FILE})")


def run(options: Namespace) -> int:
    command = find_test_command(Path())
    try:
        with Path(options.contract).open("x", encoding="utf-8") as file:
            file.write(starter_contract(command))
    except FileExistsError:
        raise SaysoError(f"{options.contract} exists already, and was left as it is") from None
    except OSError as error:
        raise SaysoError(f"cannot write {options.contract}: {error.strerror}") from None
    found = f"which runs `{command}`" if command else "but found no test command to put in it"
    streams.say(visible(f"Wrote {options.contract}, {found}."))
    streams.say("Fit it to the task. Then use `sayso run -- AGENT_COMMAND`, or `sayso contract lock` with the hooks.")
    return exits.OK
