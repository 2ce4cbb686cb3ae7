"""How to undo a task that was not accepted, and whose later work would go with it."""

import shlex

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from sayso.backup import BackupError, mark_end
from sayso.lane.tasks import later_tasks, read_changes
from sayso.lane.types import Finding, Task
from sayso.text.sanitise import one_line

_ONLY_RUN = "--only-run"
_TITLE_LIMIT = 80
_LINE_LIMIT = 600


class LaterTask(Struct, frozen=True):
    id: str
    title: str  # one safe line
    state: str


class Undo(Struct, frozen=True):
    command: str
    reach: str  # a sentence on what the command puts back
    later_tasks: tuple[LaterTask, ...]  # whose work it would undo too


def with_end_marked(task: Task, execution: Finding) -> Finding:
    """Notes beside the backup how the agent left the workspace. Losses that no diff shows join the evidence."""
    backup = task.passed("backup")
    if backup is None:
        return execution
    try:
        notices, is_marked = mark_end(task.card.workspace, backup.backup), True
    except BackupError as error:
        notices, is_marked = [str(error)], False
    evidence = (*(one_line(notice, _LINE_LIMIT) for notice in notices), *execution.evidence)
    return replace(execution, end_marked=is_marked, evidence=evidence)


def restore_command(task: Task) -> str:
    """For the task's own files where the end of its execution is on record, else for the whole workspace."""
    backup = task.passed("backup")
    if not (backup and task.has_run):
        return ""
    only_run = [_ONLY_RUN] if task.findings("execution")[-1].end_marked else []
    return shlex.join(["sayso", "restore", backup.backup, *only_run, "--workspace", task.card.workspace])


def undo_for(engine: sa.Engine, task: Task) -> Undo | None:
    """Worked out when it is shown, since later tasks go on changing the workspace after this one has ended."""
    if not (task.record and task.record.restore):
        return None
    later = [other for other in later_tasks(engine, task) if other.has_run]
    reach = "It puts the whole workspace back as it was before this task."
    if _ONLY_RUN in shlex.split(task.record.restore):
        reach, own = "It puts back only the files that this task changed.", _paths(engine, task)
        later = [other for other in later if _may_share(own, _paths(engine, other))]
    named = (LaterTask(other.id, one_line(other.card.title, _TITLE_LIMIT), other.state) for other in later)
    return Undo(task.record.restore, reach, tuple(named))


def _paths(engine: sa.Engine, task: Task) -> set[str] | None:
    changes = read_changes(engine, task.id)
    return None if changes is None else {f"{task.card.workspace}/{file.path}" for file in changes}


def _may_share(one: set[str] | None, other: set[str] | None) -> bool:
    return one is None or other is None or not one.isdisjoint(other)
