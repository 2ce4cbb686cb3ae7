"""sayso's plugin for OpenCode: a file of its own, with the command written into it."""

import json
import re
from importlib.resources import files

_PLACEHOLDER = "__SAYSO_COMMAND__"
_COMMAND = re.compile(r'^const \w+ = (\[".*"hook", "opencode"\])$', re.MULTILINE)


def source(words: list[str]) -> str:
    template = files("sayso.hosts").joinpath("opencode_plugin.js").read_text(encoding="utf-8")
    return template.replace(_PLACEHOLDER, json.dumps(words))


def words_in(text: str) -> list[str]:
    """The command of an installed plugin. Raises `ValueError` for a file that sayso did not write."""
    match = _COMMAND.search(text.replace("\r\n", "\n"))
    if match is None:
        raise ValueError("sayso did not write it; move it away first")
    return [str(word) for word in json.loads(match[1])]
