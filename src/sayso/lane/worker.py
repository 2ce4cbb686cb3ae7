"""A worker: takes workflows from DBOS's queue, and adopts those of dead workers."""

import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from dbos import DBOS, DBOSPortableJSONSerializer, StepOptions

from sayso.completion import Judge
from sayso.lane import workflows
from sayso.lane.database import APPLICATION, explained
from sayso.lane.liveness import Heartbeat
from sayso.lane.step_runner import StepRunner
from sayso.lane.tasks import wake
from sayso.lane.types import Step, Task

_BEAT_SECONDS = 1.0
_POLL_SECONDS = 0.2
_FOREVER = 10**9
# A step raises only if the database does not answer, and then it waits for as long as that lasts.
_ADVANCE = StepOptions(name="advance", retries_allowed=True, max_attempts=_FOREVER, backoff_rate=1)


@contextmanager
def working(
    engine: sa.Engine,
    *,
    lease_seconds: float,
    approval_seconds: float,
    explain: Callable[[Exception], str],
    tell: Callable[[Task, Step], None],
) -> Iterator[str]:
    """Works in the background, and gives the worker's name. Leaving the block waits for the step that is under way."""
    judge, name = Judge.from_environment(), f"{socket.gethostname()}-{os.getpid()}-{os.urandom(2).hex()}"
    heartbeat, leaving, gone = Heartbeat(engine, name, lease_seconds), threading.Event(), threading.Event()
    runner = StepRunner(
        engine=engine,
        worker=name,
        judge=judge,
        approval_seconds=approval_seconds,
        is_in_touch=heartbeat.is_in_touch,
        explain=explain,
        tell=tell,
    )
    with explained():
        heartbeat.beat()  # before it takes a workflow, so that others know whom to miss
        _launch(runner, leaving)
    threading.Thread(target=_beat_and_adopt, args=[heartbeat, leaving, gone], daemon=True).start()
    try:
        yield name
    finally:
        leaving.set()
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=_FOREVER)
        gone.set()


def _launch(runner: StepRunner, leaving: threading.Event) -> None:
    def advance(task_id: str) -> bool:
        if not leaving.is_set():
            return runner.advance(task_id)
        wake(runner.engine, task_id)  # for another worker
        return False

    # DBOS replays a workflow by position, so every version of sayso must keep these names and this shape.
    @DBOS.workflow(name=workflows.WORKFLOW, max_recovery_attempts=None)
    def carry_on(task_id: str) -> None:
        while DBOS.run_step(_ADVANCE, advance, task_id):
            pass

    DBOS(
        config={
            "name": APPLICATION,
            "system_database_url": runner.engine.url.render_as_string(hide_password=False),
            "application_version": workflows.VERSION,
            "executor_id": runner.worker,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
        }
    )
    DBOS.launch()
    DBOS.register_queue(
        workflows.QUEUE, worker_concurrency=1, partition_concurrency=1, polling_interval_sec=_POLL_SECONDS
    )


def _beat_and_adopt(heartbeat: Heartbeat, leaving: threading.Event, gone: threading.Event) -> None:
    while not gone.wait(_BEAT_SECONDS):
        try:
            heartbeat.beat()
            for worker in [] if leaving.is_set() else heartbeat.dead():
                DBOS.recover_workflows([worker])
                heartbeat.forget(worker)
        except Exception as error:  # an outage must not end the heartbeat
            DBOS.logger.warning("the heartbeat failed: %s", getattr(error, "orig", error))
