"""Cursor. It cannot run offline, so this is built from its documentation.

Its transcript has calls but no results, so the evidence is what the tool hooks saw.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from sayso.guard.events import AfterTool, BeforeTool, Event, Origin, Remark, Reply, Stop, TurnStart
from sayso.hosts.base import TOOL_TIMEOUT, TURN_TIMEOUT, Check, Hooked, Host
from sayso.hosts.protocol import Payload, text

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path


class Cursor(Host):
    name = "cursor"
    program = "cursor-agent"

    # Hooks

    # Its command line ignores a whole file that names an event which it does not know.
    events = (
        Hooked("beforeSubmitPrompt", TURN_TIMEOUT),
        Hooked("preToolUse", TOOL_TIMEOUT),
        Hooked("postToolUse", TOOL_TIMEOUT),
        Hooked("postToolUseFailure", TOOL_TIMEOUT),
        Hooked("afterAgentResponse", TOOL_TIMEOUT),
        Hooked("stop", TURN_TIMEOUT),
    )

    def read_event(self, payload: Payload) -> Event | None:
        roots = payload.get("workspace_roots")
        folder = str(roots[0]) if isinstance(roots, list) and roots else text(payload, "cwd")
        origin = Origin(self.name, text(payload, "conversation_id"), folder)
        match payload.get("hook_event_name"):
            case "beforeSubmitPrompt":
                return TurnStart(origin, text(payload, "prompt"))
            case "preToolUse":
                return _call(origin, payload)
            case "postToolUse":
                call = _call(origin, payload)
                output = payload.get("tool_output")
                return AfterTool(*call, *(_shell_result(output) if call.tool == "Shell" else (output, False)))
            case "postToolUseFailure":
                return AfterTool(*_call(origin, payload), payload.get("error_message"), True)
            case "afterAgentResponse":
                return Remark(origin, text(payload, "text"))
            case "stop" if payload.get("status") not in ("aborted", "error"):
                return Stop(origin, text(payload, "transcript_path"), "", lacks_answer=True)
        return None

    def write_reply(self, reply: Reply) -> Payload:
        """It takes no briefing, and shows a message to the person only beside a refusal. `allow` is never said."""
        if reply.correction:
            return {"followup_message": reply.correction}
        if reply.denial:
            return {"permission": "deny", "agent_message": reply.denial, "user_message": reply.denial}
        return {"user_message": reply.notice} if reply.notice else {}

    def transcript_of(self, payload: Payload) -> str:
        return ""

    def notes_folders(self) -> list[Path]:
        return [self.user_folder() / "plans", *self.history_paths()]

    # Installing

    project_folder = ".cursor"
    hooks_file = "hooks.json"
    required_settings = (("version", 1),)

    def user_folder(self) -> Path:
        from pathlib import Path

        return Path.home() / ".cursor"

    def hook_entry(self, event: Hooked, line: str) -> dict[str, Any]:
        return {"command": line, "timeout": event.timeout}

    # What `sayso doctor` checks

    def checks(self, *, project_only: bool) -> Iterator[Check]:
        yield "note", "Cursor shows no notices, so look in `sayso log`; `cursor-agent -p` is not checked at all"

    def sample_turn(self, folder: str, transcript: str, messages: list[Payload]) -> list[Payload]:
        request, [call], [result], answer = (message["content"] for message in messages)
        output = json.dumps({"exitCode": int(result["is_error"]), "stdout": result["content"]})
        events: dict[str, Payload] = {
            "beforeSubmitPrompt": {"prompt": request},
            "postToolUse": {"tool_name": "Shell", "tool_input": call["input"], "tool_output": output},
            "afterAgentResponse": {"text": answer},
            "stop": {"status": "completed"},
        }
        known = {"conversation_id": "doctor", "workspace_roots": [folder]}
        return [{**known, "hook_event_name": name, **fields} for name, fields in events.items()]

    # History

    transcript_globs = ("agent-transcripts/*.jsonl", "agent-transcripts/*/*.jsonl")  # subagents' lie deeper

    def history_paths(self) -> list[Path]:
        return [self.user_folder() / "projects"]

    # Headless runs

    has_headless_hooks = False  # `cursor-agent -p` fires no stop


def _call(origin: Origin, payload: Payload) -> BeforeTool:
    """Under names that show what the call does."""
    tool, arguments = text(payload, "tool_name"), payload.get("tool_input")
    if isinstance(arguments, dict):
        arguments = {"workdir" if name == "working_directory" else name: value for name, value in arguments.items()}
    if tool.startswith("MCP:"):
        tool = f"mcp__cursor__{tool.removeprefix('MCP:')}"
    return BeforeTool(origin, text(payload, "tool_use_id"), "delete_file" if tool == "Delete" else tool, arguments)


def _shell_result(output: object) -> tuple[object, bool | None]:
    """What a command printed, and whether it failed. Older versions give bare text, which does not show that."""
    try:
        result = json.loads(output) if isinstance(output, str) else output
    except ValueError:
        result = None
    if not (isinstance(result, dict) and isinstance(result.get("exitCode"), int)):
        return output, None
    printed = "\n".join(filter(None, (text(result, stream) for stream in ("output", "stdout", "stderr"))))
    return (f"Exit code {result['exitCode']}\n{printed}", True) if result["exitCode"] else (printed, False)
