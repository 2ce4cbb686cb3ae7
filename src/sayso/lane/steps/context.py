"""What a step works with, and how it runs an agent."""

import time
from collections import deque
from collections.abc import Callable, Iterable

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from sayso.approval import AutoApprove
from sayso.completion import Judge
from sayso.contract.changes import own_writes
from sayso.contract.locking import Lock
from sayso.errors import SaysoError
from sayso.lane.isolation import job_for
from sayso.lane.prompts import prompt
from sayso.lane.types import Ending, Finding, StepName, Task
from sayso.supervisor.runs import supervise
from sayso.supervisor.types import Observer, RunResult
from sayso.text.decoding import decode_text
from sayso.text.sanitise import one_line
from sayso.text.secrets import mask

_LINE_LIMIT = 600
_MOST_LINES = 100
_LAST_ERRORS = 5


class StepContext(Struct, frozen=True):
    task: Task
    engine: sa.Engine
    judge: Judge | None
    approval_seconds: float
    is_called_off: Callable[[], bool]


class Stopped(Exception):
    """Ends the task from within a step."""

    def __init__(self, ending: Ending, reason: str, evidence: Iterable[str] = ()) -> None:
        self.finding = Finding("stopped", line(reason), lines(evidence), ending)


class _LastErrors(Observer):
    def __init__(self) -> None:
        self.said: deque[str] = deque(maxlen=_LAST_ERRORS)

    def agent_said(self, line: str, *, is_followed: bool) -> None:
        if line.strip():
            self.said.append(f"the agent's standard error: {line}")


def run_agent(context: StepContext, name: StepName, lock: Lock, retries: int) -> RunResult:
    """Runs it as `sayso run` does. Any step but the execution finds the workspace read-only.

    If the agent crashed, its last words come first among the notices.
    """
    card, errors = context.task.card, _LastErrors()
    job = replace(
        job_for(card, card.reviewer if name == "review" else card.agent),
        contract=lock,
        retries=retries,
        read_only=name != "execution",
        stdin=prompt(context.task, name).encode(errors="replace"),
    )
    deadline = time.monotonic() + card.timeout
    result = supervise(job, AutoApprove(), errors, stop=lambda: time.monotonic() > deadline or context.is_called_off())
    if result.outcome == "interrupted" and time.monotonic() > deadline:
        reason = f"the {name} took longer than the card's timeout of {card.timeout:g} s"
        raise Stopped("interrupted", reason, errors.said)
    if result.outcome == "interrupted":
        raise Stopped("cancelled", f"it was cancelled during the {name}")
    if result.agent_exit:
        printed = mask(decode_text(result.answer)).strip().splitlines()[-_LAST_ERRORS:]  # some hosts complain there
        result.notices[:0] = errors.said or [f"the agent's output: {each}" for each in printed]
    return result


def faults_of(result: RunResult) -> tuple[str, ...]:
    """What the supervisor holds against a run, beyond the contract."""
    return tuple(problem.text for problem in result.problems if problem.about not in ("check", "scope"))


def require_untouched(lock: Lock, moment: str) -> None:
    """A plan, its approval and the backup all hold for the workspace as the pre-flight saw it."""
    with own_writes(lock) as changes:
        if changes is None:
            raise SaysoError("the workspace could not be compared with its snapshot")
    if changes:
        evidence = (f"{how}: {path}" for path, how in changes.items())
        raise Stopped("refused", f"the workspace changed {moment}; submit the card again", evidence)


def line(text: str) -> str:
    """A safe line: masked, sanitised and of bounded length."""
    return one_line(text, _LINE_LIMIT)


def lines(texts: Iterable[str]) -> tuple[str, ...]:
    """Safe lines. A long list loses its end, so put what matters first."""
    every = list(texts)
    rest = [f"and {len(every) - _MOST_LINES} more"] if len(every) > _MOST_LINES else []
    return tuple(map(line, every[:_MOST_LINES] + rest))
