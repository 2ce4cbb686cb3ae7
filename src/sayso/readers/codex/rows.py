"""The fields of a Codex row that matter."""

from typing import Any

from msgspec import Struct


class Payload(Struct):
    """A response item, an event, or the item inside an event."""

    type: str = ""
    id: str | None = None
    call_id: str | None = None
    role: str = ""
    phase: str | None = None
    content: Any = None
    message: Any = None
    name: str = ""
    arguments: Any = None
    input: Any = None
    action: Any = None
    output: Any = None
    cwd: str = ""
    history_base: object = None  # of a fork whose earlier turns stay in another file
    model: str | None = None
    item: "Payload | None" = None
    command: Any = None
    process_id: str | int | None = None
    source: Any = None
    status: Any = None
    success: bool | None = None
    exit_code: int | None = None
    aggregated_output: str | None = None
    stdout: str | None = None
    stderr: str | None = None
    changes: Any = None
    agent_thread_id: str = ""


class Row(Payload):
    """The earliest rollouts have no envelope: there, a row is its own payload."""

    timestamp: str = ""
    payload: Payload | None = None
