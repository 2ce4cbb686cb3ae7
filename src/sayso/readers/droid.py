"""Sessions of Factory's Droid: Anthropic's messages, each in a row of its own."""

from typing import Any

from msgspec import Struct

from sayso.readers.conversation import Outcome, Step
from sayso.readers.messages import Messages
from sayso.readers.parts import ToolResult
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript
from sayso.text.patterns import pattern

_NAMES = {"Create": "create_file"}
_FAILED = pattern(r"(?:Error: )?Command failed \(exit code: (-?\d{1,10})\)\s*")


class Row(Struct, rename="camel"):
    type: str = ""
    id: str = ""
    cwd: str = ""
    timestamp: str = ""
    summary_text: str = ""
    message: dict[str, Any] | None = None


class _Messages(Messages):
    def outcome(self, step: Step, result: ToolResult) -> Outcome:
        if isinstance(result.content, str) and (failed := _FAILED.match(result.content)):
            result.content = f"Exit code {failed[1]}\n{result.content[failed.end() :]}"
        return super().outcome(step, result)


def read(source: Source) -> Transcript:
    messages = _Messages()
    conversation = messages.conversation
    for row in source.rows(Row):
        if isinstance(row, Gap):
            conversation.gap(row)
        elif row.type == "session_start":
            conversation.session, conversation.cwd = row.id, row.cwd
        elif row.type == "compaction_state":
            conversation.summary(row.summary_text)
        elif row.message:
            conversation.time = row.timestamp
            messages.take(row.message)
    for step in conversation.steps():
        step.tool = _NAMES.get(step.tool, step.tool)
    return conversation.finish("droid")
