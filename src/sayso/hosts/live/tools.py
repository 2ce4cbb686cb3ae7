"""Before and after each tool call. This runs often, so it imports the standard library only."""

import json
import os

from sayso.guard.events import AfterTool, BeforeTool, Reply
from sayso.guard.scope_check import screen_tool
from sayso.guard.store import spool
from sayso.hosts import notes_folders
from sayso.text.excerpts import NAME_LIMIT, excerpt, excerpts
from sayso.text.fingerprints import fingerprint

_FIELD_LIMIT = 400
_LIMIT = 2000


def around_tool(event: BeforeTool | AfterTool) -> Reply:
    reply = screen_tool(event, notes_folders) if isinstance(event, BeforeTool) else Reply()
    try:
        record_tool(event)
    except OSError:
        if not reply.denial:  # a full disk must not let the call through
            raise
    return reply


def record_tool(event: BeforeTool | AfterTool) -> Reply:
    if os.environ.get("SAYSO_MODE") == "off":
        return Reply()
    call = event.call or fingerprint(event.tool, event.arguments)
    entry: spool.Entry = {"call": excerpt(call, NAME_LIMIT), "tool": excerpt(event.tool, NAME_LIMIT)}
    if isinstance(event, BeforeTool):
        entry["arguments"] = _kept(event.arguments)
    else:
        entry |= {"failed": event.failed, "output": _kept(event.output)}
    spool.append(event.origin.host, event.origin.session, entry)
    return Reply()


def _kept(value: object) -> str:
    if isinstance(value, str):
        return excerpt(value, _LIMIT)
    return json.dumps(excerpts(value, _FIELD_LIMIT), ensure_ascii=False)[:_LIMIT]
