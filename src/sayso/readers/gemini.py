"""Gemini CLI sessions: one JSON document, or rows in which a message is written again as it changes."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.content import arguments_of, joined, text_of, whole_number
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.files import load_beside
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript
from sayso.text.decoding import to_utf8
from sayso.text.patterns import pattern

_FROM_HOST = ("<session_context>", "<hook_context>", "This is the Gemini CLI.", "System: ", "Please continue.")
_TRAILER = pattern(r"(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)")
_BACKGROUND = pattern(r"Command (?:moved to|is running in) background\W{1,3}PID: (\d+)")
_NOTHING = ("(none)", "(empty)")


class Function(Struct):
    """A call, or its response."""

    id: str = ""
    name: str = ""
    args: Any = None
    response: dict[str, Any] = {}


class Part(Struct, rename="camel"):
    text: str = ""
    thought: bool = False
    function_call: Function | None = None
    function_response: Function | None = None


class ToolCall(Struct, rename="camel"):
    id: str = ""
    name: str = ""
    args: Any = None
    status: str = ""
    result: list[Part] | str | None = None
    agent_id: str = ""


class Row(Struct, rename="camel"):
    """A message, the session's header, or an update of the header."""

    id: str = ""
    type: str = ""
    timestamp: str = ""
    model: str = ""
    content: str | list[Part | str] = ""
    tool_calls: list[ToolCall] = []
    session_id: str = ""
    directories: list[str] = []
    messages: list["Row"] = []
    update: "Row | None" = field(default=None, name="$set")


def read(source: Source) -> Transcript:
    return _conversation(source).finish("gemini")


def _conversation(source: Source) -> Conversation:
    conversation = Conversation()
    conversation.session = text_of(source.header.get("sessionId"))
    rows = _latest(source.rows(Row))
    listed = {call.id for row in rows if isinstance(row, Row) for call in row.tool_calls}
    for row in rows:
        if isinstance(row, Gap):
            conversation.gap(row)
        elif row.type == "user":
            _user(conversation, row)
        elif row.type == "gemini":
            conversation.model = row.model
            conversation.say(_text(row))
            for call in row.tool_calls:
                _call(conversation, call, source.path)
            # History that was restored or rewritten keeps its calls among the content.
            for part in () if row.tool_calls else _parts(row):
                if (function := part.function_call) and function.id not in listed:
                    conversation.call(function.id, function.name, arguments_of(function.args))
        elif row.type == "error" or (row.type == "info" and _text(row).startswith("Request cancelled")):
            conversation.confirm()
            conversation.abort()
        elif row.session_id:
            conversation.session = row.session_id
            conversation.cwd = next(iter(row.directories), conversation.cwd)
    conversation.confirm()
    return conversation


def _latest(rows: Iterable[Row | Gap]) -> list[Row | Gap]:
    """The last version of each message, in the place of its first."""
    latest: dict[object, Row | Gap] = {}
    for row in rows:
        if isinstance(row, Gap):
            latest[object()] = row
            continue
        for message in (row.update or row, *(row.update or row).messages):
            unique = message.id and "REDACTED" not in message.id
            latest[message.id if unique else (message.type, message.timestamp or object())] = message
    return list(latest.values())


def _parts(row: Row) -> list[Part]:
    return [] if isinstance(row.content, str) else [part for part in row.content if isinstance(part, Part)]


def _text(row: Row) -> str:
    if isinstance(row.content, str):
        return row.content
    return joined(*(part if isinstance(part, str) else "" if part.thought else part.text for part in row.content))


def _user(conversation: Conversation, row: Row) -> None:
    for part in _parts(row):
        if part.function_response and (step := conversation.answered(part.function_response.id)):
            step.outcome = _outcome(ToolCall(name=step.tool, status="success", result=[part]))
    text = _text(row)
    conversation.time = row.timestamp
    if text.lstrip().startswith("<state_snapshot>"):
        conversation.summary(text)
    elif text.lstrip().startswith(_FROM_HOST):
        conversation.note(text)
    elif text.strip():
        conversation.offer(text)


def _call(conversation: Conversation, call: ToolCall, path: str) -> None:
    step = conversation.add(Step(call.id, call.name, arguments_of(call.args), _outcome(call), conversation.cwd))
    if call.agent_id and (data := load_beside(path, conversation.session, f"{call.agent_id}.jsonl")):
        subagent = _conversation(Source(lines=to_utf8(data)))
        step.inner = subagent.steps()
        step.seen_inside = bool(subagent.session) and subagent.is_whole() and call.status == "success"


def _outcome(call: ToolCall) -> Outcome:
    output, error = _response(call.result)
    if call.status == "cancelled":
        outcome = outcomes.errored(error or output)
        return outcome if outcome.status == "denied" else replace(outcome, status="interrupted")
    if call.status == "error" or error:
        return outcomes.errored(error or output)
    if call.status != "success":
        return Outcome(status="unknown")
    if output.startswith("<untrusted_context>"):
        output = output.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip("\n")
    if output.startswith("<tool_output_masked>"):
        return Outcome(output, truncated=True)
    return shell_outcome(output) if call.name == "run_shell_command" else outcomes.succeeded(output)


def _response(result: list[Part] | str | None) -> tuple[str, str]:
    """The output, and the error."""
    if not isinstance(result, list):
        return result or "", ""
    responses = [part.function_response.response for part in result if part.function_response]
    output = joined(*(text_of(response.get("output")) for response in responses), *(part.text for part in result))
    return output, joined(*(text_of(response.get("error")) for response in responses))


def shell_outcome(text: str) -> Outcome:
    if text.startswith(("Command was cancelled", "Command was automatically cancelled")):
        return Outcome(text, "interrupted")
    if background := _BACKGROUND.match(text):
        return Outcome(text, "running", job=background[1])
    if text.startswith("Command: "):  # early versions
        text = text.partition("\nOutput: ")[2] or text
    lines, trailer = text.removeprefix("Output: ").split("\n"), dict[str, str]()
    while len(lines) > 1 and (found := _TRAILER.fullmatch(lines[-1])) and found[1] not in trailer:
        if found[1] == "Error" and found[2] not in _NOTHING:
            break
        trailer[found[1]] = found[2]
        lines.pop()
    output = "\n".join(lines)
    # The host leaves out an exit code of zero.
    outcome = outcomes.exited("" if output in _NOTHING else output, whole_number(trailer.get("Exit Code", 0)))
    return outcome if trailer.get("Signal", "0") in ("0", *_NOTHING) else replace(outcome, status="interrupted")
