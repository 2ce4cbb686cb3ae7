"""A host that has sayso twice, say in its own settings and in Claude Code's, sends each event to both. One may act.

Tool hooks import this: standard library only.
"""

import os
import sys
from contextlib import suppress

from sayso import home
from sayso.guard.events import Event
from sayso.hosts import PROJECT_TAG
from sayso.hosts.protocol import Payload
from sayso.text.fingerprints import fingerprint

_FOLDER = "twins"
_OCCASION = ("prompt_id", "turn_id", "generation_id", "timestamp")  # fields that tell equal events apart
_MEMORY = 600  # seconds; duplicates get an event at the same moment


def is_taken(event: Event, payload: Payload) -> bool:
    """Whether a hook with another command came first for this event.

    The same command is no duplicate: an agent that repeats its answer makes the host repeat the event. Events are
    compared rather than payloads, since a host may word one event differently for another host's hooks.
    """
    if os.environ.get("SAYSO_MODE") == "off":
        return False  # neither will act, and nothing may be written
    command = fingerprint(sys.orig_argv, os.environ.get(PROJECT_TAG))
    try:
        ticket = os.path.join(home.folder(_FOLDER), fingerprint(repr(event), *map(payload.get, _OCCASION)))
        with suppress(FileExistsError):
            os.symlink(command, ticket)  # a link appears with its content in one step
        return os.readlink(ticket) != command
    except OSError:
        return False  # two checks are better than none


def forget_old_tickets() -> None:
    home.forget_old(_FOLDER, _MEMORY)
