"""Tasks as lines for a terminal."""

import json
import shlex

import msgspec
from msgspec.structs import replace

from sayso.lane.types import FORMAT_VERSION, Finding, Step, Task
from sayso.text.sanitise import one_line
from sayso.text.secrets import MASK, mask, mask_values

_TITLE_LIMIT = 80
_LINE_LIMIT = 1000


def row(task: Task) -> str:
    return f"{task.id}  {_state(task):<11}  {task.submitted}  {one_line(task.card.title, _TITLE_LIMIT)}"


def details(task: Task) -> list[str]:
    card = task.card
    facts = {
        "workspace": card.workspace,
        "agent": shlex.join(card.agent),
        "approver": (card.approver or "none (--yolo)") + (", for production" if card.production else ""),
    }
    lines = [row(task), *(f"  {name:<13} {_safe(value)}" for name, value in facts.items()), ""]
    for step in task.steps:
        lines += step_lines(step, step.finding)
    return [*lines, "", *outcome(task)]


def step_lines(step: Step, finding: Finding) -> list[str]:
    heading = f"  {step.name:<13} {finding.outcome:<9} {_safe(finding.summary)}".rstrip()
    return [heading, *(f"{'':<26}- {_safe(each)}" for each in finding.evidence)]


def outcome(task: Task) -> list[str]:
    lines = [f"{_state(task)}: {task.note or 'no worker has taken it yet; `sayso worker` starts one'}"]
    if task.record and task.record.unplanned:
        lines.append(f"Changed, but not named in the plan: {', '.join(task.record.unplanned)}")
    if task.record and task.record.restore:
        lines.append(f"To undo the execution: {task.record.restore}")
    return list(map(_safe, lines))


def json_line(task: Task) -> str:
    card = replace(task.card, agent=_masked_command(task.card.agent), reviewer=_masked_command(task.card.reviewer))
    return json.dumps(mask_values({"version": FORMAT_VERSION, **msgspec.to_builtins(replace(task, card=card))}))


def _masked_command(words: tuple[str, ...]) -> tuple[str, ...]:
    """A secret may be known only by the option before it."""
    whole = mask(" ".join(words))
    return tuple(word if word in whole else MASK for word in map(mask, words))


def _state(task: Task) -> str:
    return "cancelling" if task.cancelling and not task.record else task.state


def _safe(text: str) -> str:
    return one_line(text, _LINE_LIMIT)
