"""What is true of a task now, for the pages, the terminal and the JSON alike.

A task's stored state is what its last worker knew. Its link may since have failed to go out, its approver may have
answered, or the worker may have died. So nothing shows the stored state directly: all go through this module.
"""

from typing import NamedTuple

import sqlalchemy as sa
from msgspec import Struct

from sayso.lane.approval import named
from sayso.lane.approval.named import RequestStatus
from sayso.lane.liveness import is_known_dead
from sayso.lane.sequence import next_step
from sayso.lane.tasks import read_changes
from sayso.lane.types import FileChange, Step, Task
from sayso.lane.undo import Undo, undo_for
from sayso.text.sanitise import one_line

_DETAIL_LIMIT = 600
_NEEDS_WORKER = "it waits for a free worker (`sayso worker`)"


class Status(NamedTuple):
    word: str
    detail: str  # one safe line


class Overview(Struct, frozen=True, kw_only=True):
    """All that is shown about one task, beside its card."""

    status: Status
    cause: tuple[str, ...]  # safe lines that explain a failure, such as a check's output
    steps: tuple[tuple[Step, Status], ...]
    requests: tuple[RequestStatus, ...]
    changes: tuple[FileChange, ...] | None  # None before the execution, and where they could not be seen
    undo: Undo | None


def overview_of(engine: sa.Engine, task: Task, *, with_files: bool = True) -> Overview:
    """A list does without the changed files and the undo, which read diffs and other tasks."""
    requests = named.statuses(engine, task.id)
    latest = requests[-1] if requests else None
    return Overview(
        status=_task_status(task, latest),
        cause=_cause(task),
        steps=tuple((step, _step_status(task, step, latest)) for step in task.steps),
        requests=tuple(requests),
        changes=read_changes(engine, task.id) if with_files else None,
        undo=undo_for(engine, task) if with_files else None,
    )


def status_of(engine: sa.Engine, task: Task) -> Status:
    """The overview's status alone, which is all that a list needs."""
    requests = named.statuses(engine, task.id) if task.state == "waiting" else []
    return _task_status(task, requests[-1] if requests else None)


def _task_status(task: Task, request: RequestStatus | None) -> Status:
    if task.record:
        return Status(task.state, task.record.reason)
    if task.cancelling:
        return Status("cancelling", "it was cancelled, and a worker has yet to end it")
    if task.state == "waiting" and request:
        is_over = request.status in ("approved", "rejected", "expired")
        return _line(request.status, request.describe() + (f"; {_NEEDS_WORKER}" if is_over else ""))
    if task.state == "running" and task.steps:
        step = task.steps[-1]
        if step.finding.outcome != "running":
            return Status("queued", f"the {next_step(task)} is next, and {_NEEDS_WORKER}")
        if is_known_dead(step.worker):
            return _line("stalled", f"worker {step.worker} died during the {step.name}; {_NEEDS_WORKER}")
        return Status("running", f"the {step.name} is under way")
    return Status(task.state, task.note or _NEEDS_WORKER)


def _step_status(task: Task, step: Step, request: RequestStatus | None) -> Status:
    if step.name == "approval" and request and step.finding.outcome in ("waiting", "stopped"):
        is_overtaken = step.finding.ending in ("refused", "unmeasured")  # by a fault that is not the request's
        if not is_overtaken:
            return _line(request.status, request.describe())
    if step.finding.outcome == "running" and not task.record and is_known_dead(step.worker):
        return Status("stalled", "its worker died")
    return finished_step_status(step)


def finished_step_status(step: Step) -> Status:
    """The stored `passed` only says that the sequence goes on, so it is shown only where something was judged."""
    finding = step.finding
    if finding.faults:
        return _line("failed", "; ".join(finding.faults))
    if finding.outcome == "passed":
        return Status({"execution": "finished", "record": "written"}.get(step.name, "passed"), finding.summary)
    return Status(finding.ending or finding.outcome, finding.summary)


def _cause(task: Task) -> tuple[str, ...]:
    """From the step that ended the task. A cancel is its own cause."""
    steps = [step for step in task.steps if step.name != "record"]
    if not (task.record and steps) or task.state in ("accepted", "cancelled") or steps[-1].name == "approval":
        return ()
    return steps[-1].finding.cause or steps[-1].finding.evidence


def _line(word: str, detail: str) -> Status:
    return Status(word, one_line(detail, _DETAIL_LIMIT))
