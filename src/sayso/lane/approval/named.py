"""A worker's side of approval by a named person: open a request, and later read its decision.

A worker never sees the link. `sayso serve` makes and sends it, signs the answer, and wakes the task.
Each function can be called again after a crash.
"""

import json
import os
import time
from pathlib import Path

import msgspec
from msgspec import Struct
from sqlalchemy import Engine

from sayso.lane.approval.keys import is_signed, private_folder, trusted_key
from sayso.lane.approval.ledger import Entry, Ledger
from sayso.lane.approval.proposals import ApprovalDecision, ApprovalError, Outcome, Proposal, canonical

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

# sayso reads none of Apprise's own settings, but they tend to name the same channels.
_APPRISE_FILES = (".apprise*", ".config/apprise*")
_HIDDEN_PREFIXES = ("APPRISE_", "SAYSO_APPROVAL_")


class Statement(Struct, frozen=True):
    """What the server signs."""

    digest: str
    decision: ApprovalDecision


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
    while entry and entry.state == "waiting" and not ledger.change(entry, state=state):
        entry = ledger.get(entry.digest)  # it was answered, or its link was made, just now


def _decision_in(entry: Entry, approver: str) -> ApprovalDecision:
    problem = "the request was withdrawn" if entry.state == "withdrawn" else entry.problem
    if entry.state == "answered":
        try:
            return _verified(entry)
        except ApprovalError as error:
            problem = str(error)
    over = entry.state in ("expired", "withdrawn") or time.time() >= entry.expires_at
    return ApprovalDecision(
        outcome="expired" if over else "waiting", approver=approver, at=entry.expires_at, problem=problem
    )


def _verified(entry: Entry) -> ApprovalDecision:
    if not is_signed(entry.statement, entry.signature, trusted_key()):
        raise ApprovalError("the stored answer is not signed with the key that this machine trusts")
    statement = msgspec.convert(json.loads(entry.statement), Statement)
    if statement.digest != entry.digest:
        raise ApprovalError("the stored answer was given to another request")
    return statement.decision
