"""GitHub Copilot CLI, and the agent in VS Code, which loads the same hook files."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any

from sayso.guard.events import Event, Origin, Reply, Stop, TurnStart
from sayso.hosts.base import TOOL_TIMEOUT, TURN_TIMEOUT, Check, Hooked, Host, chosen_path, current_folder, end_of
from sayso.hosts.protocol import Payload, after_tool, before_tool, origin_of, table, text, write_reply

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from sayso.hosts.command_line import CommandLine, Launch

_CLAUDE_CODES_OWN = ("permission_mode", "prompt_id")  # fields of a payload


class Copilot(Host):
    name = program = "copilot"

    # Hooks

    # Spelt like this, the events come with Claude Code's names for fields and tools.
    events = (
        Hooked("UserPromptSubmit", TURN_TIMEOUT),
        Hooked("PreToolUse", TOOL_TIMEOUT),
        Hooked("PostToolUse", TOOL_TIMEOUT),
        Hooked("PostToolUseFailure", TOOL_TIMEOUT),
        Hooked("SubagentStop", TURN_TIMEOUT),
        Hooked("Stop", TURN_TIMEOUT),
    )

    def sender(self, payload: Payload) -> Host | None:
        """VS Code names a transcript in every event, and gives calls an id. The CLI names one only at a stop."""
        if any(field in payload for field in _CLAUDE_CODES_OWN):
            return None
        is_editor = "tool_use_id" in payload or ("transcript_path" in payload and "stop_reason" not in payload)
        return VSCode() if is_editor else self

    def read_event(self, payload: Payload) -> Event | None:
        # A subagent's events give its own id as the session.
        session = text(payload, "parent_agent_id") or text(payload, "session_id")
        origin = Origin(self.name, session, text(payload, "cwd"), text(payload, "agent_id"))
        match payload.get("hook_event_name"):
            case "UserPromptSubmit" if not origin.agent:
                return TurnStart(origin, text(payload, "prompt"))
            case "PreToolUse":
                return before_tool(origin, payload)
            case "PostToolUse":
                output = text(table(payload, "tool_result"), "text_result_for_llm")
                failed = _has_failed(output) if payload.get("tool_name") == "Bash" else False
                return after_tool(origin, payload, output, failed=failed)
            case "PostToolUseFailure":
                return after_tool(origin, payload, payload.get("error"), failed=True)
            case "SubagentStop":
                return Stop(origin, "", text(payload, "last_assistant_message"))
            case "Stop" if not origin.agent:
                return Stop(origin, text(payload, "transcript_path"), "", lacks_answer=True)
        return None

    def write_reply(self, reply: Reply) -> Payload:
        """A line of progress is the only way to address the person, and it can carry nothing else."""
        if reply.briefing:
            return {"additionalContext": reply.briefing}
        if reply.correction or reply.denial:
            return write_reply(reply._replace(notice=""))
        return {"type": "progress", "message": reply.notice} if reply.notice else {}

    def transcript_of(self, payload: Payload) -> str | None:
        """The agent always has one. A subagent's calls are mixed into it."""
        return "" if payload.get("agent_id") else None

    def has_written_answer(self, payload: Payload) -> bool:
        """Rows are written in order and in the background, and the stop itself has a row."""
        try:
            last = json.loads(end_of(text(payload, "transcript_path")).splitlines()[-1])
        except (ValueError, IndexError):
            return False
        return not isinstance(last, dict) or text(last, "timestamp") >= text(payload, "timestamp")

    def notes_folders(self) -> list[Path]:
        return self.history_paths()

    # Installing

    project_folder = ".github"
    hooks_file = "hooks/sayso.json"
    required_settings = (("version", 1),)

    def user_folder(self) -> Path:
        return chosen_path("COPILOT_HOME", "~/.copilot")

    def hook_entry(self, event: Hooked, line: str) -> dict[str, Any]:
        return {"type": "command", "command": line, "timeout": event.timeout}

    # What `sayso doctor` checks

    def settings_files(self) -> list[Path]:
        user, project = self.user_folder(), self.folder(project=True) / "copilot"
        return [
            user / "config.json",
            user / "settings.json",
            project / "settings.json",
            project / "settings.local.json",
        ]

    def switched_off(self, lines: set[str]) -> str | None:
        disabled, path = self.setting("disableAllHooks")
        return f'"disableAllHooks" in {path}' if disabled else None

    def checks(self, *, project_only: bool) -> Iterator[Check]:
        folders = self.setting("trustedFolders")[0]
        trusted = [os.path.realpath(str(folder)) for folder in folders] if isinstance(folders, list) else []
        is_trusted = any(map(current_folder().is_relative_to, trusted)) or os.environ.get("COPILOT_ALLOW_ALL") == "true"
        if project_only and not is_trusted:
            yield (
                "wrong",
                "Copilot skips the hooks of an untrusted project; start copilot here and trust the folder",
            )

    def sample_turn(self, folder: str, transcript: str, messages: list[Payload]) -> list[Payload]:
        start, stop = super().sample_turn(folder, transcript, messages)
        del start["transcript_path"], stop["last_assistant_message"]
        return [start, stop | {"stop_reason": "end_turn"}]

    # History

    def history_paths(self) -> list[Path]:
        return [self.user_folder() / "session-state"]

    # Headless runs

    def launch(self, command: CommandLine, folder: Path, hooks: str) -> Launch:
        return command.launch_with_plugin(folder, hooks)

    def resume(self, command: CommandLine, session: str) -> list[str]:
        """It reads standard input only when it is given no prompt."""
        valued = ["-p", "--prompt", "-r", "--resume", "--session-id", "-n", "--name"]
        return command.without(["--continue", "--trust-folder"], valued).words(f"--resume={session}")

    def state_folders(self) -> list[Path]:
        """It unpacks itself into the cache."""
        return [self.user_folder(), chosen_path("XDG_CACHE_HOME", "~/.cache") / "copilot"]


class VSCode(Copilot):
    """Its transcript has no results, so the evidence is what the tool hooks saw. Built from its documentation."""

    name = "vscode"

    def read_event(self, payload: Payload) -> Event | None:
        origin = origin_of(self.name, payload)
        match payload.get("hook_event_name"):
            case "UserPromptSubmit":
                return TurnStart(origin, text(payload, "prompt"))
            case "PreToolUse":
                return before_tool(origin, payload)
            case "PostToolUse":  # any call that did not throw, and with no exit code
                return after_tool(origin, payload, payload.get("tool_response"), failed=None)
            case "Stop":
                return Stop(origin, text(payload, "transcript_path"), "", lacks_answer=True)
        return None

    def write_reply(self, reply: Reply) -> Payload:
        payload = write_reply(reply)
        if reply.correction:
            payload["hookSpecificOutput"] = {"hookEventName": "Stop", "decision": "block", "reason": reply.correction}
        return payload

    def transcript_of(self, payload: Payload) -> str:
        return ""


def _has_failed(output: str) -> bool | None:
    """A command's output ends in `<... with exit code N>`. None while the command runs on."""
    _, found, code = output.rstrip().removesuffix(">").rpartition("with exit code ")
    return code != "0" if found and code.removeprefix("-").isdecimal() else None
