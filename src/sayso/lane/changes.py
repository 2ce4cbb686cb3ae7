"""Every change to a task. Each is one transaction, together with the workflows that it calls for."""

import os

import sqlalchemy as sa
from msgspec.structs import replace

from sayso.errors import SaysoError
from sayso.lane.approval import named
from sayso.lane.database import CHANGED_FILES, STEPS, TASKS, writing
from sayso.lane.tasks import encode, read_task
from sayso.lane.types import Activity, FileChange, Finding, Step, StepName, Task, TaskCard, TerminalRecord, now, overlap
from sayso.lane.workflows import enqueue


def submit(engine: sa.Engine, card: TaskCard) -> str:
    """Queues the card as a new task, and returns its id."""
    task_id = os.urandom(6).hex()
    row = {"id": task_id, "workspace": card.workspace, "card": encode(card), "submitted": now(), "state": "queued"}
    with writing(engine) as connection:
        connection.execute(TASKS.insert().values(row))
        enqueue(connection, task_id)
    return task_id


def cancel(engine: sa.Engine, task_id: str) -> None:
    """Its links are void at once. A worker stops its agent and writes its record."""
    with writing(engine) as connection:
        _require_unfinished(read_task(connection, task_id))
        _update(connection, task_id, cancelling=True)
        enqueue(connection, task_id)
    named.withdraw(engine, task_id)


def resume(engine: sa.Engine, task_id: str) -> None:
    """Ends a pause. A task that is not paused is only woken."""
    with writing(engine) as connection:
        task = read_task(connection, task_id)
        _require_unfinished(task)
        if task.state == "paused":
            _update(connection, task_id, state="queued", note="it was resumed")
        enqueue(connection, task_id)


def park(engine: sa.Engine, task_id: str, state: Activity, note: str) -> None:
    """Says why no worker is at work on the task."""
    with writing(engine) as connection:
        _update(connection, task_id, state=state, note=note)


def waits_for_workspace(engine: sa.Engine, task: Task) -> bool:
    """A workspace goes to its tasks in the order of their submission. The end of each wakes the next."""
    with writing(engine) as connection:
        holder = _holder(_unfinished(connection), task.id, task.card.workspace)
        if holder:
            _update(connection, task.id, state="queued", note=f"task {holder} comes first in this workspace")
    return bool(holder)


def begin_step(engine: sa.Engine, task: Task, name: StepName, worker: str) -> Step | None:
    """None if the task has changed since it was read. A step that is waiting goes on under its own number."""
    with writing(engine) as connection:
        stored = read_task(connection, task.id)
        if (stored.steps, stored.cancelling) != (task.steps, task.cancelling):
            return None
        if task.steps and (task.steps[-1].name, task.steps[-1].finding.outcome) == (name, "waiting"):
            return task.steps[-1]
        step = Step(number=len(task.steps) + 1, name=name, worker=worker, started=now())
        connection.execute(STEPS.insert().values(task=task.id, number=step.number, step=encode(step)))
        _update(connection, task.id, state="running", note=name)
    return step


def end_step(
    engine: sa.Engine, task_id: str, step: Step, finding: Finding, record: TerminalRecord | None = None
) -> None:
    """Does nothing for a worker that was taken for dead meanwhile. With `record`, the task ends."""
    ended = replace(step, ended="" if finding.outcome == "waiting" else now(), finding=finding)
    with writing(engine) as connection:
        task = read_task(connection, task_id)
        if task.steps[-1] != step:
            return
        row = (STEPS.c.task == task_id) & (STEPS.c.number == step.number)
        connection.execute(STEPS.update().where(row).values(step=encode(ended)))
        if record:
            _update(connection, task_id, state=record.ending, note=record.reason, record=encode(record))
            _hand_on(connection, task.card.workspace)


def save_changed_files(engine: sa.Engine, task_id: str, step: Step, files: tuple[FileChange, ...] | None) -> None:
    """Replaces an earlier execution's, also by None. Does nothing for a worker that was taken for dead meanwhile."""
    with writing(engine) as connection:
        if read_task(connection, task_id).steps[-1] == step:
            connection.execute(CHANGED_FILES.delete().where(CHANGED_FILES.c.task == task_id))
            if files is not None:
                connection.execute(CHANGED_FILES.insert().values(task=task_id, files=encode(files)))


def _hand_on(connection: sa.Connection, freed: str) -> None:
    """Wakes each task that now comes first in its workspace."""
    unfinished = _unfinished(connection)
    for task_id, workspace in unfinished.items():
        if overlap(workspace, freed) and not _holder(unfinished, task_id, workspace):
            _update(connection, task_id, note="")
            enqueue(connection, task_id)


def _unfinished(connection: sa.Connection) -> dict[str, str]:
    """Their workspaces by id, oldest first."""
    query = sa.select(TASKS.c.id, TASKS.c.workspace).where(TASKS.c.record.is_(None)).order_by(TASKS.c.number)
    return {row.id: row.workspace for row in connection.execute(query)}


def _holder(unfinished: dict[str, str], task_id: str, workspace: str) -> str | None:
    first = next((other for other, place in unfinished.items() if overlap(place, workspace)), None)
    return None if first == task_id else first


def _update(connection: sa.Connection, task_id: str, **values: object) -> None:
    connection.execute(TASKS.update().where((TASKS.c.id == task_id) & TASKS.c.record.is_(None)).values(values))


def _require_unfinished(task: Task) -> None:
    if task.record:
        raise SaysoError(f"task {task.id} has ended already, as {task.state}")
