"""One line for each finished tool call, on standard error."""

import shlex
from collections.abc import Mapping
from typing import TextIO

from sayso.notices import notify
from sayso.record.transcript import Status
from sayso.text.sanitise import one_line
from sayso.text.secrets import mask

_LIMIT = 60
_VERBOSE_LIMIT = 240
# In order of preference, in lower case and without underscores. Each host spells them its own way.
_HINTS = ("pattern", "filepath", "absolutepath", "notebookpath", "path", "dirpath", "command", "cmd", "url", "query")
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
    by_name = {name.replace("_", "").lower(): value for name, value in arguments.items()}
    return next(filter(None, (_as_text(by_name.get(name)) for name in _HINTS)), "")


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return shlex.join(map(str, value))
    return value.strip() if isinstance(value, str) else ""
