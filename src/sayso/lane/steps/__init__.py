"""The work of each step. A step reads its task and returns a finding; it writes nothing to the task itself."""

from collections.abc import Callable

from sayso.lane.steps import approving, executing, planning, preparing
from sayso.lane.steps.context import StepContext
from sayso.lane.types import Finding, StepName

WORK: dict[StepName, Callable[[StepContext], Finding]] = {
    "preflight": preparing.preflight,
    "backup": preparing.back_up,
    "plan": planning.plan,
    "review": planning.review,
    "approval": approving.ask,
    "execution": executing.execute,
    "verification": executing.verify,
}
