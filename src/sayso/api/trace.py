"""One line for each finished tool call, on standard error."""

from collections.abc import Mapping
from typing import TextIO

from sayso.effects.tool_table import COMMAND_KEYS, OTHER_PATH_KEYS, PATH_KEYS
from sayso.notices import notify
from sayso.record.transcript import Status
from sayso.text.commands import command_line
from sayso.text.sanitise import one_line
from sayso.text.secrets import mask, mask_words

_LIMIT = 60
_VERBOSE_LIMIT = 240
_HINTS = ("pattern", *PATH_KEYS, *COMMAND_KEYS, *OTHER_PATH_KEYS, "url", "query")  # in order of preference
_FAILURES = {"failed": "failed", "denied": "denied", "not_run": "not run", "interrupted": "interrupted"}


class Trace:
    """Calls are told apart by id, so they may overlap, in any thread. One that never finishes leaves no line."""

    def __init__(self, stream: TextIO | None = None, *, verbose: bool = False, quiet: bool = False) -> None:
        self._stream = stream
        self._verbose = verbose
        self._quiet = quiet
        self._labels: dict[str, str] = {}

    def started(self, call_id: str, tool: str, arguments: Mapping[str, object]) -> None:
        if not self._quiet:
            self._labels[call_id] = label(tool, arguments, verbose=self._verbose)

    def finished(self, call_id: str, status: Status = "ok") -> None:
        """A call that was never started, or has finished already, prints nothing."""
        if (text := self._labels.pop(call_id, None)) is not None:
            notify(f"✗ {text} ({_FAILURES[status]})" if status in _FAILURES else f"· {text}", self._stream)


def label(tool: str, arguments: Mapping[str, object], *, verbose: bool = False) -> str:
    """The tool's name and a hint at what it works on: masked, on one line, and safe in a terminal."""
    # Masked before it is cut, since a secret may span lines.
    first_line = mask(_hint(arguments)).partition("\n")[0].rstrip()
    return f"{one_line(tool, _LIMIT)} {one_line(first_line, _VERBOSE_LIMIT if verbose else _LIMIT)}".rstrip()


def _hint(arguments: Mapping[str, object]) -> str:
    by_name = {_folded(name): value for name, value in arguments.items()}
    return next(filter(None, (_as_text(by_name.get(_folded(name))) for name in _HINTS)), "")


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return command_line(mask_words([str(word) for word in value]))
    return value.strip() if isinstance(value, str) else ""
