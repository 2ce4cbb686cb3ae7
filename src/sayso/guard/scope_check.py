"""Holds a tool call against the open ticket before it runs. Tool hooks import this: standard library only."""

import os
from typing import TYPE_CHECKING

from sayso.contract.tickets import Ticket, find_ticket
from sayso.errors import SaysoError
from sayso.guard.events import BeforeTool, Origin, Reply, conversation_of
from sayso.text.patterns import pattern

if TYPE_CHECKING:
    from sayso.contract.edits import Notes

_QUOTED_WORDS = pattern(r"""'[^']*'|"[^"]*\"""")
_CHANGES_LOCK = pattern(r"\bsayso\s+contract\s+(?:--\S+\s+(?:\S+\s+)?){0,3}(?:un)?lock\b")
_NOT_YOURS = "[sayso] Only the person may lock or unlock the contract. If it is wrong, stop and say why."


def open_ticket(origin: Origin) -> Ticket | None:
    ticket = find_ticket(origin.cwd)
    return None if ticket is None or ticket.is_met() else ticket


def screen_tool(event: BeforeTool, notes: "Notes") -> Reply:
    ticket = None if os.environ.get("SAYSO_MODE") == "off" else open_ticket(event.origin)
    if ticket is None or ticket.owner() not in ("", conversation_of(event.origin)):
        return Reply()
    if _changes_lock(event.arguments):
        reason = _NOT_YOURS
    else:
        from sayso.contract.edits import refusal  # most calls meet no ticket

        reason = refusal(ticket.scope(), event.tool, event.arguments, event.origin.cwd, notes)
    mode = _mode(event.origin) if reason else "off"
    if mode == "warn":
        return Reply(notice="[sayso] A call goes against the contract. It may run, since the mode is warn.")
    return Reply(denial=reason) if mode == "enforce" else Reply()


def _changes_lock(arguments: object) -> bool:
    command = arguments.get("command") if isinstance(arguments, dict) else None
    if not isinstance(command, str) or "sayso" not in command or command.startswith("*** Begin Patch"):
        return False
    # Quoted words are a commit message or a search. Whatever slips through is reported at the stop.
    unquoted = _QUOTED_WORDS.sub(lambda quoted: "sayso" if quoted[0][:-1].endswith("sayso") else "''", command)
    return bool(_CHANGES_LOCK.search(unquoted))


def _mode(origin: Origin) -> str:
    from sayso.guard.pinning import settings_in_force  # too slow for every call, but few are refused

    try:
        return settings_in_force(origin).mode
    except SaysoError:
        return "enforce"
