"""The part of the hook protocol that the hosts share."""

from sayso.hosts import Payload
from sayso.live.events import AfterTool, BeforeTool, Origin, Reply


def text(payload: Payload, key: str) -> str:
    value = payload.get(key)
    return value if isinstance(value, str) else ""


def table(payload: Payload, key: str) -> Payload:
    value = payload.get(key)
    return value if isinstance(value, dict) else {}


def origin_of(host: str, payload: Payload) -> Origin:
    return Origin(host, text(payload, "session_id"), text(payload, "cwd"), text(payload, "agent_id"))


def before_tool(origin: Origin, payload: Payload) -> BeforeTool:
    return BeforeTool(origin, text(payload, "tool_use_id"), text(payload, "tool_name"), payload.get("tool_input"))


def after_tool(origin: Origin, payload: Payload, output: object, *, failed: bool | None) -> AfterTool:
    return AfterTool(*before_tool(origin, payload), output, failed)


def write_reply(reply: Reply) -> Payload:
    blocking = {"decision": "block", "reason": reply.correction} if reply.correction else {}
    return blocking | ({"systemMessage": reply.notice} if reply.notice else {})
