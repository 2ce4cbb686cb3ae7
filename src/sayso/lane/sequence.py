"""What comes next for a task. It goes by the task's steps alone, so any worker of any version can carry on."""

from itertools import takewhile
from typing import NamedTuple, get_args

from sayso.lane.types import Ending, StepName, StepOutcome, Task

ORDER: tuple[StepName, ...] = get_args(StepName)
MOST_TRIES = 3  # for a plan, for a review, and for a step that its worker did not survive
JUDGE_TRIES = 3  # in a row, before the task pauses


class End(NamedTuple):
    ending: Ending
    reason: str


def next_step(task: Task) -> StepName:
    if end_of(task):
        return "record"
    if not task.steps:
        return ORDER[0]
    name, outcome = task.steps[-1].name, task.steps[-1].finding.outcome
    if outcome == "passed":
        return ORDER[ORDER.index(name) + 1]
    return "execution" if (name, outcome) == ("verification", "rejected") else name


def end_of(task: Task) -> End | None:
    """None while the task goes on. A cancel that comes after the end changes nothing."""
    return _own_end(task) or (End("cancelled", "it was cancelled") if task.cancelling else None)


def retries_left(task: Task) -> int:
    """One budget for the supervisor's corrections and the lane's resumes, so that they cannot multiply."""
    resumes = sum(finding.outcome == "rejected" for finding in task.findings("verification"))
    return task.card.contract.resumes - resumes - sum(finding.retries for finding in task.findings("execution"))


def in_a_row(task: Task, outcome: StepOutcome) -> int:
    """How many of the latest steps came out so."""
    return len(list(takewhile(lambda step: step.finding.outcome == outcome, reversed(task.steps))))


def _own_end(task: Task) -> End | None:
    steps = [step for step in task.steps if step.name != "record"]
    if not steps:
        return None
    name, finding = steps[-1].name, steps[-1].finding
    tries = sum(each.outcome == finding.outcome for each in task.findings(name))
    if finding.ending:
        return End(finding.ending, finding.summary)
    if (name, finding.outcome) == ("verification", "passed"):
        return End("accepted", finding.summary)
    if (name, finding.outcome) == ("execution", "cut_off"):
        return End("interrupted", "the execution was cut off midway, and is not run again")
    if finding.outcome == "cut_off" and tries >= MOST_TRIES:
        return End("interrupted", f"the {name} was cut off {tries} times")
    if finding.outcome == "rejected" and (retries_left(task) < 0 if name == "verification" else tries >= MOST_TRIES):
        return End("failed", f"{finding.summary.rstrip('.')}; the {name} failed, and no attempt is left")
    return None
