"""Sessions of Qwen Code: rows like Claude Code's, around the parts and tools of Gemini CLI."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.content import dug, joined, text_of
from sayso.readers.conversation import Outcome, Step
from sayso.readers.gemini import shell_outcome
from sayso.readers.messages import Messages
from sayso.readers.parts import Text, ToolResult, parts_of
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript
from sayso.text.patterns import pattern

_SHELL = "run_shell_command"
_HOOK_CONTEXT = "<qwen:"
_TYPED = (None, "cron", "realtime_message")  # the subtypes of a user row that start a turn
_BACKGROUND = pattern(r"Background (?:shell|command) started\b[^\n]{0,80}?\s(?:id|PID): ([\w-]+)")


class Row(Struct, rename="camel"):
    type: str = ""
    subtype: str | None = None
    session_id: str = ""
    cwd: str = ""
    timestamp: str = ""
    model: str = ""
    message: dict[str, Any] | None = None
    tool_call_result: dict[str, Any] | None = None


class _Messages(Messages):
    status: Any = None  # the host's own word on the result that is being read

    def outcome(self, step: Step, result: ToolResult) -> Outcome:
        output, error = (text_of(dug(result.content, key)) for key in ("output", "error"))
        text = error or output
        if step.tool == _SHELL and text.startswith("Command: "):  # it ran, whatever the status
            return shell_outcome(text)
        if self.status == "cancelled":
            outcome = outcomes.errored(text)
            return outcome if outcome.status == "denied" else replace(outcome, status="interrupted")
        if error or self.status == "error":
            return outcomes.errored(text)
        if step.tool != _SHELL:
            return outcomes.succeeded(text)
        if step.arguments.get("is_background") is True or _BACKGROUND.match(text):
            return Outcome(text, "running", job=started[1] if (started := _BACKGROUND.match(text)) else "")
        return (
            shell_outcome(text)
            if text.startswith("Command was")
            else replace(outcomes.succeeded(text), status="unknown")
        )


def read(source: Source) -> Transcript:
    messages = _Messages()
    conversation = messages.conversation
    for row in source.rows(Row):
        if isinstance(row, Gap):
            conversation.gap(row)
            continue
        conversation.session = row.session_id or conversation.session
        conversation.cwd = row.cwd or conversation.cwd
        conversation.model = row.model or conversation.model
        conversation.time = row.timestamp
        if row.subtype == "chat_compression":
            conversation.summary("")
        elif row.message and row.type == "user":
            _user(messages, row.subtype, row.message)
        elif row.message:
            messages.status = dug(row.tool_call_result, "status")
            messages.take(row.message | {"role": "assistant" if row.type == "assistant" else "tool"})
    return conversation.finish("qwen")


def _user(messages: Messages, subtype: str | None, message: dict[str, Any]) -> None:
    conversation = messages.conversation
    texts = [part.text for part in parts_of(message.get("parts")) if isinstance(part, Text)]
    typed = messages.user_text.typed([text for text in texts if not text.startswith(_HOOK_CONTEXT)])
    if subtype in _TYPED and (typed or not texts):
        conversation.request(typed or "[image]")
    elif subtype == "mid_turn_user_message" and typed:
        conversation.amend(typed)
    else:
        conversation.note(typed)
    conversation.note(joined(*(text for text in texts if text.startswith(_HOOK_CONTEXT))))
