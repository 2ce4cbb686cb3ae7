"""Cursor's agent transcripts. They hold the calls but no results, so how each call ended is unknown."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from sayso.readers.content import arguments_of, joined, tagged, text_of
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.parts import Compaction, Part, Text, ToolUse, Unknown, parts_of
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript
from sayso.text.patterns import pattern

_NAMES = {"Delete": "delete_file", "rg": "grep"}
_ARGUMENTS = {"working_directory": "workdir", "target_notebook": "notebook_path"}
_UNRECORDED = Outcome(status="unknown", truncated=True)  # so nothing is taken to be absent from its output
_HIDDEN_THOUGHT = "[REDACTED]"
# The host words these as the person's, when background work has ended.
_NOTICES = ("Briefly inform the user about the task result", "The beginning of the above subagent result")
_FROM_HOST = pattern(r"\s*(?:<[a-z]+_[a-z_]+[ >]|If the available MCP tools)")
_TIME = pattern(r"\w+, (\w+ \d+, \d{4}, \d+:\d\d [AP]M) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)")


class Row(Struct):
    role: str = ""
    type: str = ""
    status: str = ""
    message: dict[str, Any] = {}


def read(source: Source) -> Transcript:
    conversation = Conversation()
    rows = list(source.rows(Row))
    if not any(isinstance(part, ToolUse | Unknown) for row in rows if isinstance(row, Row) for part in _parts(row)):
        conversation.gap(Gap(cause="no_content"))  # some versions keep only the words
    for row in rows:
        if isinstance(row, Gap):
            conversation.gap(row)
        elif row.role == "user":
            parts = parts_of(row.message.get("content"))
            _user(conversation, joined(*(part.text for part in parts if isinstance(part, Text))))
        elif row.role == "assistant":
            _assistant(conversation, row.message.get("content"))
        elif row.type == "turn_ended" and row.status != "success":
            conversation.abort()
        elif row.role:
            conversation.unknown(row.role)
    return conversation.finish("cursor")


def _parts(row: Row) -> list[Part]:
    return list(parts_of(row.message.get("content")))


def typed_request(text: str) -> str:
    """What the person typed, without the context that the host puts around it."""
    _, opened, rest = text.rpartition("<user_query>")
    typed = rest.partition("</user_query>")[0].strip() if opened else "" if _FROM_HOST.match(text) else text
    return "" if typed.startswith(_NOTICES) else typed


def plain_call(tool: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """A call under names that show what it does."""
    if tool == "CallMcpTool" and "toolName" in arguments:
        name = f"mcp__{text_of(arguments.get('server'))}__{text_of(arguments['toolName'])}"
        return name, arguments_of(arguments.get("arguments"))
    return _NAMES.get(tool, tool), {_ARGUMENTS.get(name, name): value for name, value in arguments.items()}


def _user(conversation: Conversation, text: str) -> None:
    if typed := typed_request(text):
        conversation.time = _time(tagged(text, "timestamp") or "")
        conversation.request(typed)
    else:
        conversation.note(text)


def _assistant(conversation: Conversation, content: Any) -> None:
    continues = False
    for part in parts_of(content):
        if isinstance(part, Text):
            conversation.say(part.text.removesuffix(_HIDDEN_THOUGHT).rstrip(), continues=continues)
            continues = True
        elif isinstance(part, ToolUse):
            conversation.add(Step(part.id, *plain_call(part.name, part.arguments), _UNRECORDED))
        elif isinstance(part, Compaction):
            conversation.summary(part.summary)
        elif isinstance(part, Unknown):
            conversation.unknown(part.kind)


def _time(text: str) -> str:
    """ISO 8601 for "Monday, Jul 27, 2026, 1:46 PM (UTC-4)"."""
    if not (found := _TIME.fullmatch(text)):
        return ""
    offset = f"{found[2] or '+'}{int(found[3] or 0):02}{found[4] or '00'}"
    try:
        return datetime.strptime(f"{found[1]} {offset}", "%b %d, %Y, %I:%M %p %z").isoformat()
    except ValueError:
        return ""
