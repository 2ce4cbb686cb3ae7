"""Sessions of the pi coding agent."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.content import arguments_of, joined
from sayso.readers.conversation import Conversation, Outcome
from sayso.readers.parts import is_harmless
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript
from sayso.text.patterns import pattern

_STOPPED = pattern(r"Command (?:aborted|timed out after \d+ seconds?)\s*\Z")


class Block(Struct):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    arguments: Any = None


class Message(Struct, rename="camel"):
    role: str = ""
    content: str | list[Block] = ""
    model: str = ""
    stop_reason: str = ""
    tool_call_id: str = ""
    is_error: bool = False
    command: str = ""  # this and the rest: a command that the person ran
    output: str = ""
    exit_code: int | None = None
    cancelled: bool = False
    truncated: bool = False


class Row(Struct):
    type: str = ""
    id: str = ""
    cwd: str = ""
    timestamp: str = ""
    summary: str = ""
    content: str | list[Block] = ""
    message: Message | None = None


def read(source: Source) -> Transcript:
    conversation = Conversation()
    for row in source.rows(Row):
        if isinstance(row, Gap):
            conversation.gap(row)
        elif row.type == "session":
            conversation.session, conversation.cwd = row.id, row.cwd
        elif row.type in ("compaction", "branch_summary"):
            conversation.summary(row.summary)
        elif row.type == "custom_message":
            conversation.note(_text(row.content))
        elif row.type == "message" and row.message:
            conversation.time = row.timestamp
            _message(conversation, row.message)
    return conversation.finish("pi")


def _message(conversation: Conversation, message: Message) -> None:
    if message.role == "user":
        conversation.request(_text(message.content) or "[image]")
    elif message.role == "assistant":
        _assistant(conversation, message)
    elif message.role == "toolResult":
        if step := conversation.answered(message.tool_call_id):
            step.outcome = _outcome(_text(message.content), failed=message.is_error)
        else:
            conversation.stray_result(message.tool_call_id)
    elif message.role == "bashExecution":
        outcome = replace(outcomes.exited(message.output, message.exit_code), truncated=message.truncated)
        conversation.user_command(
            message.command, replace(outcome, status="interrupted") if message.cancelled else outcome
        )
    else:
        conversation.note(_text(message.content))


def _assistant(conversation: Conversation, message: Message) -> None:
    conversation.model = message.model
    conversation.say(_text(message.content))
    aborted = message.stop_reason in ("aborted", "error")
    for block in message.content if isinstance(message.content, list) else ():
        if block.type == "toolCall":
            step = conversation.call(block.id, block.name, arguments_of(block.arguments))
            if aborted:
                step.outcome = Outcome(status="not_run")
        elif not is_harmless(block.type):
            conversation.unknown(block.type)
    if aborted:
        conversation.abort()


def _outcome(text: str, *, failed: bool) -> Outcome:
    if not failed:
        return outcomes.succeeded("" if text == "(no output)" else text)
    outcome = outcomes.errored(text)
    return replace(outcome, status="interrupted") if _STOPPED.search(text[-80:]) else outcome


def _text(content: str | list[Block]) -> str:
    return content if isinstance(content, str) else joined(*(block.text for block in content))
