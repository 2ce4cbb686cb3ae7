"""Finds the saved lock of a workspace, and whose it is. Tool hooks import this: standard library only.

Nothing here reads a workspace, so a contract that nobody locked has no effect on a hook.
"""

import json
import os
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from sayso import home
from sayso.errors import SaysoError
from sayso.text.fingerprints import fingerprint

if TYPE_CHECKING:
    from sayso.contract.scope import Scope

LOCK_VERSION = 2
READABLE_VERSIONS = (1, 2)  # all that 2 added has a default
SCOPE_FILE = "scope.json"  # written last, so a folder without it holds no lock


class BadLock(SaysoError):
    def __init__(self, folder: str, cause: object) -> None:
        super().__init__(f"cannot use the lock in {folder}: {cause}; `sayso contract lock` makes a new one")


class Ticket(NamedTuple):
    folder: str

    def scope(self) -> "Scope":
        from sayso.contract.scope import Scope  # most tool calls meet no ticket

        try:
            with open(os.path.join(self.folder, SCOPE_FILE), "rb") as file:
                saved = json.load(file)
            if saved["version"] not in READABLE_VERSIONS:
                raise BadLock(self.folder, "another version of sayso made it")
            return Scope(*saved["scope"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise BadLock(self.folder, error) from None

    def owner(self) -> str:
        """The conversation that it belongs to, if any does yet."""
        return self._read("owner")

    def claim(self, conversation: str) -> bool:
        """Whether it is now this conversation's. Of several that ask at once, one gets it."""
        self.once("owner", conversation)
        return self.owner() == conversation

    def is_met(self) -> bool:
        return bool(self._read("met"))

    def close(self) -> None:
        self.once("met")

    def once(self, name: str, value: str = "yes") -> bool:
        """True only the first time that it is asked about a name."""
        try:
            os.symlink(value, os.path.join(self.folder, name))  # a link appears with its content in one step
        except FileExistsError:
            return False
        return True

    def _read(self, name: str) -> str:
        try:
            return os.readlink(os.path.join(self.folder, name))
        except FileNotFoundError:
            return ""


def ticket_folder(root: str) -> str:
    return os.path.join(home.home(), "locks", fingerprint(root))


def find_ticket(directory: str) -> Ticket | None:
    """The ticket of the nearest locked workspace that holds the directory."""
    try:
        place = os.path.realpath(directory)
    except ValueError:
        return None
    while not os.path.exists(os.path.join(ticket_folder(place), SCOPE_FILE)):
        if place == os.path.dirname(place):
            return None
        place = os.path.dirname(place)
    return Ticket(ticket_folder(place))


def note_withdrawal(conversation: str) -> None:
    with open(os.path.join(home.folder("locks", "withdrawn"), conversation), "wb"):
        pass


def take_withdrawal(conversation: str) -> bool:
    """Whether the conversation's open ticket was unlocked or replaced since this was last asked."""
    with suppress(OSError):
        os.unlink(os.path.join(home.home(), "locks", "withdrawn", conversation))
        return True
    return False
