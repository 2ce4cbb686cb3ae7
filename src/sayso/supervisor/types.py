"""What a supervised run is given, what it tells on the way, and what comes of it."""

import subprocess
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from sayso.contract.evaluation import Breach
from sayso.contract.locking import Lock
from sayso.contract.types import CheckResult, Contract
from sayso.record.findings import Finding, OpenEnd, OpinionState
from sayso.record.transcript import Status, Transcript
from sayso.record.witness import DiskChange

Outcome = Literal[
    "refused",  # the contract proves nothing, or an approval was not given
    "rejected",
    "unmeasured",
    "accepted",
    "interrupted",
]
Layer = Literal["hooks", "bubblewrap", "landlock", "snapshot"]


class Job(Struct, frozen=True, kw_only=True):
    command: tuple[str, ...]
    workspace: str
    contract: Contract | Lock | None = None  # a lock stays the caller's to release
    retries: int | None = None  # for corrections and resumes together; by default the contract's `resumes`
    back_up: bool = True
    confine: bool = True
    read_only: bool = False  # the workspace too
    writable: tuple[str, ...] = ()  # beyond the workspace, a temp folder and the host's state
    hidden: tuple[str, ...] = ()  # paths, beyond sayso's home
    withheld: tuple[str, ...] = ()  # environment variables that neither the agent nor a check gets
    logs: tuple[str, ...] = ()  # files that the caller writes meanwhile, which are not the agent's changes
    stdin: int | bytes = subprocess.DEVNULL  # a descriptor, or the content
    second_opinion: str | None = None  # a SPEC; by default that of the user's settings


class Problem(Struct, frozen=True):
    """One thing that keeps a run from being accepted."""

    outcome: Outcome
    about: Literal["approval", "lock", "agent", "check", "scope", "claims", "rail"]
    text: str  # one line, masked and safe to print


class RunResult(Struct, kw_only=True):
    command: tuple[str, ...]
    workspace: str
    started: str  # ISO 8601
    seconds: float = 0
    contract: Contract | None = None
    host: str | None = None
    backup: str | None = None  # its id
    layers: list[Layer] = []
    agent_exit: int | None = None  # None if it was never started
    corrections: int = 0
    resumes: int = 0
    answer: bytes = b""  # as the agent gave it, or sayso's message in its place
    answer_replaced: bool = False
    transcript: Transcript | None = None  # of a followed host that ended with an answer
    checks: tuple[CheckResult, ...] = ()
    claims: tuple[Finding, ...] = ()
    open_ends: tuple[OpenEnd, ...] = ()
    second_opinion: OpinionState = "off"
    changes: Mapping[str, DiskChange] | None = None  # None where they could not be seen
    breaches: tuple[Breach, ...] = ()
    problems: list[Problem] = []
    notices: list[str] = []

    @property
    def outcome(self) -> Outcome:
        found = {problem.outcome for problem in self.problems}
        order: tuple[Outcome, ...] = ("interrupted", "refused", "rejected", "unmeasured")
        return next((outcome for outcome in order if outcome in found), "accepted")


class Observer:
    """Hears of a run as it goes, from any thread. This one ignores it all."""

    def started(self, call_id: str, tool: str, arguments: Mapping[str, object]) -> None:
        """A tool call has begun."""

    def finished(self, call_id: str, status: Status = "ok") -> None:
        """A tool call has ended."""

    def agent_said(self, line: str, *, is_followed: bool) -> None:
        """A raw line of the agent's standard error. That of a followed host mostly repeats the calls."""

    def progress(self, line: str) -> None:
        """A step of the run, safe to print."""

    def notice(self, line: str) -> None:
        """Something that the person should know however the run ends, safe to print."""
