"""Qwen Code: a fork of Gemini CLI that has Claude Code's hooks."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING, Any

from sayso.guard.events import Event, Stop, TurnStart
from sayso.hosts.base import TOOL_TIMEOUT, TURN_TIMEOUT, Check, Hooked, Host, chosen_path, hook_group
from sayso.hosts.protocol import Payload, after_tool, answer_in_call, before_tool, origin_of, table, text

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from sayso.hosts.command_line import CommandLine, Launch

_ANSWER_TOOL = "structured_output"  # under --json-schema; the session ends with that call
_DEFAULTS = "QWEN_CODE_SYSTEM_DEFAULTS_PATH"


class Qwen(Host):
    name = program = "qwen"

    # Hooks

    events = (
        Hooked("UserPromptSubmit", TURN_TIMEOUT),
        Hooked("PreToolUse", TURN_TIMEOUT, ".*"),  # a call may deliver the answer
        Hooked("PostToolUse", TOOL_TIMEOUT, ".*"),
        Hooked("PostToolUseFailure", TOOL_TIMEOUT, ".*"),
        Hooked("SubagentStop", TURN_TIMEOUT),
        Hooked("Stop", TURN_TIMEOUT),
    )

    def read_event(self, payload: Payload) -> Event | None:
        origin = origin_of(self.name, payload)
        transcript, message = text(payload, "transcript_path"), text(payload, "last_assistant_message")
        call = payload | {"tool_use_id": payload.get("tool_call_id")}  # the id that the transcript has
        match payload.get("hook_event_name"):
            case "UserPromptSubmit" if text(payload, "prompt") and not origin.agent:  # it is empty after each call
                return TurnStart(origin, text(payload, "submitted_prompt") or text(payload, "prompt"))
            case "PreToolUse" if payload.get("tool_name") == _ANSWER_TOOL:
                return answer_in_call(origin, payload, transcript)
            case "PostToolUse" | "PostToolUseFailure" if payload.get("tool_name") == _ANSWER_TOOL:
                return None
            case "PreToolUse":
                return before_tool(origin, call)
            case "PostToolUse":
                return after_tool(origin, call, table(payload, "tool_response").get("llmContent"), failed=False)
            case "PostToolUseFailure":
                return after_tool(origin, call, payload.get("error"), failed=True)
            case "SubagentStop":
                return Stop(origin, "", message)
            case "Stop":
                waiting = bool(payload.get("background_tasks") or payload.get("crons"))
                return Stop(origin, transcript, message, may_continue=waiting)
        return None

    def transcript_of(self, payload: Payload) -> str:
        """A subagent's events name its parent's, which lacks its calls."""
        return "" if payload.get("agent_id") else text(payload, "transcript_path")

    def notes_folders(self) -> list[Path]:
        return [self.user_folder() / "plans", *self.history_paths()]

    # Installing

    project_folder = ".qwen"
    allows_comments = True

    def user_folder(self) -> Path:
        return chosen_path("QWEN_HOME", "~/.qwen")

    def hook_entry(self, event: Hooked, line: str) -> dict[str, Any]:
        return hook_group(event, name="sayso", type="command", command=line, timeout=event.timeout)

    # What `sayso doctor` checks

    def switched_off(self, lines: set[str]) -> str | None:
        disabled, path = self.setting("disableAllHooks")
        return f'"disableAllHooks" in {path}' if disabled else None

    def checks(self, *, project_only: bool) -> Iterator[Check]:
        from sayso.hosts.gemini import TRUST_FILE, is_trusted, sandbox_checks

        yield from sandbox_checks(self, "QWEN_SANDBOX")
        asks = project_only and self.setting("security", "folderTrust", "enabled")[0]
        if asks and not is_trusted(self.user_folder() / TRUST_FILE):
            yield "wrong", "Qwen Code skips a project's hooks until the folder is trusted; use /trust in qwen"

    # History

    transcript_globs = ("chats/*.jsonl",)

    def history_paths(self) -> list[Path]:
        return [self._runtime_folder() / "projects"]

    def _runtime_folder(self) -> Path:
        return chosen_path("QWEN_RUNTIME_DIR", self.user_folder())

    # Headless runs

    unhooked_options = ("--bare", "--safe-mode", "-s", "--sandbox")
    unsaved_options = ("--no-chat-recording",)

    def launch(self, command: CommandLine, folder: Path, hooks: str) -> Launch:
        """The hooks come in a copy of the system's defaults, to which all other settings add."""
        from sayso.hosts.install.mirror import copy_settings

        system = "/Library/Application Support/QwenCode" if sys.platform == "darwin" else "/etc/qwen-code"
        copy = folder / "system-defaults.json"
        copy_settings(chosen_path(_DEFAULTS, f"{system}/{copy.name}"), copy, json.loads(hooks))
        return command.launch(environment={_DEFAULTS: str(copy)})

    def resume(self, command: CommandLine, session: str) -> list[str]:
        fresh = command.without(["-c", "--continue", "--fork-session"], ["-r", "--resume", "--session-id"])
        return fresh.words(f"--resume={session}")

    def prints_text(self, command: CommandLine) -> bool:
        return super().prints_text(command) and command.value("--json-schema") is None

    def state_folders(self) -> list[Path]:
        return [self.user_folder(), self._runtime_folder()]
