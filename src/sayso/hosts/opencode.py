"""OpenCode, which has no command hooks: `opencode_plugin.js` passes its callbacks' arguments on."""

import json

from sayso.guard.events import AfterTool, BeforeTool, Event, Origin, Reply, Stop, TurnStart
from sayso.hosts import TOOL_TIMEOUT, TURN_TIMEOUT, Hooked, Payload, common
from sayso.hosts.common import table, text

EVENTS = (
    Hooked("chat.message", TURN_TIMEOUT),
    Hooked("tool.execute.before", TOOL_TIMEOUT),
    Hooked("tool.execute.after", TOOL_TIMEOUT),
    Hooked("experimental.text.complete", TURN_TIMEOUT),
)


def read_event(payload: Payload) -> Event | None:
    given, output = table(payload, "input"), table(payload, "output")
    origin = Origin("opencode", text(given, "sessionID"), text(payload, "cwd"), parent=text(payload, "parent"))
    call, tool = text(given, "callID"), text(given, "tool")
    match payload.get("hook_event_name"):
        case "chat.message":
            typed = [text(part, "text") for part in _tables(output, "parts") if not part.get("synthetic")]
            return TurnStart(origin, "\n".join(typed)) if typed else None
        case "tool.execute.before":
            return BeforeTool(origin, call, tool, output.get("args"))
        case "tool.execute.after":
            failed = bool(table(output, "metadata").get("exit"))
            return AfterTool(origin, call, tool, given.get("args"), output.get("output"), failed)
        case "experimental.text.complete":
            messages = _tables(payload, "messages")
            if any(_is_no_answer(each) for each in messages if table(each, "info").get("id") == given.get("messageID")):
                return None
            said = text(payload, "last_assistant_message")
            # The callback comes for each piece of text, and is not told whether a call will follow.
            return Stop(origin, json.dumps(messages).encode(), said, may_continue=True, can_replace=True)
    return None


def write_reply(reply: Reply) -> Payload:
    return common.write_reply(common.as_block(reply)) | ({"text": reply.replacement} if reply.replacement else {})


def _is_no_answer(message: Payload) -> bool:
    is_compaction = table(message, "info").get("summary") is True
    return is_compaction or any(part.get("type") == "tool" for part in _tables(message, "parts"))


def _tables(payload: Payload, key: str) -> list[Payload]:
    items = payload.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
