"""Which checks one simple command runs."""

import re
from collections.abc import Sequence

from sayso.effects.runners.commands.check import Check
from sayso.effects.runners.commands.launchers import PYTHON, strip_launchers
from sayso.effects.runners.commands.lifecycles import lifecycle_checks
from sayso.effects.runners.commands.quoted import quoted_commands
from sayso.effects.runners.commands.r import r_checks
from sayso.effects.runners.commands.tools import tool_checks
from sayso.effects.runners.commands.wrappers import script_checks, wrapper_checks
from sayso.text.patterns import pattern

# For each interpreter, the options with which it runs inline code or only checks a script's syntax.
_SHELL = pattern(r"-[a-z]*[cn][a-z]*$|-Command$")
_LANGUAGE = pattern(r"-[ceprl]?$|--(?:eval|print|check)$")
_INTERPRETERS = {
    **dict.fromkeys(("bash", "sh", "zsh", "pwsh", "powershell"), _SHELL),
    **dict.fromkeys(("python", "node", "tsx", "ts-node", "ruby", "php", "perl"), _LANGUAGE),
}


def identify(argv: Sequence[str]) -> tuple[Check, ...]:
    """The checks of a command, given unquoted and without redirects. The one that it is run for comes first."""
    if not (words := strip_launchers(argv)):
        return ()
    program, rest = words[0], words[1:]
    for recognise in (tool_checks, lifecycle_checks, wrapper_checks):
        if (checks := recognise(program, rest)) is not None:
            return checks
    if program in ("R", "Rscript", "rscript"):
        return r_checks(rest)
    if commands := quoted_commands(program, rest):
        found = [identify(command) for command in commands]
        # A command that counts as a check counts as nothing else, which would hide its other parts.
        return tuple(check for checks in found for check in checks) if all(found) else ()
    if no_script := _INTERPRETERS.get("python" if PYTHON.match(program) else program):
        return _interpreted(rest, no_script)
    if program == "build" and "-m" in argv:
        return (Check(kind="build", runner="python -m build"),)
    if path := _script_path(program, argv):
        return _script(path, rest)
    return ()


def _script_path(program: str, argv: Sequence[str]) -> str:
    """A script is named by a path, which tells `bin/test` from the shell's `test`."""
    if "/" in program or "\\" in program or program.endswith((".py", ".sh")):
        return program
    return next((word for word in argv if word.removeprefix("./") == f"bin/{program}"), "")


def _interpreted(words: Sequence[str], no_script: re.Pattern[str]) -> tuple[Check, ...]:
    for index, word in enumerate(words):
        if no_script.match(word):
            break
        if not word.startswith("-") and ("." in word or "/" in word or word == "artisan"):
            return _script(word, words[index + 1 :])
    return ()


def _script(path: str, words: Sequence[str]) -> tuple[Check, ...]:
    """A script may be a known tool after all: `manage.py test`, `node_modules/vitest/vitest.mjs`."""
    name = path.rpartition("/")[2].removesuffix(".phar")
    if "node_modules/" in path:
        name = name.partition(".")[0]
    for recognise in (tool_checks, lifecycle_checks):
        if (checks := recognise(name, words)) is not None:
            return checks
    return script_checks(path, words)
