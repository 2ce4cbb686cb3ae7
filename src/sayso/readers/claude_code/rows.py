"""The fields of a Claude Code row that matter. Decoding skips the rest, which is most of the file."""

from typing import Any

from msgspec import Struct, field


class Block(Struct):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: Any = None
    is_error: bool | None = None


class Message(Struct):
    id: str = ""
    model: str = ""
    content: str | list[Block] = ""

    def blocks(self) -> list[Block]:
        return [Block("text", self.content)] if isinstance(self.content, str) else self.content


class Details(Struct, rename="camel"):
    """The host's own account of a result."""

    stdout: str = ""
    stderr: str = ""
    interrupted: bool = False
    background_task_id: str = ""
    is_async: bool = False
    agent_id: str = ""
    total_tool_use_count: int | None = None


class Attachment(Struct, rename="camel"):
    type: str = ""
    prompt: Any = None
    content: Any = None
    snippet: Any = None
    plan_content: Any = None


class Origin(Struct):
    kind: str = ""


class Progress(Struct):
    message: "Row | str | None" = None  # a subagent's row


class Denial(Struct):
    tool_use_id: str = ""


class Row(Struct, rename="camel"):
    type: str = ""
    subtype: str = ""
    uuid: str = ""
    parent_uuid: str | None = None
    session_id: str = ""
    cwd: str = ""
    timestamp: str = ""
    message: Message | None = None
    origin: Origin | None = None
    is_meta: bool = False
    is_sidechain: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    tool_use_result: Details | str | list[Any] | None = None
    tool_denial_kind: str | None = None
    calling_row: str = field(default="", name="sourceToolAssistantUUID")
    attachment: Attachment | None = None
    operation: str = ""  # on the queue of input
    content: Any = None
    data: Progress | None = None
    progress_of: str | None = field(default=None, name="parentToolUseID")
    stream_parent: str | None = field(default=None, name="parent_tool_use_id")
    stream_session: str = field(default="", name="session_id")
    stream_result: Details | str | list[Any] | None = field(default=None, name="tool_use_result")
    stream_failed: bool = field(default=False, name="is_error")
    stream_denials: list[Denial] = field(default_factory=list, name="permission_denials")

    def details(self) -> Details:
        details = self.tool_use_result or self.stream_result
        return details if isinstance(details, Details) else Details()


def is_masked(id: str) -> bool:
    return not id or "REDACTED" in id
