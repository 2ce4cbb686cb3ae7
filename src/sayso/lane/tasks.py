"""Reads tasks and wakes them: all that a page or a listing needs.

engine = open_database(database_url())
for task in each_task(engine): ...
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
import sqlalchemy as sa

from sayso.errors import SaysoError
from sayso.lane.database import CHANGED_FILES, STEPS, TASKS, database_url, open_database
from sayso.lane.types import FORMAT_VERSION, FileChange, Finding, Plan, Step, Task, TaskCard, TerminalRecord, overlap
from sayso.lane.workflows import enqueue

__all__ = [
    "FORMAT_VERSION",
    "Finding",
    "NoSuchTask",
    "Plan",
    "Step",
    "Task",
    "TaskCard",
    "TerminalRecord",
    "count_tasks",
    "database_url",
    "each_task",
    "get_task",
    "list_tasks",
    "open_database",
    "wake",
]

_BATCH = 50


class NoSuchTask(SaysoError):
    """An id that is not in the lane's database."""


def list_tasks(engine: sa.Engine, *, state: str | None = None, skip: int = 0, limit: int) -> list[Task]:
    """One page of tasks, newest first."""
    return [task for _, task in _numbered(engine, _newest(state).offset(skip).limit(limit))]


def each_task(engine: sa.Engine, *, state: str | None = None) -> Iterator[Task]:
    """Newest first, with only a batch in memory. A task that is submitted meanwhile repeats no other."""
    chosen = _newest(state).limit(_BATCH)
    batch = _numbered(engine, chosen)
    while batch:
        yield from (task for _, task in batch)
        batch = _numbered(engine, chosen.where(TASKS.c.number < batch[-1][0]))


def later_tasks(engine: sa.Engine, task: Task) -> list[Task]:
    """Those that were submitted after it for a workspace that overlaps its own, oldest first."""
    own_number = sa.select(TASKS.c.number).where(TASKS.c.id == task.id).scalar_subquery()
    later = sa.select(TASKS.c.id, TASKS.c.workspace).where(TASKS.c.number > own_number).order_by(TASKS.c.number)
    with engine.connect() as connection:
        rows = connection.execute(later).all()
        return [read_task(connection, row.id) for row in rows if overlap(row.workspace, task.card.workspace)]


def read_changes(engine: sa.Engine, task_id: str) -> tuple[FileChange, ...] | None:
    """As the last execution left them. None before it, and where they could not be seen."""
    with engine.connect() as connection:
        files = connection.scalar(sa.select(CHANGED_FILES.c.files).where(CHANGED_FILES.c.task == task_id))
    return None if files is None else msgspec.convert(json.loads(files), tuple[FileChange, ...])


def _newest(state: str | None) -> sa.Select[Any]:
    chosen = TASKS.select().order_by(TASKS.c.number.desc())
    return chosen if state is None else chosen.where(TASKS.c.state == state)


def _numbered(engine: sa.Engine, chosen: sa.Select[Any]) -> list[tuple[int, Task]]:
    with engine.connect() as connection:
        rows, steps = connection.execute(chosen).all(), defaultdict(list)
        theirs = STEPS.select().where(STEPS.c.task.in_([row.id for row in rows])).order_by(STEPS.c.number)
        for row in connection.execute(theirs):
            steps[row.task].append(row.step)
    return [(row.number, _task(row, steps[row.id])) for row in rows]


def count_tasks(engine: sa.Engine) -> Counter[str]:
    """How many tasks are in each stored state."""
    with engine.connect() as connection:
        rows = connection.execute(sa.select(TASKS.c.state, sa.func.count()).group_by(TASKS.c.state))
        return Counter(dict(rows.all()))


def get_task(engine: sa.Engine, task_id: str) -> Task:
    with engine.connect() as connection:
        return read_task(connection, task_id)


def wake(engine: sa.Engine, task_id: str) -> None:
    """Has a worker look at the task again. That decides nothing, and a task that has ended stays so."""
    with engine.begin() as connection:
        enqueue(connection, read_task(connection, task_id).id)


def read_task(connection: sa.Connection, task_id: str) -> Task:
    row = connection.execute(TASKS.select().where(TASKS.c.id == task_id)).first() if task_id.isprintable() else None
    if row is None:
        raise NoSuchTask(f"there is no task {task_id!r}; see sayso task list")
    steps = connection.scalars(sa.select(STEPS.c.step).where(STEPS.c.task == task_id).order_by(STEPS.c.number))
    return _task(row, list(steps))


def encode(value: object) -> str:
    # Unlike msgspec, json can write the name of a file that is not in UTF-8.
    return json.dumps(msgspec.to_builtins(value))


def _task(row: sa.Row[Any], steps: list[str]) -> Task:
    documents = {
        "card": json.loads(row.card),
        "record": json.loads(row.record or "null"),
        "steps": [json.loads(step) for step in steps],
    }
    columns = {str(name): value for name, value in row._asdict().items()}  # msgspec refuses SQLAlchemy's own str
    return msgspec.convert(columns | documents, Task)
