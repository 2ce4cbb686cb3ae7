"""The text that names a model, such as `host`, `ollama:qwen3:14b` or `command:llm -m fast`."""

import shlex
from typing import NamedTuple

from sayso.errors import SaysoError
from sayso.text.sanitise import one_line

HOSTS = ("claude-code", "codex", "gemini", "opencode")
APIS = ("openai", "anthropic", "ollama")
_BARE = ("host", "off")
_FORMS = ", ".join(
    ["host", *(f"{host}[:MODEL]" for host in HOSTS), *(f"{api}:MODEL" for api in APIS), "command:COMMAND or off"]
)


class Spec(NamedTuple):
    kind: str
    detail: str = ""  # the model's name, or the command

    def __str__(self) -> str:
        return f"{self.kind}:{self.detail}" if self.detail else self.kind


def parse_spec(text: str) -> Spec:
    """Raises `SaysoError` with what is wrong. Reads nothing and asks nobody."""
    kind, colon, detail = text.partition(":")
    spec = Spec(kind.strip().lower(), detail.strip())
    if problem := _problem(spec, has_colon=bool(colon)):
        raise SaysoError(f"'{one_line(text, 80)}' names no model: {problem}")
    return spec


def _problem(spec: Spec, *, has_colon: bool) -> str | None:
    kind, detail = spec
    if kind == "command":
        return _problem_with_command(detail)
    if kind in _BARE:
        return f"`{kind}` takes nothing after it" if has_colon else None
    if kind not in HOSTS + APIS:
        return f"use {_FORMS}"
    if not detail:
        return f"add the model's name, as in {kind}:MODEL" if has_colon or kind in APIS else None
    if detail.startswith("-") or not detail.isprintable():
        return "a model's name cannot start with a dash or hold a control character"
    return None


def _problem_with_command(command: str) -> str | None:
    try:
        words = shlex.split(command)
    except ValueError as error:
        return f"the command cannot be split into words ({str(error).lower()})"
    if "\0" in command:
        return "the command holds a NUL character"
    if not (words and words[0]):
        return "add the program to run, as in command:PROGRAM"
    if "/" in words[0] and not words[0].startswith(("/", "~")):
        return "the command runs in an empty folder, so its program needs an absolute path"
    return None
