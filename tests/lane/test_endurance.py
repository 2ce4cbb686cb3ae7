"""What survives `kill -9`, an upgrade, and several workers."""

import json
import shutil
import signal
import sys
from collections import Counter
from pathlib import Path

from support.command_line import sayso
from support.lane import DONE, GATE, PLAN, WORK, outcomes, says, until

import sayso as package
from sayso.lane.database import client
from sayso.lane.sequence import ORDER
from sayso.lane.status import status_of
from sayso.lane.tasks import each_task, read_changes, wake

# A worker that kills itself once the step's work is done, and before that is on record.
DIES_IN = """
import os, sys
from sayso.cli import main
from sayso.lane import changes

def end_step(engine, task_id, step, *rest, real=changes.end_step):
    if step.name == os.environ["FATAL_STEP"]:
        os.kill(os.getpid(), 9)
    real(engine, task_id, step, *rest)

changes.end_step = end_step
sys.exit(main())
"""


def workflows_are_done(lane):
    return not client(lane.engine).list_workflows(status=["ENQUEUED", "PENDING"])


def test_task_survives_a_kill_in_every_step_but_the_execution(lane):
    card, names = lane.card(), [name for name in ORDER if name != "execution"]
    task_id = lane.submit(card)
    for name in names:
        assert lane.worker(program=[sys.executable, "-c", DIES_IN], FATAL_STEP=name).wait(90) == -signal.SIGKILL
    lane.worker()
    task = lane.reaches(task_id, "accepted")
    assert [name for name, outcome in outcomes(task) if outcome == "cut_off"] == names
    assert card.runs().count("execution") == 1
    assert len(lane.journal()) == 1


def test_execution_that_was_cut_off_is_not_run_again(lane):
    card = lane.card(execution=f'{WORK}\n{GATE}\ntouch "$desk/survived"')
    task_id, worker = lane.submit(card), lane.worker()
    card.reach_gate()
    assert status_of(lane.engine, lane.task(task_id)).word == "running"
    worker.kill()
    until(lambda: status_of(lane.engine, lane.task(task_id)).word == "stalled")
    lane.worker()
    task = lane.reaches(task_id, "interrupted")
    assert [file.diff[1:] for file in read_changes(lane.engine, task_id)] == [("-old", "+new")]
    card.open_gate()
    lane.run(lane.card(), "accepted")
    assert card.runs().count("execution") == 1
    assert not (card.desk / "survived").exists()
    assert task.record.restore.startswith("sayso restore ")


def test_upgrade_carries_pending_work_on_and_dispatches_nothing_twice(lane, tmp_path):
    done, pending, worker = lane.card(), lane.card(plan=f"{GATE}\n{says(PLAN)}"), lane.worker()
    accepted, pending_id = lane.run(done, "accepted"), lane.submit(pending)
    pending.reach_gate()
    worker.kill()
    pending.open_gate()
    newer = shutil.copytree(Path(package.__file__).parent, tmp_path / "newer/sayso") / "lane/worker.py"
    source = newer.read_text()
    newer.write_text(source.replace("            pass\n", "            print('upgraded', flush=True)\n"))
    wake(lane.engine, accepted.id)
    lane.worker(PYTHONPATH=str(tmp_path / "newer"))
    lane.reaches(pending_id, "accepted")
    until(lambda: workflows_are_done(lane))
    assert "upgraded" in (tmp_path / "worker-1.log").read_text()
    assert (lane.task(accepted.id), done.runs()) == (accepted, ["plan", "review", "execution"])


def test_terminated_worker_finishes_its_step_and_hands_the_task_on(lane):
    card = lane.card(execution=f"{GATE}\n{WORK}\n{says(DONE)}")
    task_id, worker = lane.submit(card), lane.worker()
    card.reach_gate()
    worker.terminate()
    until(lambda: "stopping" in (lane.folder / "worker-0.log").read_text())
    card.open_gate()
    assert worker.wait(90) == 0
    assert outcomes(lane.task(task_id))[-1] == ("execution", "passed")
    assert status_of(lane.engine, lane.task(task_id)).word == "queued"
    lane.worker()
    lane.reaches(task_id, "accepted")


def test_tasks_take_turns_in_a_workspace_and_in_a_folder_of_it(lane):
    outer = lane.card(execution=f"{GATE}\n{WORK}\n{says(DONE)}")
    inner, cancelled = lane.card(workspace=outer.workspace / "inner"), lane.card(workspace=outer.workspace)
    outer_id, cancelled_id, inner_id = map(lane.submit, (outer, cancelled, inner))
    lane.worker(), lane.worker()
    outer.reach_gate()
    until(lambda: outer_id in lane.task(inner_id).note)
    sayso("task", "cancel", cancelled_id)
    lane.reaches(cancelled_id, "cancelled")
    lane.run(lane.card(), "accepted")
    assert (lane.task(inner_id).steps, cancelled.runs()) == ((), [])
    outer.open_gate()
    lane.reaches(inner_id, "accepted")


def test_only_a_worker_with_the_backup_adopts_a_task(postgres_lane, tmp_path):
    lane = postgres_lane
    card = lane.card(plan=f"{GATE}\n{says(PLAN)}")
    task_id, first = lane.submit(card), lane.worker()
    card.reach_gate()
    lane.worker("--lease=5", SAYSO_HOME=str(tmp_path / "other-machine"))
    first.kill()
    card.open_gate()
    until(lambda: "waits for a worker" in lane.task(task_id).note)
    assert card.runs() == ["plan"]
    lane.worker()
    lane.reaches(task_id, "accepted")
    assert [entry["task"] for entry in lane.journal()] == [task_id]


def test_worker_outlives_the_loss_of_its_connections(postgres_lane):
    lane = postgres_lane
    card = lane.card(execution=f"{GATE}\n{WORK}\n{says(DONE)}")
    task_id = lane.submit(card)
    lane.worker()
    card.reach_gate()
    with lane.engine.connect() as connection:
        others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        assert connection.exec_driver_sql(f"SELECT pg_terminate_backend(pid) FROM {others}").all()
    card.open_gate()
    lane.reaches(task_id, "accepted")
    lane.run(lane.card(), "accepted")


def test_lane_stores_json_and_no_pickle(lane):
    task = lane.run(lane.card(), "accepted")
    with lane.engine.connect() as connection:
        outputs = connection.exec_driver_sql("SELECT output FROM operation_outputs").scalars().all()
    assert {json.loads(output) for output in outputs} <= {True, False}
    assert len(outputs) >= len(task.steps) - 1


def test_200_tasks_on_3_workers_with_one_killed_midway(postgres_lane):
    lane = postgres_lane
    # The agent of one task waits, so that the kill is certain to find its worker in the midst of an execution.
    cards = [lane.card(**({"execution": GATE} if number == 100 else {})) for number in range(200)]
    ids = [lane.submit(card) for card in cards]
    workers = {str(worker.pid): worker for worker in (lane.worker(), lane.worker(), lane.worker())}
    until((cards[100].desk / "at-gate").exists, patience=600)
    workers[lane.task(ids[100]).steps[-1].worker.split("-")[-2]].kill()
    for task_id in ids:
        until(lambda task_id=task_id: lane.task(task_id).record, patience=600)
    until(lambda: workflows_are_done(lane))

    tasks = list(each_task(lane.engine))
    assert {task.id: task.state for task in tasks} == dict.fromkeys(ids, "accepted") | {ids[100]: "interrupted"}
    assert Counter(entry["task"] for entry in lane.journal()) == Counter(ids)
    assert all(card.runs() == ["plan", "review", "execution"] for card in cards)
    assert len({step.worker for task in tasks for step in task.steps}) == 3
