"""The command that a host runs, and how to know it again."""

import json
import shlex
import subprocess
import sys
from pathlib import Path, PurePath
from typing import Any

from sayso.errors import SaysoError
from sayso.hosts import BACKGROUND_OPTION, PATIENT_OPTION, PROJECT_TAG
from sayso.hosts.install.files import SettingsFile

# -E and -P keep PYTHONPATH and the project's folder out of the import path. -I would also hide `pip install --user`.
_ISOLATED = "-EP"
DID_NOT_START = "[sayso] Nothing was checked: sayso did not start. Install it again, or remove its hooks."
_QUIET_FALLBACK = " || true"
# The same for every user, since a project's hooks name it. It stands in where a host's PATH has no sayso.
_LAUNCHER = "~/.local/state/sayso/launcher"
# Gemini and Qwen Code replace each $NAME in their settings, so this has none.
_FIND_SAYSO = (
    f'export {PROJECT_TAG}=1; command -v sayso >/dev/null && exec sayso "$@"; '
    f'test -x {_LAUNCHER} && exec {_LAUNCHER} "$@"; echo {{}}'
)


def hook_words(host: str, *, project: bool = False) -> list[str]:
    """The user's hook runs this very sayso, whatever the host's PATH and folder.

    A project's is safe to commit: it runs each person's own sayso, and does nothing for one who has none.
    """
    start = ["sh", "-c", _FIND_SAYSO, "sh"] if project else _this_sayso()
    return [*start, "hook", host]


def shell_line(words: list[str], *, on_failure: dict[str, Any] | None = None) -> str:
    """Always exits 0: a host takes exit 2, and Gemini also 127, as an order to block.

    `on_failure` is the reply to give if sayso does not start.
    """
    return shlex.join(words) + (f" || echo {shlex.quote(json.dumps(on_failure))}" if on_failure else _QUIET_FALLBACK)


def runs_sayso(line: object, host: str) -> bool:
    """Whether a shell line is sayso's hook, wherever that sayso lives. A line with more in it is its author's own."""
    words = _words(line) if isinstance(line, str) else []
    if words[-1:] in ([PATIENT_OPTION], [BACKGROUND_OPTION]):
        words.pop()
    if words[-2:] != ["hook", host]:
        return False
    match words[:-2]:
        case [program]:
            return PurePath(program).name == "sayso"
        case ["sh", "-c", script, "sh"]:
            return script.startswith(f"export {PROJECT_TAG}=")
        case [_, *options, "-m", "sayso"]:
            return all(option.startswith("-") for option in options)
    return False


def is_own_line(line: str, host: str, on_failure: dict[str, Any]) -> bool:
    """Whether a project's line is one that this sayso writes, or wrote when such lines still named its Python."""
    known = (hook_words(host, project=True), [sys.executable, _ISOLATED, "-Xproject", "-m", "sayso", "hook", host])
    return any(line in (shlex.join(words), shell_line(words, on_failure=on_failure)) for words in known)


def write_launcher() -> None:
    """Lets a project's hooks find this sayso."""
    launcher = SettingsFile(Path(_LAUNCHER).expanduser())
    script = f'#!/bin/sh\nexec {shlex.join(_this_sayso())} "$@"\n'
    try:
        launcher.target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if launcher.text != script:
            launcher.write(script)
        launcher.target.chmod(0o700)
    except OSError as error:
        raise launcher.refusal(f"cannot write it: {error.strerror}") from error


def _this_sayso() -> list[str]:
    return [sys.executable, _ISOLATED, "-m", "sayso"]


def _words(line: str) -> list[str]:
    """Without the fallback that sayso puts at the end, which another version may word differently."""
    start, separator, fallback = line.rpartition(" || ")
    is_ours = separator + fallback == _QUIET_FALLBACK or (fallback.startswith("echo '{") and '"[sayso]' in fallback)
    try:
        return shlex.split(start if is_ours else line)
    except ValueError:
        return []


def require_startable() -> None:
    trial = subprocess.run([sys.executable, _ISOLATED, "-c", "import sayso.cli, msgspec"], capture_output=True)
    if trial.returncode:
        raise SaysoError(
            f"{sys.executable} finds sayso only through PYTHONPATH or the current folder, which a hook ignores; "
            "install sayso with pip, pipx or uv first"
        )
