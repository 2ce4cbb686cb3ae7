"""What a named person is asked to approve, and what came of it."""

import hashlib
import json
import time
from typing import Literal

import msgspec
from msgspec import Struct

from sayso.errors import SaysoError

Outcome = Literal["waiting", "approved", "rejected", "expired"]


class ApprovalError(SaysoError):
    """Settings, a key or a table that approval cannot work with."""


class Proposal(Struct, frozen=True, kw_only=True):
    """All that the approver sees, as raw text."""

    task_id: str
    approver: str
    title: str
    workspace: str
    command: tuple[str, ...]  # the agent's
    contract: str  # its whole text
    plan: str
    scope: tuple[str, ...]  # where the agent may write; a leading `!` excepts a path
    checks: tuple[str, ...]  # one line each
    review: str
    instructions: str = ""  # what the card tells the agent
    production: bool = False

    def digest(self) -> str:
        """Names the request. It covers every field, so an approval holds for nothing but what was shown."""
        return hashlib.sha256(canonical(self).encode()).hexdigest()


class ApprovalDecision(Struct, frozen=True, kw_only=True):
    outcome: Outcome
    approver: str
    at: float  # seconds since 1970; while it is waiting, when it will expire
    note: str = ""  # the approver's own words
    problem: str = ""  # why no link has gone out, or why a stored answer is not believed


def canonical(value: object) -> str:
    """ASCII JSON, since an agent's text can hold NULs and lone surrogates, which databases refuse."""
    return json.dumps(msgspec.to_builtins(value), sort_keys=True, separators=(",", ":"))


def moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(seconds))
