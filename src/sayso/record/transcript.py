"""A conversation as the readers hand it on, whatever format it came in."""

from typing import Any, Literal

from msgspec import Struct

Status = Literal[
    "ok",  # the host reported no error; behind a pipe that says little
    "failed",
    "denied",  # by the person, a permission rule or a hook
    "not_run",  # cancelled before it started
    "interrupted",  # timed out, killed or aborted midway
    "running",  # in the background when its result was recorded
    "unknown",  # the record holds no result
]


class Call(Struct, frozen=True, kw_only=True):
    """One use of a tool, with its result."""

    id: str
    number: int  # position in the transcript, from 1
    tool: str  # as the host names it
    arguments: dict[str, Any]  # free-form input stands under "input"
    output: str = ""  # without the host's wrapping
    status: Status = "ok"
    exit_code: int | None = None
    truncated: bool = False  # the host kept only part of the output
    cwd: str = ""
    actor: Literal["agent", "subagent", "user", "host"] = "agent"
    job: str = ""  # the background job that this call started or reports on
    seen_inside: bool = False  # it ran a subagent or script whose own calls are all in the record


class Gap(Struct, frozen=True, kw_only=True):
    """A part of the conversation that the record does not show."""

    cause: Literal[
        "corrupt_line",
        "missing_history",  # a summary or a reference stands for earlier items, or only the file's end was read
        "unknown_item",  # something that may be a call, in a shape that no reader knows
        "no_content",  # a trace was recorded without its messages or its tools' arguments
    ]
    line: int | None = None
    detail: str = ""  # an unknown item's type

    def describe(self) -> str:
        """A clause that says what is missing."""
        if self.cause == "corrupt_line":
            return f"line {self.line} is corrupt" if self.line else "a part of the record is corrupt"
        if self.cause == "unknown_item":
            return f"an item that may be a call could not be read ({self.detail})"
        return "the trace was recorded without content" if self.cause == "no_content" else "earlier history is missing"


UNREAD_START = Gap(cause="missing_history", detail="not read")  # the file has it, but only its end was read


class Turn(Struct, frozen=True, kw_only=True):
    """One human request and all that followed it."""

    number: int  # from 1
    request: str  # never an injected correction
    message: str  # the agent's final message; empty when it has none
    calls: tuple[Call, ...] = ()
    remarks: tuple[str, ...] = ()  # what the agent said in this turn before its final message
    context: tuple[str, ...] = ()  # text from the host: summaries, instructions, teammates' messages, hook feedback
    attached: tuple[str, ...] = ()  # files and hook output that the host showed the agent without a call
    gaps: tuple[Gap, ...] = ()
    model: str = ""
    started: str = ""  # ISO 8601, where the record has it


class Tool(Struct, frozen=True, kw_only=True):
    """A tool that was offered to the agent."""

    name: str
    description: str = ""
    read_only: bool | None = None  # what its MCP annotations say, if they do


class Transcript(Struct, frozen=True, kw_only=True):
    format: str
    turns: tuple[Turn, ...]
    cwd: str = ""
    session: str = ""
    tools: tuple[Tool, ...] | None = None  # None when the record does not say
