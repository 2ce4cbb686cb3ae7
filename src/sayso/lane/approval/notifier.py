"""Sends each open request's link to its approver, and wakes each task whose request is answered or over."""

import time
from collections.abc import Callable, Sequence

from apprise import Apprise, NotifyFormat

from sayso.lane.approval.approvers import load_approvers
from sayso.lane.approval.ledger import Entry, Ledger
from sayso.lane.approval.proposals import ApprovalError, Proposal, moment
from sayso.lane.approval.service import ApprovalService
from sayso.notices import notify
from sayso.text.sanitise import one_line

_SENDING_SECONDS = 20
# Longer than a sending, so that a second server does not void a link that is on its way.
_FIRST_RETRY_SECONDS = 30
_MOST_DOUBLINGS = 5
_NAME_LIMIT = 80
_PROBLEM_LIMIT = 400


def send_links(ledger: Ledger, service: ApprovalService, page_url: str) -> None:
    """Sends the links that are due. One that no channel took is replaced and sent again, after ever longer pauses."""
    for entry in ledger.find(finished=False, state="waiting", sent=False):
        if entry.send_after <= time.time() < entry.expires_at:
            try:
                _send(ledger, service, entry, page_url)
            except ApprovalError as error:
                _record_problem(ledger, entry, str(error))


def wake_tasks(ledger: Ledger, wake: Callable[[str], object]) -> None:
    """Wakes each task whose request is over at least once, also if the server died right after the click."""
    for entry in ledger.find(finished=False):
        if entry.state == "waiting" and time.time() >= entry.expires_at:
            ledger.change(entry, state="expired")
    failure = None
    for entry in ledger.find(finished=False):
        if entry.state != "waiting":
            try:
                wake(entry.task_id)
                ledger.change(entry, finished=True)
            except Exception as error:  # one task that cannot be woken must not hold up those behind it
                failure = error
    if failure:
        raise failure


def _send(ledger: Ledger, service: ApprovalService, entry: Entry, page_url: str) -> None:
    if (proposal := entry.intact_proposal()) is None:
        raise ApprovalError("the request was changed in the database")
    channels = load_approvers().channels_of(proposal.approver)
    pause = _FIRST_RETRY_SECONDS * 2 ** min(entry.sendings, _MOST_DOUBLINGS)
    if not (issued := service.issue(entry, again_after=time.time() + pause)):
        return
    ticket, entry = issued
    # A browser sends no fragment, so the ticket reaches no proxy's log and no Referer.
    if _deliver(channels, _message(proposal, entry.expires_at, f"{page_url}#{ticket}")):
        ledger.change(entry, sent=True, problem="")
        notify(f"sayso: asked {_short(proposal.approver)} about task {_short(entry.task_id)}")
    else:
        _record_problem(ledger, entry, f"no channel of {proposal.approver!r} took the message; it will be sent again")


def _message(proposal: Proposal, expires_at: float, link: str) -> str:
    """Holds no word of an agent's, so that none can pose as sayso in the approver's chat."""
    return (
        f"{'Production task' if proposal.production else 'Task'} {_short(proposal.task_id)} "
        f"waits for {_short(proposal.approver)} to approve or reject its plan.\n"
        f"The link works once, until {moment(expires_at)}. Do not forward it.\n"
        f"{link}"
    )


def _deliver(channels: Sequence[str], body: str) -> bool:
    """Whether at least one channel took it."""
    title = "sayso: approval needed"
    with Apprise(list(channels)).notify(body, title, body_format=NotifyFormat.TEXT, timeout=_SENDING_SECONDS) as result:
        return result.success_count > 0


def _record_problem(ledger: Ledger, entry: Entry, problem: str) -> None:
    problem = one_line(problem, _PROBLEM_LIMIT)
    if problem != entry.problem and ledger.change(entry, problem=problem):
        notify(f"sayso: no link has gone out for task {_short(entry.task_id)}: {problem}")


def _short(name: str) -> str:
    return one_line(name, _NAME_LIMIT)
