"""Claude Code's hooks."""

from sayso.guard.events import Display, Event, Reply, Stop, TurnStart
from sayso.hosts import TOOL_TIMEOUT, TURN_TIMEOUT, Hooked, Payload, common
from sayso.hosts.common import after_tool, before_tool, origin_of, text

EVENTS = (
    Hooked("UserPromptSubmit", TURN_TIMEOUT),
    Hooked("PreToolUse", TOOL_TIMEOUT, "*"),
    Hooked("PostToolUse", TOOL_TIMEOUT, "*"),
    Hooked("PostToolUseFailure", TOOL_TIMEOUT, "*"),
    Hooked("MessageDisplay", TURN_TIMEOUT),
    Hooked("SubagentStop", TURN_TIMEOUT),
    Hooked("Stop", TURN_TIMEOUT),
)


def read_event(payload: Payload) -> Event | None:
    origin = origin_of("claude-code", payload)
    message = text(payload, "last_assistant_message")
    match payload.get("hook_event_name"):
        case "UserPromptSubmit" if not text(payload, "prompt").lstrip().startswith("<task-notification>"):
            return TurnStart(origin, text(payload, "prompt"))
        case "PreToolUse":
            return before_tool(origin, payload)
        case "PostToolUse":
            return after_tool(origin, payload, payload.get("tool_response"), failed=False)
        case "PostToolUseFailure":
            return after_tool(origin, payload, payload.get("error"), failed=True)
        case "MessageDisplay" if payload.get("final") and not payload.get("index"):  # not one piece of a stream
            return Display(origin, text(payload, "transcript_path"), text(payload, "delta"))
        case "SubagentStop" if payload.get("agent_type") != "":  # the host's own side tasks have no type
            return Stop(origin, text(payload, "agent_transcript_path"), message)
        case "Stop":
            waiting = bool(payload.get("background_tasks") or payload.get("session_crons"))
            return Stop(origin, text(payload, "transcript_path"), message, may_continue=waiting)
    return None


def write_reply(reply: Reply) -> Payload:
    if reply.replacement:
        return {"hookSpecificOutput": {"hookEventName": "MessageDisplay", "displayContent": reply.replacement}}
    return common.write_reply(reply)
