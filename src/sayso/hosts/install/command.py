"""The command that a host runs, and how to know it again."""

import json
import shlex
import subprocess
import sys
from pathlib import PurePath

from sayso.errors import SaysoError

# -E and -P keep PYTHONPATH and the project's folder out of the import path. -I would also hide `pip install --user`.
_ISOLATED = "-EP"
# Python ignores this option. It lets `duplicate_hooks` tell a project's hook from the user's.
_PROJECT_TAG = "-Xproject"
DID_NOT_START = "[sayso] Nothing was checked: sayso did not start. Install it again, or remove its hooks."
_QUIET_FALLBACK = " || true"
_LOUD_FALLBACK = f" || echo {shlex.quote(json.dumps({'systemMessage': DID_NOT_START}))}"
_ANY_LOUD_FALLBACK = """echo '{"systemMessage": "[sayso]"""  # another version may word it differently


def hook_words(host: str, *, project: bool = False) -> list[str]:
    """Runs this very sayso, whatever the host's PATH and folder."""
    return [sys.executable, _ISOLATED, *([_PROJECT_TAG] if project else []), "-m", "sayso", "hook", host]


def shell_line(words: list[str], *, tell_failure: bool) -> str:
    """Always exits 0: a host takes exit 2, and Gemini also 127, as an order to block."""
    return shlex.join(words) + (_LOUD_FALLBACK if tell_failure else _QUIET_FALLBACK)


def runs_sayso(line: object, host: str) -> bool:
    """Whether a shell line is sayso's hook, wherever that sayso lives. A line with more in it is its author's own."""
    if not isinstance(line, str):
        return False
    start, separator, fallback = line.rpartition(" || ")
    is_our_fallback = separator + fallback == _QUIET_FALLBACK or fallback.startswith(_ANY_LOUD_FALLBACK)
    try:
        words = shlex.split(start if is_our_fallback else line)
    except ValueError:
        return False
    if words[-2:] != ["hook", host]:
        return False
    match words[:-2]:
        case [program]:
            return PurePath(program).name == "sayso"
        case [_, *options, "-m", "sayso"]:
            return all(option.startswith("-") for option in options)
    return False


def require_startable() -> None:
    trial = subprocess.run([sys.executable, _ISOLATED, "-c", "import sayso.cli, msgspec"], capture_output=True)
    if trial.returncode:
        raise SaysoError(
            f"{sys.executable} finds sayso only through PYTHONPATH or the current folder, which a hook ignores; "
            "install sayso with pip, pipx or uv first"
        )
