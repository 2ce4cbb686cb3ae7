"""What sayso knows of test runners, builders, linters and type checkers: their command lines and their output."""

from sayso.effects.runners.commands.check import Check
from sayso.effects.runners.commands.compiling import builds_on_its_way
from sayso.effects.runners.commands.identify import identify
from sayso.effects.runners.commands.launchers import strip_launchers
from sayso.effects.runners.output.hooks import hook_checks
from sayso.effects.runners.output.tallies import read_tallies
from sayso.effects.runners.output.wrappers import announced_commands, wrapper_failure

__all__ = [
    "Check",
    "announced_commands",
    "builds_on_its_way",
    "hook_checks",
    "identify",
    "read_tallies",
    "strip_launchers",
    "wrapper_failure",
]
