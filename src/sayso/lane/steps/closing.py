"""The terminal record, and its line in the journal."""

from contextlib import suppress
from pathlib import Path

import msgspec
import sqlalchemy as sa

from sayso import home, rails
from sayso.contract.rails import run_rails
from sayso.errors import SaysoError
from sayso.lane.approval import named
from sayso.lane.sequence import End
from sayso.lane.steps.context import line, lines
from sayso.lane.task_files import TaskFiles
from sayso.lane.tasks import encode
from sayso.lane.types import FORMAT_VERSION, Finding, Task, TerminalRecord, now
from sayso.lane.undo import restore_command
from sayso.text.secrets import mask


def close(engine: sa.Engine, task: Task, end: End) -> tuple[Finding, TerminalRecord]:
    """Writes the journal and runs the last rails. Raises `RailError` if it cannot, and the task has not ended then."""
    verified = task.findings("verification")
    restore = "" if end.ending == "accepted" else restore_command(task)
    unplanned = verified[-1].unplanned if verified else ()
    record = TerminalRecord(ending=end.ending, reason=line(end.reason), at=now(), unplanned=unplanned, restore=restore)
    named.withdraw(engine, task.id)
    journal = _journal(task, record)
    task_files, failures = TaskFiles(task), []
    if task.has_run:
        with suppress(SaysoError):  # the files are on another machine, or went before a crash
            failures = run_rails(task_files.lock(), "run", end.ending)
    task_files.discard()
    return Finding("passed", line(f"journalled in {journal}"), lines(failures)), record


def _journal(task: Task, record: TerminalRecord) -> Path:
    path = Path(home.folder("lane"), "journal.jsonl")
    was_tried = bool(task.findings("record"))
    if not (was_tried and path.is_file() and f'"task": "{task.id}"'.encode() in path.read_bytes()):
        about = {"version": FORMAT_VERSION, "task": task.id, "title": mask(task.card.title)}
        rails.append(path, encode(about | msgspec.to_builtins(record)))
    return path
