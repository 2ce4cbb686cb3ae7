import pytest

from sayso.contract.types import Contract
from sayso.lane.sequence import end_of, next_step
from sayso.lane.types import Finding, Step, Task, TaskCard, overlap

CARD = TaskCard(title="t", body="b", workspace="/w", contract=Contract(resumes=2), agent=("a",), reviewer=("a",))


def task(*steps, cancelling=False):
    made = (
        Step(number=number, name=name, worker="w", started="", finding=Finding(outcome, retries=sum(retries)))
        for number, (name, outcome, *retries) in enumerate(steps, 1)
    )
    return Task(id="t", card=CARD, submitted="", state="running", steps=tuple(made), cancelling=cancelling)


def test_corrections_within_an_execution_draw_on_the_budget_for_resumes():
    assert next_step(task(("execution", "passed", 1), ("verification", "rejected"))) == "execution"
    assert end_of(task(("execution", "passed", 2), ("verification", "rejected"))).ending == "failed"


def test_judge_failures_and_crashes_use_no_attempt():
    steps = [("verification", "no_judge")] * 9 + [("verification", "cut_off")] * 2 + [("verification", "rejected")] * 2
    assert next_step(task(*steps)) == "execution"


def test_step_that_keeps_killing_its_worker_ends_the_task():
    assert next_step(task(*[("backup", "cut_off")] * 2)) == "backup"
    assert end_of(task(*[("backup", "cut_off")] * 3)).ending == "interrupted"


def test_late_cancel_does_not_change_the_ending():
    assert end_of(task(("verification", "passed"), ("record", "cut_off"), cancelling=True)).ending == "accepted"
    assert end_of(task(("approval", "passed"), cancelling=True)).ending == "cancelled"


@pytest.mark.parametrize(("other", "expected"), [("/a/b", True), ("/a", True), ("/a/b/c", True), ("/a/bc", False)])
def test_overlap(other, expected):
    assert overlap("/a/b", other) is expected
