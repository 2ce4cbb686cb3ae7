"""Carries a task one step on. Any call may follow a crash at any point of an earlier one."""

import time
from collections.abc import Callable
from pathlib import Path

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from sayso.completion import Judge
from sayso.errors import SaysoError
from sayso.lane import changes
from sayso.lane.database import through_outages
from sayso.lane.diffs import changed_files
from sayso.lane.sequence import JUDGE_TRIES, End, end_of, in_a_row, next_step
from sayso.lane.steps import WORK
from sayso.lane.steps.approving import CANCELLED_IN_WAIT
from sayso.lane.steps.closing import close
from sayso.lane.steps.context import StepContext, Stopped, line
from sayso.lane.task_files import TaskFiles
from sayso.lane.tasks import get_task
from sayso.lane.types import Activity, FileChange, Finding, Step, Task
from sayso.lane.undo import with_end_marked
from sayso.lane.workflows import set_alarm
from sayso.supervisor.confine.reaper import GRACE

_LOOK_SECONDS = 1.0  # between a running agent's looks for a cancel
_WAITING_SECONDS = 60.0  # between looks for an expiry, or for a decision whose wake was lost
_RETRY_SECONDS = 3.0


class StepRunner(Struct, frozen=True, kw_only=True):
    engine: sa.Engine
    worker: str
    judge: Judge | None
    approval_seconds: float
    is_in_touch: Callable[[], bool]  # false once others may take this worker for dead
    explain: Callable[[Exception], str]
    tell: Callable[[Task, Step], None]  # of each step that has come to something

    def advance(self, task_id: str) -> bool:
        """Runs the task's next step, or parks the task. Returns whether there is more to do right away."""
        task = get_task(self.engine, task_id)
        if task.record:
            return False
        if task.steps and task.steps[-1].finding.outcome == "running":
            return self._cut_off(task, task.steps[-1])
        if task.cancelling and _awaits_approver(task):
            self._end(task, task.steps[-1], Stopped("cancelled", CANCELLED_IN_WAIT).finding)
            return True
        end = end_of(task)
        if not (task.steps or end) and changes.waits_for_workspace(self.engine, task):
            return False
        if not (task.cancelling or _is_within_reach(task, needs_workspace=not end)):
            return self._park(task, "queued", "it waits for a worker that has its workspace and backup", _RETRY_SECONDS)
        step = changes.begin_step(self.engine, task, next_step(task), self.worker)
        if step is None:
            return True
        return self._close(task, step, end) if end else self._work(task, step)

    def _cut_off(self, task: Task, step: Step) -> bool:
        """DBOS runs one workflow of a task at a time, so nobody is at work on this step."""
        if step.name == "execution":
            time.sleep(GRACE)  # the agent gets that long to stop, and the workspace must be free after it
        self._end(task, step, Finding("cut_off", line(f"worker {step.worker} did not finish it")))
        return True

    def _work(self, task: Task, step: Step) -> bool:
        context = StepContext(task, self.engine, self.judge, self.approval_seconds, self._watch(task.id, step))
        try:
            finding = through_outages(lambda: self._attempt(step, context))
        except Stopped as stop:
            finding = stop.finding
        except sa.exc.DBAPIError:
            raise
        except Exception as error:
            is_refusal = isinstance(error, SaysoError) and step.name != "verification"
            finding = Stopped("refused" if is_refusal else "unmeasured", self.explain(error)).finding
        if finding.ending == "cancelled" and not through_outages(lambda: get_task(self.engine, task.id)).cancelling:
            finding = Finding("cut_off", line(f"worker {self.worker} lost touch with the database"))
        self._end(task, step, finding)
        if finding.outcome == "waiting":
            return self._park(task, "waiting", finding.summary, min(_WAITING_SECONDS, self.approval_seconds))
        if finding.outcome == "no_judge" and in_a_row(task, "no_judge") + 1 < JUDGE_TRIES:
            return self._park(task, "queued", finding.summary, _RETRY_SECONDS)
        if finding.outcome == "no_judge":
            return self._park(task, "paused", f"`sayso task resume {task.id}` asks again. {finding.summary}")
        return True

    def _attempt(self, step: Step, context: StepContext) -> Finding:
        """Can be repeated after an outage, since no step turns to the database once its agent has started."""
        while not self.is_in_touch():  # the heartbeat lags after an outage, and the agent would be stopped at once
            time.sleep(_LOOK_SECONDS)
        return WORK[step.name](context)

    def _close(self, task: Task, step: Step, end: End) -> bool:
        try:
            finding, record = close(self.engine, task, end)
        except (SaysoError, OSError) as error:
            self._end(task, step, Finding("waiting", line(str(error))))
            return self._park(task, "paused", f"its record is not written yet: {error}", _WAITING_SECONDS)
        through_outages(lambda: changes.end_step(self.engine, task.id, step, finding, record))
        self.tell(task, replace(step, finding=Finding("passed", f"{record.ending}: {record.reason}")))
        return False

    def _end(self, task: Task, step: Step, finding: Finding) -> None:
        """Holds the finding until the database takes it: a step that was lost here would count as cut off."""
        if step.name == "execution" and finding.ending != "refused":
            finding, files = self._with_changed_files(task, finding)
            through_outages(lambda: changes.save_changed_files(self.engine, task.id, step, files))
        through_outages(lambda: changes.end_step(self.engine, task.id, step, finding))
        if finding != step.finding:
            self.tell(task, replace(step, finding=finding))

    def _with_changed_files(self, task: Task, finding: Finding) -> tuple[Finding, tuple[FileChange, ...] | None]:
        """Never raises: DBOS would try the step again for ever, and the task would keep its workspace."""
        try:
            return with_end_marked(task, finding), changed_files(task)
        except Exception as error:
            problem = line(f"the changed files could not be listed: {self.explain(error)}")
            return replace(finding, evidence=(problem, *finding.evidence)), None

    def _park(self, task: Task, state: Activity, note: str, seconds: float | None = None) -> bool:
        changes.park(self.engine, task.id, state, line(note))
        if seconds is not None:
            set_alarm(self.engine, task.id, seconds)
        return False

    def _watch(self, task_id: str, step: Step) -> Callable[[], bool]:
        """A test of whether the step's agent must stop: after a cancel, or once another worker may have the task."""
        looked = time.monotonic()

        def is_called_off() -> bool:
            nonlocal looked
            if not self.is_in_touch():
                return True
            if time.monotonic() - looked < _LOOK_SECONDS:
                return False
            looked = time.monotonic()
            try:
                task = get_task(self.engine, task_id)
            except sa.exc.DBAPIError:
                return False
            return task.cancelling or task.steps[-1] != step

        return is_called_off


def _awaits_approver(task: Task) -> bool:
    return any((step.name, step.finding.outcome) == ("approval", "waiting") for step in task.steps[-1:])


def _is_within_reach(task: Task, *, needs_workspace: bool) -> bool:
    """Whether this worker has the workspace, and the home with the task's lock and backup, where they are needed."""
    needs_task_files = task.passed("preflight") is not None and not task.findings("record")  # which discards them
    if needs_workspace and not Path(task.card.workspace).is_dir():
        return False
    return not needs_task_files or TaskFiles(task).are_here()
