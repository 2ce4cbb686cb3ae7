"""Tasks as lines for a terminal, and as JSON."""

import json
import shlex

import msgspec

from sayso.lane.status import Overview, Status, finished_step_status
from sayso.lane.types import FORMAT_VERSION, FileChange, Step, Task
from sayso.text.sanitise import one_line, visible
from sayso.text.secrets import mask, mask_values, mask_words

_TITLE_LIMIT = 80
_LINE_LIMIT = 1000
_MOST_FILES = 20
_MOST_EVIDENCE = 20  # lines of one step


def row(task: Task, status: Status) -> str:
    return f"{task.id}  {status.word:<11}  {task.submitted}  {one_line(task.card.title, _TITLE_LIMIT)}"


def details(task: Task, overview: Overview, *, whole: bool = False) -> list[str]:
    """The outcome and its cause come first. `whole` adds the diffs, and shortens no list."""
    card = task.card
    facts = {
        "workspace": card.workspace,
        "agent": shlex.join(mask_words(card.agent)),
        "approver": (card.approver or "none (--yolo)") + (", for production" if card.production else ""),
    }
    parts = [
        [row(task, overview.status)],
        outcome(task, overview),
        _changed_files(overview.changes, whole) if task.has_run and (overview.changes or task.record) else [],
        [f"  {name:<13} {_safe(value)}" for name, value in facts.items()],
        [each for step, status in overview.steps for each in step_lines(step, status, whole=whole)],
    ]
    return [each for part in parts if part for each in ("", *part)][1:]


def outcome(task: Task, overview: Overview) -> list[str]:
    lines = [_safe(": ".join(overview.status)), *(f"  {visible(each)}" for each in overview.cause)]
    if task.record and task.record.unplanned:
        lines.append(_safe(f"Changed, but not named in the plan: {_some(task.record.unplanned)}"))
    if undo := overview.undo:
        lines += [f"To undo the execution: {_unbroken(undo.command)}", f"  {undo.reach}"]
        lines += [
            f"  It would also undo work of the later task {other.id}, {other.title} ({other.state})."
            for other in undo.later_tasks
        ]
    return lines


def step_lines(step: Step, status: Status | None = None, *, whole: bool = False) -> list[str]:
    """`status` is needed only for a step that has not ended."""
    word, detail = status or finished_step_status(step)
    evidence = [_safe(each) for each in step.finding.evidence]
    if step.finding.review:  # in full, as the approver sees it
        detail, *evidence = visible(mask(step.finding.review)).split("\n")
    elif not whole and len(evidence) > _MOST_EVIDENCE:
        evidence[_MOST_EVIDENCE:] = ["and more, which --diff shows"]
    return [f"  {step.name:<13} {word:<9} {visible(detail)}".rstrip(), *(f"{'':<26}- {each}" for each in evidence)]


def _changed_files(files: tuple[FileChange, ...] | None, whole: bool) -> list[str]:
    if files is None:
        return ["The workspace was not compared after the execution, so files may have changed unlisted."]
    lines = [f"Changed files: {len(files)}" + ("" if whole or not files else " (--diff shows their diffs)")]
    for file in files if whole else files[:_MOST_FILES]:
        lines.append(f"  {_safe(file.path)}  {file.describe()}")
        if whole:
            lines += [f"    {visible(each)}" for each in (*file.diff, file.remark) if each]
    return lines if whole or len(files) <= _MOST_FILES else [*lines, f"  and {len(files) - _MOST_FILES} more"]


def json_line(task: Task, overview: Overview, *, with_files: bool = True) -> str:
    """The stored task, whose fields keep their meaning, and beside them what is true now."""
    document = {
        "version": FORMAT_VERSION,
        **msgspec.to_builtins(task),
        "steps": [{**msgspec.to_builtins(step), "status": status.word} for step, status in overview.steps],
        "status": overview.status.word,
        "detail": overview.status.detail,
        "cause": overview.cause,
        "requests": overview.requests,
    }
    if with_files:
        document |= {"changes": overview.changes, "undo": overview.undo}
    return json.dumps(mask_values(msgspec.to_builtins(document)))


def _some(paths: tuple[str, ...]) -> str:
    return ", ".join(paths[:5]) + (" and more" if paths[5:] else "")


def _unbroken(command: str) -> str:
    """Neither shortened nor with its spaces folded, since it is there to be copied."""
    return visible(command).replace("\n", "\\n")


def _safe(text: str) -> str:
    return one_line(text, _LINE_LIMIT)
