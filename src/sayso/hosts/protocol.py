"""The part of the hook protocol that the hosts share."""

from typing import Any, NamedTuple

from sayso.guard.events import AfterTool, BeforeTool, Origin, Reply, Stop

Payload = dict[str, Any]


class Hooked(NamedTuple):
    """One of a host's events that must reach `sayso hook`."""

    name: str
    timeout: int  # seconds
    matcher: str | None = None  # the tools that it is about; None where the event takes no matcher


def text(payload: Payload, key: str) -> str:
    value = payload.get(key)
    return value if isinstance(value, str) else ""


def table(payload: Payload, key: str) -> Payload:
    value = payload.get(key)
    return value if isinstance(value, dict) else {}


def tables(payload: Payload, key: str) -> list[Payload]:
    items = payload.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def origin_of(host: str, payload: Payload) -> Origin:
    return Origin(host, text(payload, "session_id"), text(payload, "cwd"), text(payload, "agent_id"))


def before_tool(origin: Origin, payload: Payload) -> BeforeTool:
    return BeforeTool(origin, text(payload, "tool_use_id"), text(payload, "tool_name"), payload.get("tool_input"))


def after_tool(origin: Origin, payload: Payload, output: object, *, failed: bool | None) -> AfterTool:
    return AfterTool(*before_tool(origin, payload), output, failed)


def answer_in_call(origin: Origin, payload: Payload, transcript: str) -> Stop:
    """A call that is about to deliver the answer is a stop. The reply that refuses a stop denies the call."""
    from sayso.readers.content import strings_in

    return Stop(origin, transcript, "\n\n".join(strings_in(payload.get("tool_input"))))


def write_reply(reply: Reply, start_event: str = "UserPromptSubmit") -> Payload:
    payload: Payload = {"decision": "block", "reason": reply.correction} if reply.correction else {}
    if reply.briefing:
        payload["hookSpecificOutput"] = {"hookEventName": start_event, "additionalContext": reply.briefing}
    if reply.denial:
        verdict = {"permissionDecision": "deny", "permissionDecisionReason": reply.denial}
        payload["hookSpecificOutput"] = {"hookEventName": "PreToolUse", **verdict}
    return payload | ({"systemMessage": reply.notice} if reply.notice else {})


def as_block(reply: Reply) -> Reply:
    """For a host that denies a call in the words with which it refuses a stop."""
    return reply._replace(correction=reply.correction or reply.denial, denial="")
