"""A worker's side of approval by a named person: open a request, and later read its decision.

A worker never sees the link. `sayso serve` makes and sends it, signs the answer, and wakes the task.
Each function can be called again after a crash.
"""

import json
import os
import time
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from sqlalchemy import Engine

from sayso.lane.approval.keys import is_signed, private_folder, trusted_key
from sayso.lane.approval.ledger import Entry, Ledger
from sayso.lane.approval.proposals import ApprovalDecision, ApprovalError, Outcome, Proposal, canonical, moment

__all__ = [
    "ApprovalDecision",
    "ApprovalError",
    "Outcome",
    "Proposal",
    "decision",
    "hidden_paths",
    "hidden_variables",
    "history",
    "open_request",
    "withdraw",
]

DEFAULT_LIFETIME_SECONDS = 24 * 3600.0
WITHDRAWN = "the request was withdrawn"  # the `problem` of such a request's decision

# sayso reads none of Apprise's own settings, but they tend to name the same channels.
_APPRISE_FILES = (".apprise*", ".config/apprise*")
_HIDDEN_PREFIXES = ("APPRISE_", "SAYSO_APPROVAL_")


class Statement(Struct, frozen=True):
    """What the server signs."""

    digest: str
    decision: ApprovalDecision


class RequestStatus(Struct, frozen=True):
    """Where a request stands, for people to read. A decision tells a worker no more than whether to go on."""

    approver: str
    status: Outcome | Literal["unsent", "unverified", "withdrawn"]
    at: float | None  # when it was decided or withdrawn, else its deadline; None where that was not recorded
    note: str
    problem: str

    def describe(self) -> str:
        name, time = self.approver, "an unrecorded time" if self.at is None else moment(self.at)
        return {
            "unsent": f"no link has gone out to {name}: {self.problem or 'it waits for `sayso serve` to send it'}",
            "waiting": f"{name} is asked to approve, until {time}",
            "unverified": f"an answer from {name} is stored, but {self.problem}",
            "approved": f"{name} approved at {time}",
            "rejected": f"{name} rejected it at {time}",
            "expired": f"the request to {name} expired at {time}" + (f"; {self.problem}" if self.problem else ""),
            "withdrawn": f"the request to {name} was withdrawn at {time}",
        }[self.status]


def open_request(engine: Engine, proposal: Proposal, lifetime_seconds: float = DEFAULT_LIFETIME_SECONDS) -> None:
    """Asks for the proposal to be approved, unless that was asked already. The task's other links become void."""
    if not proposal.approver.strip():
        raise ApprovalError(f"task {proposal.task_id} needs a named approver")
    ledger, digest, now = Ledger(engine), proposal.digest(), time.time()
    fresh = Entry(
        digest=digest,
        task_id=proposal.task_id,
        proposal=canonical(proposal),
        opened_at=now,
        expires_at=now + lifetime_seconds,
    )
    for entry in ledger.find(task_id=proposal.task_id):
        if entry.digest != digest:
            _close(ledger, entry, "withdrawn")
        elif entry.state == "withdrawn":
            ledger.change(entry, **msgspec.structs.asdict(fresh))
    ledger.add(fresh)


def decision(engine: Engine, proposal: Proposal) -> ApprovalDecision:
    """`approved` only with the server's signature on exactly this proposal. Pass what is about to run.

    An answer that fails that test counts as none, and `problem` says why. Without an open request it is `expired`.
    """
    ledger, digest = Ledger(engine), proposal.digest()
    entry = ledger.get(digest)
    if entry and entry.state == "waiting" and time.time() >= entry.expires_at:
        _close(ledger, entry, "expired")  # or a click at the last moment wins, and is read below
        entry = ledger.get(digest)
    if entry is None:
        problem = "nobody was asked to approve this plan, contract and command"
        return ApprovalDecision(outcome="expired", approver=proposal.approver, at=time.time(), problem=problem)
    return _decision_in(entry, proposal.approver)


def withdraw(engine: Engine, task_id: str) -> None:
    """Voids the task's links, as when it is cancelled."""
    ledger = Ledger(engine)
    for entry in ledger.find(task_id=task_id):
        _close(ledger, entry, "withdrawn")


def history(engine: Engine, task_id: str) -> list[tuple[Proposal, ApprovalDecision]]:
    """Who was asked what for this task, and what they decided when. Oldest first."""
    asked = [(entry.intact_proposal(), entry) for entry in Ledger(engine).find(task_id=task_id)]
    return [(proposal, _decision_in(entry, proposal.approver)) for proposal, entry in asked if proposal]


def statuses(engine: Engine, task_id: str) -> list[RequestStatus]:
    """Of the task's requests, oldest first."""
    asked = [(entry.intact_proposal(), entry) for entry in Ledger(engine).find(task_id=task_id)]
    return [_status_of(entry, proposal.approver) for proposal, entry in asked if proposal]


def hidden_paths() -> tuple[str, ...]:
    """What agents and checks must not read: the key, the login token and the notification settings."""
    folder = private_folder()
    linked = [path for path in folder.iterdir() if path.is_symlink()]
    apprise = [path for name in _APPRISE_FILES for path in Path.home().glob(name)]
    return tuple(os.path.realpath(path) for path in (folder, *linked, *apprise))


def hidden_variables() -> tuple[str, ...]:
    """The names in this process's environment that agents and checks must not inherit."""
    return tuple(name for name in os.environ if name.startswith(_HIDDEN_PREFIXES))


def _close(ledger: Ledger, entry: Entry | None, state: str) -> None:
    withdrawn_at = time.time() if state == "withdrawn" else None
    while entry and entry.state == "waiting" and not ledger.change(entry, state=state, withdrawn_at=withdrawn_at):
        entry = ledger.get(entry.digest)  # it was answered, or its link was made, just now


def _status_of(entry: Entry, approver: str) -> RequestStatus:
    found = _decision_in(entry, approver)
    if entry.state == "withdrawn":
        return RequestStatus(approver, "withdrawn", entry.withdrawn_at, "", "")
    if entry.state == "answered" and found.problem:
        return RequestStatus(approver, "unverified", None, "", found.problem)
    is_unsent = found.outcome == "waiting" and not entry.sent
    return RequestStatus(approver, "unsent" if is_unsent else found.outcome, found.at, found.note, found.problem)


def _decision_in(entry: Entry, approver: str) -> ApprovalDecision:
    problem = WITHDRAWN if entry.state == "withdrawn" else entry.problem
    if entry.state == "answered":
        try:
            return verified_decision(entry, trusted_key())
        except ApprovalError as error:
            problem = str(error)
    over = entry.state in ("expired", "withdrawn") or time.time() >= entry.expires_at
    at = entry.withdrawn_at or entry.expires_at
    return ApprovalDecision(outcome="expired" if over else "waiting", approver=approver, at=at, problem=problem)


def verified_decision(entry: Entry, public_key: str) -> ApprovalDecision:
    """The stored answer. Raises `ApprovalError` unless it was signed with this key, for this very request."""
    if not is_signed(entry.statement, entry.signature, public_key):
        raise ApprovalError("the stored answer is not signed with the key that this machine trusts")
    statement = msgspec.convert(json.loads(entry.statement), Statement)
    if statement.digest != entry.digest:
        raise ApprovalError("the stored answer was given to another request")
    return statement.decision
