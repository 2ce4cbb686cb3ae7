"""Codex's hooks."""

from sayso.guard.events import Event, Stop, TurnStart
from sayso.hosts import TOOL_TIMEOUT, TURN_TIMEOUT, Hooked, Payload
from sayso.hosts.common import after_tool, before_tool, origin_of, text, write_reply

__all__ = ["EVENTS", "read_event", "write_reply"]

EVENTS = (
    Hooked("UserPromptSubmit", TURN_TIMEOUT),
    Hooked("PreToolUse", TOOL_TIMEOUT, ".*"),
    Hooked("PostToolUse", TOOL_TIMEOUT, ".*"),
    Hooked("SubagentStop", TURN_TIMEOUT),
    Hooked("Stop", TURN_TIMEOUT),
)


def read_event(payload: Payload) -> Event | None:
    origin = origin_of("codex", payload)
    message = text(payload, "last_assistant_message")
    match payload.get("hook_event_name"):
        case "UserPromptSubmit" if not text(payload, "prompt").lstrip().startswith("<hook_prompt"):
            return TurnStart(origin, text(payload, "prompt"))
        case "PreToolUse":
            return before_tool(origin, payload)
        case "PostToolUse":  # a command that failed looks like one that succeeded
            return after_tool(origin, payload, payload.get("tool_response"), failed=None)
        case "SubagentStop":
            return Stop(origin, text(payload, "agent_transcript_path"), message)
        case "Stop":
            return Stop(origin, text(payload, "transcript_path"), message)
    return None
