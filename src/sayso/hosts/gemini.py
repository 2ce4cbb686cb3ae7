"""Gemini CLI's hooks."""

from sayso.guard.events import Event, Reply, Stop, TurnStart
from sayso.hosts import TOOL_TIMEOUT, TURN_TIMEOUT, Hooked, Payload, common
from sayso.hosts.common import after_tool, before_tool, origin_of, table, text

EVENTS = (
    Hooked("BeforeAgent", TURN_TIMEOUT),
    Hooked("BeforeTool", TOOL_TIMEOUT, ".*"),
    Hooked("AfterTool", TOOL_TIMEOUT, ".*"),
    Hooked("AfterAgent", TURN_TIMEOUT),
)


def read_event(payload: Payload) -> Event | None:
    origin = origin_of("gemini", payload)
    match payload.get("hook_event_name"):
        case "BeforeAgent":
            return TurnStart(origin, text(payload, "prompt"))
        case "BeforeTool":
            return before_tool(origin, payload)
        case "AfterTool":
            response = table(payload, "tool_response")
            is_shell = payload.get("tool_name") == "run_shell_command"
            exited_badly = is_shell and "\nExit Code: " in text(response, "llmContent")  # no such line for zero
            failed = bool(response.get("error")) or exited_badly
            return after_tool(origin, payload, response.get("llmContent"), failed=failed)
        case "AfterAgent":
            said = text(payload, "prompt_response").removesuffix("[no response text]")
            return Stop(origin, text(payload, "transcript_path"), said, accumulated=True)
    return None


def write_reply(reply: Reply) -> Payload:
    return common.write_reply(common.as_block(reply), "BeforeAgent")
