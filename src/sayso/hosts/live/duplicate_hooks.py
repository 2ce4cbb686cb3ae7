"""A host that has sayso twice, say as a plugin and in its settings, sends each event to both. Only one may act.

Tool hooks import this: standard library only.
"""

import os
import sys
from contextlib import suppress

from sayso import home
from sayso.text.fingerprints import fingerprint

_FOLDER = "twins"
_MEMORY = 600  # seconds; duplicates get an event at the same moment


def is_taken(payload: object) -> bool:
    """Whether a hook with another command came first for this payload.

    The same command is no duplicate: an agent that repeats its answer makes the host repeat the payload.
    """
    if os.environ.get("SAYSO_MODE") == "off":
        return False  # neither will act, and nothing may be written
    command = fingerprint(sys.orig_argv)
    try:
        ticket = os.path.join(home.folder(_FOLDER), fingerprint(payload))
        with suppress(FileExistsError):
            os.symlink(command, ticket)  # a link appears with its content in one step
        return os.readlink(ticket) != command
    except OSError:
        return False  # two checks are better than none


def forget_old_tickets() -> None:
    home.forget_old(_FOLDER, _MEMORY)
