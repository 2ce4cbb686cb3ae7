"""What the first release stored still opens, and what a later one stores is refused by name."""

import json

import pytest
import sqlalchemy as sa
from support.approvals import proposal, store_task

from sayso.contract.parsing import parse_contract
from sayso.errors import SaysoError
from sayso.lane.approval import named
from sayso.lane.status import overview_of
from sayso.lane.steps.approving import proposal_for
from sayso.lane.task_files import Attempt, TaskFiles
from sayso.lane.tasks import database_url, get_task, open_database
from sayso.lane.types import Finding, Plan, Step, Task, TaskCard, TerminalRecord

CONTRACT = {
    "scope": {"write": ["src/**"], "protect": ["src/tax.py"]},
    "check": [{"name": "tests", "run": "pytest -q"}, {"file": "src/a.py", "contains": "round"}],
}


def reviewed_task():
    card = TaskCard(
        title="Round totals",
        body="Round them.",
        workspace="/srv/billing",
        contract=parse_contract(CONTRACT),
        agent=("claude", "-p"),
        reviewer=("claude", "-p"),
        approver="release-manager",
    )
    findings = {
        "plan": Finding("passed", plan=Plan(("One.", "Two.", "Three."), ("src/a.py",))),
        "review": Finding("passed", "SHIP: It is small.", ("A test covers it.",)),
    }
    steps = (Step(number=1, name=name, worker="w", started="", finding=each) for name, each in findings.items())
    return Task(id="t1", card=card, submitted="", state="waiting", steps=tuple(steps))


def test_request_keeps_the_digest_that_the_first_release_gave_it():
    """Otherwise an upgrade voids every open link, and every approval that has not run yet."""
    assert proposal_for(reviewed_task()).digest() == "333c53e4c22fb97657b49310e1ecf8e5e1b378d45fbaad0f8f8d2df7c2f0c054"


def test_task_file_names_its_format_and_opens_without_one(fresh_home):
    files, path = TaskFiles(reviewed_task()), fresh_home / "sayso/lane/tasks/t1/attempt.json"
    files.save_attempt(Attempt("Done.", None))
    assert json.loads(path.read_text())["version"] == 1
    path.write_text('{"answer": "Done.", "transcript": null}')
    assert files.attempt() == Attempt("Done.", None)
    path.write_text('{"version": 2}')
    with pytest.raises(SaysoError, match="it has format 2"):
        files.attempt()


def test_database_of_the_first_release_gains_what_it_lacks_and_its_tasks_read_truly():
    old = open_database(database_url())
    ran = [
        Step(number=1, name="approval", worker="w", started="", finding=Finding("waiting")),
        Step(number=2, name="execution", worker="w", started="", finding=Finding("passed", faults=("it crashed",))),
    ]
    record = TerminalRecord(ending="cancelled", reason="", at="", restore="sayso restore 1 --workspace /srv/billing")
    for task_id in ("t1", "t2"):
        store_task(old, task_id, state="cancelled", steps=ran, record=record)
    named.open_request(old, proposal())
    named.withdraw(old, "t1")
    with old.begin() as connection:
        connection.exec_driver_sql("DROP TABLE sayso_changed_files")
        connection.exec_driver_sql("ALTER TABLE sayso_approval_requests DROP COLUMN withdrawn_at")

    engine = open_database(sa.make_url(f"{old.url}?timeout=30"))  # another address, so that it is opened afresh
    overview = overview_of(engine, get_task(engine, "t1"))
    assert [status.word for _, status in overview.steps] == ["withdrawn", "failed"]
    assert (overview.requests[0].at, overview.changes) == (None, None)
    assert ("whole workspace" in overview.undo.reach, overview.undo.later_tasks[0].id) == (True, "t2")
