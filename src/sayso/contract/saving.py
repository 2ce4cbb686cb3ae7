"""Keeps a lock under sayso's home, for hooks and for `sayso contract`."""

import json
import os
import shutil
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from sayso import home
from sayso.contract.locking import Lock
from sayso.contract.tickets import (
    LOCK_VERSION,
    READABLE_VERSIONS,
    SCOPE_FILE,
    BadLock,
    Ticket,
    note_withdrawal,
    ticket_folder,
)
from sayso.errors import SaysoError
from sayso.workspace import Skipped, discard_snapshot, load_snapshot

_LOCK_FILE = "lock.json"


def save_lock(lock: Lock) -> Ticket:
    """Opens a new ticket, in place of any that the workspace had."""
    ticket = Ticket(ticket_folder(lock.scope.root))
    if lock.scope.inside(os.path.realpath(ticket.folder)) is not None:
        raise SaysoError(f"the lock must be kept outside the workspace, and {home.home()} is in it; set SAYSO_HOME")
    remove_lock(ticket)
    try:
        home.folder("locks", os.path.basename(ticket.folder))
    except OSError as error:
        raise SaysoError(f"cannot save the lock in {ticket.folder}: {error.strerror}") from None
    _write_lock(ticket, lock)
    _write(ticket, SCOPE_FILE, scope=lock.scope)
    return ticket


def load_lock(ticket: Ticket) -> Lock:
    try:
        saved = _read(ticket)
        if saved["version"] not in READABLE_VERSIONS:
            raise BadLock(ticket.folder, "another version of sayso made it")
        lock = msgspec.convert(saved["lock"], Lock)
        snapshot = load_snapshot(saved["snapshot"]) if saved["snapshot"] else None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BadLock(ticket.folder, error) from None
    if isinstance(snapshot, Skipped):
        raise BadLock(ticket.folder, f"it has no snapshot, because {snapshot.reason}")
    return replace(lock, snapshot=snapshot)


def save_leftovers(ticket: Ticket, lock: Lock) -> None:
    """Keeps what checks and rails have written, unless the lock was dropped while they ran."""
    try:
        is_current = _read(ticket)["lock"]["locked_at"] == lock.locked_at
    except FileNotFoundError:
        return
    if is_current and lock.leftovers:
        _write_lock(ticket, lock)


def remove_lock(ticket: Ticket) -> None:
    """Works on a damaged lock too."""
    if not os.path.isdir(ticket.folder):
        return
    try:
        if ticket.owner() and not ticket.is_met():
            note_withdrawal(ticket.owner())
        with suppress(OSError, ValueError, KeyError, TypeError):
            discard_snapshot(_read(ticket)["snapshot"])
        shutil.rmtree(ticket.folder)
    except OSError as error:
        raise SaysoError(f"cannot remove the lock in {ticket.folder}: {error.strerror}") from None


def _read(ticket: Ticket) -> Any:
    with open(os.path.join(ticket.folder, _LOCK_FILE), "rb") as file:
        return json.load(file)


def _write_lock(ticket: Ticket, lock: Lock) -> None:
    location = lock.snapshot.location if lock.snapshot else ""
    _write(ticket, _LOCK_FILE, snapshot=location, lock=msgspec.to_builtins(replace(lock, snapshot=None)))


def _write(ticket: Ticket, name: str, **content: object) -> None:
    from sayso import rails

    rails.write(os.path.join(ticket.folder, name), json.dumps({"version": LOCK_VERSION, **content}))
