"""A task, as it is kept in the database.

A "safe line" is masked and sanitised. The card, the plan and the review are raw, since an approver signs them as they
are: mask them wherever else they are shown. Workers of several versions share the database, so a new field needs a
default, and no `Literal` may gain a value.
"""

import time
from typing import Literal

from msgspec import Struct

from sayso.contract.types import Contract
from sayso.record.witness import DiskChange

FORMAT_VERSION = 1

StepName = Literal["preflight", "backup", "plan", "review", "approval", "execution", "verification", "record"]
Ending = Literal["accepted", "failed", "unmeasured", "refused", "blocked", "declined", "interrupted", "cancelled"]
Activity = Literal["queued", "running", "waiting", "paused"]
StepOutcome = Literal[
    "running",
    "passed",  # the sequence goes on; an execution passes even with `faults`, which its verification then rejects
    "waiting",  # for the approver
    "rejected",  # the agent is sent back, while it has attempts left
    "no_judge",
    "cut_off",  # its worker died or was stopped
    "stopped",  # the task ends, as `ending` says
]


class TaskCard(Struct, frozen=True, kw_only=True):
    title: str
    body: str
    workspace: str  # absolute, with no link in it
    contract: Contract  # with the scope
    agent: tuple[str, ...]
    reviewer: tuple[str, ...]
    production: bool = False
    approver: str = ""  # empty only if --yolo stood in for one
    writable: tuple[str, ...] = ()
    timeout: float = 3600  # seconds, for each run of an agent


class Plan(Struct, frozen=True):
    lines: tuple[str, ...]
    files: tuple[str, ...]  # that it will change, relative to the workspace


class Finding(Struct, frozen=True):
    """What came of a step."""

    outcome: StepOutcome
    summary: str = ""  # one safe line
    evidence: tuple[str, ...] = ()  # safe lines
    ending: Ending | None = None
    backup: str = ""  # its id
    plan: Plan | None = None
    answer: str = ""  # the end of an execution's
    faults: tuple[str, ...] = ()  # that the supervisor found in an execution, beyond the contract
    retries: int = 0  # that the supervisor spent on it
    unplanned: tuple[str, ...] = ()  # changed files that the plan did not name
    cause: tuple[str, ...] = ()  # safe lines on why it failed, such as a check's output
    review: str = ""  # the whole of one that says SHIP
    end_marked: bool = False  # the backup knows how this execution left the workspace, so it can be undone alone


class FileChange(Struct):
    """A file that the task's agent changed. The diff is masked, but not sanitised."""

    path: str
    change: DiskChange
    planned: bool
    breach: str  # why the contract forbids it, as in "is protected"
    added: int = 0  # lines
    removed: int = 0
    diff: tuple[str, ...] = ()  # unified, without the file's name
    remark: str = ""  # why the diff is missing or cut

    def describe(self) -> str:
        size = f"+{self.added} -{self.removed}" if self.diff else ""
        surprise = f"it {self.breach}" if self.breach else "" if self.planned else "not in the plan"
        return ", ".join(filter(None, [self.change, size, surprise]))


class Step(Struct, frozen=True, kw_only=True):
    number: int  # from 1
    name: StepName
    worker: str
    started: str  # ISO 8601
    ended: str = ""
    finding: Finding = Finding("running")


class TerminalRecord(Struct, frozen=True, kw_only=True):
    ending: Ending
    reason: str  # one safe line
    at: str
    unplanned: tuple[str, ...] = ()
    restore: str = ""  # the command that undoes an execution which was not accepted


class Task(Struct, frozen=True, kw_only=True):
    id: str
    card: TaskCard
    submitted: str
    state: Activity | Ending
    note: str = ""  # one safe line on why it is in that state
    cancelling: bool = False
    steps: tuple[Step, ...] = ()
    record: TerminalRecord | None = None

    def findings(self, name: StepName) -> list[Finding]:
        return [step.finding for step in self.steps if step.name == name]

    def passed(self, name: StepName) -> Finding | None:
        """The last time that this step passed."""
        return next((finding for finding in reversed(self.findings(name)) if finding.outcome == "passed"), None)

    @property
    def plan(self) -> Plan | None:
        finding = self.passed("plan")
        return finding.plan if finding else None

    @property
    def planned_files(self) -> tuple[str, ...]:
        return (*(self.plan.files if self.plan else ()), *self.card.contract.must_update)

    @property
    def has_run(self) -> bool:
        """Whether its agent was ever started with leave to write."""
        return any(finding.ending != "refused" for finding in self.findings("execution"))


def overlap(one: str, other: str) -> bool:
    """Whether two workspaces have any file in common."""
    return f"{one}/".startswith(f"{other}/") or f"{other}/".startswith(f"{one}/")


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
