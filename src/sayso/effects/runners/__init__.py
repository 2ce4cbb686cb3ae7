"""What sayso knows of test runners, builders, linters and type checkers: their command lines and their output."""

from sayso.effects.runners.commands.check import Check
from sayso.effects.runners.commands.compiling import builds_on_its_way
from sayso.effects.runners.commands.identify import identify
from sayso.effects.runners.commands.launchers import strip_launchers
from sayso.effects.runners.output.hooks import hook_checks
from sayso.effects.runners.output.jvm import passed_on_retry
from sayso.effects.runners.output.lines import plain_text
from sayso.effects.runners.output.tallies import read_tallies
from sayso.effects.runners.output.wrappers import announced_commands, never_began, started_scripts, wrapper_failure

__all__ = [
    "Check",
    "announced_commands",
    "builds_on_its_way",
    "hook_checks",
    "identify",
    "never_began",
    "passed_on_retry",
    "plain_text",
    "read_tallies",
    "started_scripts",
    "strip_launchers",
    "wrapper_failure",
]
