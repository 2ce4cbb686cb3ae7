"""Tells the input's faults from sayso's own, and keeps the traceback of a bug."""

import os
import tempfile
import time
import traceback

from sayso import home
from sayso.cli import exits
from sayso.errors import OUT_OF_MEMORY, SaysoError
from sayso.text.sanitise import one_line, visible
from sayso.text.secrets import mask

_SUMMARY_LIMIT = 160


def explain(error: Exception) -> tuple[int, str]:
    """The exit code and the one line that a failure deserves. The traceback of a bug is saved."""
    if isinstance(error, SaysoError):
        return exits.BAD_INPUT, str(error)
    if isinstance(error, MemoryError):
        return exits.BAD_INPUT, OUT_OF_MEMORY
    summary = one_line(f"{type(error).__name__}: {error}", _SUMMARY_LIMIT)
    try:
        place = f"the traceback is in {_save_traceback(error)}"
    except OSError as refusal:
        place = f"the traceback could not be saved in {home.home()}: {refusal.strerror}"
    return exits.BUG, f"a bug in sayso ({summary}); {place}"


def _save_traceback(error: Exception) -> str:
    moment = time.strftime("%Y%m%d-%H%M%S-")
    descriptor, path = tempfile.mkstemp(prefix=moment, suffix=".txt", dir=home.folder("crashes"))
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(visible(mask("".join(traceback.format_exception(error)))))
    return path
