"""The command line. This module imports next to nothing, so that each path pays only for what it uses."""

import sys


def main(arguments: list[str] | None = None) -> int:
    """Runs one command and returns its exit code."""
    words = sys.argv[1:] if arguments is None else arguments
    if words[:1] == ["hook"]:
        from sayso.cli.hook import run_hook

        run_hook(words[1:])
    from sayso.cli.dispatch import dispatch

    return dispatch(words)
