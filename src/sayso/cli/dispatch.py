"""Parses the arguments, runs the chosen command, and turns whatever goes wrong into an exit code."""

import argparse
import textwrap
from importlib import import_module
from typing import NoReturn, cast

from sayso.cli import exits, streams
from sayso.cli.commands import COMMANDS, GROUPS, Command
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
    parser = _Parser(
        prog="sayso",
        usage="sayso [-h] [--version] COMMAND ...",
        description=f"{textwrap.fill(package['Summary'], 79)}\n\n{_listing()}",
        epilog="Start with `sayso audit`. `sayso COMMAND --help` explains a command.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"sayso {package['Version']}")
    names = [name for name, _, _ in COMMANDS]
    if arguments and not arguments[0].startswith("-"):
        from difflib import get_close_matches

        nearest = "".join(f"; did you mean {name}?" for name in get_close_matches(arguments[0], names, n=1))
        parser.error(f"there is no command {arguments[0]!r}{nearest} (see sayso --help)")
    parser.parse_args(arguments)
    streams.complain(f"name a command: {', '.join(names)} (see sayso --help)")
    return exits.BAD_INPUT


def _listing() -> str:
    """`hook` is listed, though the entry point runs it without coming here."""
    groups = GROUPS | {"Run by the agents themselves": {"hook": "answer one event; `sayso install` sets this up"}}
    return "\n\n".join(
        "\n".join([f"{job}:", *(f"    {name:<11}{text}" for name, text in commands.items())])
        for job, commands in groups.items()
    )
