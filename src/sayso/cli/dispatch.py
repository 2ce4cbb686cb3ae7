"""Parses the arguments, runs the chosen command, and turns whatever goes wrong into an exit code."""

import argparse
from importlib import import_module
from typing import NoReturn, cast

from sayso.cli import exits, streams
from sayso.cli.commands import COMMANDS, Command
from sayso.cli.failures import explain
from sayso.text.sanitise import visible
from sayso.text.secrets import mask


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # The message repeats arguments, which can be file names that an agent chose.
        super().error(visible(mask(message)))


def dispatch(arguments: list[str]) -> int:
    try:
        streams.escape_what_cannot_be_encoded()
        return _run(arguments)
    except KeyboardInterrupt:
        return exits.INTERRUPTED
    except BrokenPipeError:
        return exits.PIPE_CLOSED
    except Exception as error:
        code, message = explain(error)
        streams.complain(message)
        return code


def _run(arguments: list[str]) -> int:
    for name, module, summary in COMMANDS:
        if arguments[:1] == [name]:
            command = cast(Command, import_module(module))
            parser = _Parser(prog=f"sayso {name}", description=summary, allow_abbrev=False)
            command.add_arguments(parser)
            # The intermixed parser drops `--`, and would then take an agent's options for ours.
            parse = parser.parse_args if name == "run" else parser.parse_intermixed_args
            return command.run(parse(arguments[1:]))
    return _run_without_command(arguments)


def _run_without_command(arguments: list[str]) -> int:
    from importlib.metadata import metadata

    package = metadata("sayso")
    parser = _Parser(prog="sayso", description=package["Summary"], allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"sayso {package['Version']}")
    listing = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, _, summary in COMMANDS:
        listing.add_parser(name, help=summary)
    listing.add_parser("hook", help="answer one event of a host; `sayso install` makes hosts run it")
    parser.parse_args(arguments)
    streams.complain("name a command: " + ", ".join(name for name, _, _ in COMMANDS) + " (see sayso --help)")
    return exits.BAD_INPUT
