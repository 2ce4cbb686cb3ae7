"""What a stop's two hooks leave for each other: the go-ahead for the background, and notices for the person."""

import os
import time
from contextlib import suppress

from sayso import home
from sayso.guard.events import Origin, conversation_of

LONGEST_WAIT = 25  # seconds; the stop hook gives up sooner

_HANDOVERS, _NOTICES = "handovers", "late-notices"
_POLL = 0.05
_NOTICE_LIFE = 7 * 86_400


def hand_over(name: str, decision: int | None) -> None:
    """Names the saved decision that still lacks its second opinion. None lets the background hook end."""
    home.forget_old(_HANDOVERS, 10 * LONGEST_WAIT)
    path = os.path.join(home.folder(_HANDOVERS), name)
    with suppress(FileNotFoundError):
        os.unlink(path)
    os.symlink(str(decision or 0), path)  # a link appears with its content in one step


def take_over(name: str) -> int | None:
    """Waits for `hand_over`. Of two background hooks, only one gets the decision."""
    path, deadline = os.path.join(home.home(), _HANDOVERS, name), time.monotonic() + LONGEST_WAIT
    while time.monotonic() < deadline:
        with suppress(FileNotFoundError):
            decision = int(os.readlink(path))
            os.unlink(path)
            return decision or None
        time.sleep(_POLL)
    return None


def leave_notice(origin: Origin, text: str, *, for_any_session: bool = False) -> None:
    """A host shows nothing that a background hook prints, so the next hook in the foreground has to."""
    home.forget_old(_NOTICES, _NOTICE_LIFE)
    path = os.path.join(home.folder(_NOTICES), origin.host if for_any_session else conversation_of(origin))
    with open(path, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(f"{text}\n")


def take_notices(origin: Origin) -> str:
    texts = []
    for name in () if origin.agent or origin.parent else (conversation_of(origin), origin.host):
        path = os.path.join(home.home(), _NOTICES, name)
        with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            os.unlink(path)
            texts.append(file.read())
    return "".join(texts).strip()
