"""Each DBOS workflow carries a task on until it ends or must wait, so a waiting task holds no worker."""

import os

import sqlalchemy as sa
from dbos import EnqueueOptions

from sayso.lane.database import client
from sayso.lane.types import FORMAT_VERSION

QUEUE = "sayso-lane"
WORKFLOW = "sayso.leg"  # pending work is stored under this name
# DBOS's own version is a hash of the code, which would strand all pending work at each upgrade.
VERSION = f"format-{FORMAT_VERSION}"


def enqueue(connection: sa.Connection, task_id: str, delay_seconds: float = 0) -> None:
    """The workflow exists only if the transaction commits. DBOS runs one workflow of a task at a time."""
    options: EnqueueOptions = {
        "queue_name": QUEUE,
        "workflow_name": WORKFLOW,
        "workflow_id": f"{task_id}/{os.urandom(8).hex()}",
        "queue_partition_key": task_id,
        "app_version": VERSION,
    }
    if delay_seconds:
        options["delay_seconds"] = delay_seconds
    client(connection.engine).enqueue_in_transaction(connection, options, task_id)


def set_alarm(engine: sa.Engine, task_id: str, seconds: float) -> None:
    """A task has one alarm, however often it is woken in between."""
    alarms = client(engine).list_workflows(workflow_id_prefix=f"{task_id}/", status="DELAYED", load_input=False)
    if alarms:
        client(engine).set_workflow_delay(alarms[0].workflow_id, delay_seconds=seconds)
        return
    with engine.begin() as connection:
        enqueue(connection, task_id, seconds)
