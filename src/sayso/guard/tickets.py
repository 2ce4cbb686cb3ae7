"""A locked contract is a conversation's open ticket. Most turns have none, and never load the contract's code."""

from sayso.contract.tickets import Ticket, take_withdrawal
from sayso.errors import SaysoError
from sayso.guard.events import Origin, Reply, conversation_of
from sayso.guard.scope_check import open_ticket
from sayso.notices import MARK
from sayso.text.sanitise import one_line

CHECKING_SECONDS = 16  # of the 21 after which the hook gives up; the rest is for rails and the record

_CAUSE_LIMIT = 400
_ANOTHERS = f"{MARK} The contract that is locked here belongs to another conversation. Lock it again to use it here."
_WITHDRAWN = (
    f"{MARK} The contract was unlocked or locked anew during this turn. "
    "If you did not do that, the agent did, and the original was never met."
)


def brief(origin: Origin) -> Reply:
    """The first conversation to start a turn after the lock takes the ticket."""
    conversation = conversation_of(origin)
    if not origin.parent:
        take_withdrawal(conversation)  # between turns, it was the person's doing
    ticket = open_ticket(origin)
    if ticket is None or origin.parent:
        return Reply()
    if not ticket.claim(conversation):
        return Reply(notice=_ANOTHERS if ticket.once(f"told-{conversation}") else "")
    from sayso.contract.saving import load_lock
    from sayso.contract.wording import briefing

    try:
        return Reply(briefing=briefing(load_lock(ticket).contract))
    except SaysoError as error:
        return Reply(notice=unusable(error))


def ticket_at_stop(origin: Origin) -> Ticket | None:
    """A subagent has a part of the task at most, so its stop settles nothing."""
    ticket = None if origin.agent or origin.parent else open_ticket(origin)
    return ticket if ticket and ticket.owner() in ("", conversation_of(origin)) else None


def withdrawal_notice(origin: Origin) -> str:
    return _WITHDRAWN if not (origin.agent or origin.parent) and take_withdrawal(conversation_of(origin)) else ""


def unusable(error: Exception) -> str:
    return f"{MARK} The contract was not checked: {one_line(str(error), _CAUSE_LIMIT)}"
