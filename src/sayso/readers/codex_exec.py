"""The events that `codex exec --json` prints. They hold neither the prompt nor the text of a patch."""

import shlex
from typing import Any

from msgspec import Struct

from sayso.readers import outcomes
from sayso.readers.codex.calls import SHELL, command_line
from sayso.readers.content import arguments_of, text_of
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript

_FILE_TOOLS = {"add": "create_file", "delete": "delete_file"}
_NO_CALLS = ("reasoning", "error", "todo_list")


class Change(Struct):
    path: str = ""
    kind: str = ""


class Item(Struct):
    id: str = ""
    type: str = ""
    item_type: str = ""  # `type`, in the first versions
    status: str = ""
    text: str = ""
    command: str = ""
    aggregated_output: str = ""
    exit_code: int | None = None
    changes: list[Change] = []
    server: str = ""
    tool: str = ""
    arguments: Any = None
    query: str = ""
    prompt: str | None = None
    result: dict[str, Any] | None = None
    error: dict[str, Any] | None = None


class Event(Struct):
    type: str = ""
    thread_id: str = ""
    item: Item | None = None


def read(source: Source) -> Transcript:
    conversation = Conversation()
    started: dict[str, list[Step]] = {}
    for event in source.rows(Event, amid_logs=True):
        if isinstance(event, Gap):
            conversation.gap(event)
        elif event.type == "thread.started":
            conversation.session = event.thread_id
        elif event.type == "turn.started":
            started.clear()  # ids start again
            conversation.unrecorded_request()
        elif event.type == "turn.failed":
            conversation.abort()
        elif event.item:
            event.item.type = event.item.type or event.item.item_type
            _take(conversation, event.item, started, completed=event.type == "item.completed")
    return conversation.finish("codex-exec")


def _take(conversation: Conversation, item: Item, started: dict[str, list[Step]], *, completed: bool) -> None:
    if item.type in ("agent_message", "assistant_message"):
        conversation.say(item.text if completed else "")
    elif item.type not in _NO_CALLS:
        if not started.get(item.id):  # a patch may name its files only when it has ended
            started[item.id] = [conversation.add(Step(item.id, *call)) for call in _calls(item)]
        for step in started.pop(item.id) if completed else ():
            step.outcome = _outcome(item)


def _calls(item: Item) -> list[tuple[str, dict[str, Any]]]:
    if item.type == "command_execution":
        return [(SHELL, {"cmd": _without_shell(item.command)})]
    if item.type == "file_change":
        return [(_FILE_TOOLS.get(change.kind, "edit_file"), {"path": change.path}) for change in item.changes]
    if item.type == "mcp_tool_call":
        return [(f"mcp__{item.server}__{item.tool}", arguments_of(item.arguments))]
    given = {"query": item.query, "prompt": item.prompt}
    return [(item.tool or item.type, {name: value for name, value in given.items() if value})]


def _without_shell(command: str) -> str:
    """The script inside `bash -lc '...'`."""
    try:
        words = shlex.split(command)
    except ValueError:
        return command
    return words[-1] if words and command_line(words) == words[-1] else command


def _outcome(item: Item) -> Outcome:
    text = item.aggregated_output or text_of((item.error or {}).get("message") or (item.result or {}).get("content"))
    if item.status == "declined":
        return Outcome(text, "denied")
    if item.status == "in_progress":
        return Outcome(text, "running")
    if item.exit_code is not None:
        return outcomes.exited(text, item.exit_code)
    if item.status == "failed":
        return outcomes.errored(text)
    return Outcome(text, "unknown") if item.type == "command_execution" else outcomes.inferred(text, item.tool)
