"""OpenCode. It has no command hooks, so `opencode_plugin.js` passes its callbacks' arguments on."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from sayso.errors import SaysoError
from sayso.guard.events import AfterTool, BeforeTool, Event, Origin, Reply, Stop, TurnStart
from sayso.hosts.base import TOOL_TIMEOUT, TURN_TIMEOUT, Hooked, Host, chosen_path
from sayso.hosts.protocol import Payload, as_block, table, tables, text, write_reply

if TYPE_CHECKING:
    from pathlib import Path

    from sayso.hosts.command_line import CommandLine, Launch

_SETTINGS = "OPENCODE_CONFIG_CONTENT"
_STATE = {"XDG_DATA_HOME": "~/.local/share", "XDG_STATE_HOME": "~/.local/state", "XDG_CACHE_HOME": "~/.cache"}


class OpenCode(Host):
    name = program = "opencode"

    # Hooks

    events = (
        Hooked("chat.message", TURN_TIMEOUT),
        Hooked("tool.execute.before", TOOL_TIMEOUT),
        Hooked("tool.execute.after", TOOL_TIMEOUT),
        Hooked("experimental.text.complete", TURN_TIMEOUT),
    )

    def read_event(self, payload: Payload) -> Event | None:
        given, output = table(payload, "input"), table(payload, "output")
        origin = Origin(self.name, text(given, "sessionID"), text(payload, "cwd"), parent=text(payload, "parent"))
        call, tool = text(given, "callID"), text(given, "tool")
        match payload.get("hook_event_name"):
            case "chat.message":
                typed = [text(part, "text") for part in tables(output, "parts") if not part.get("synthetic")]
                return TurnStart(origin, "\n".join(typed)) if typed else None
            case "tool.execute.before":
                return BeforeTool(origin, call, tool, output.get("args"))
            case "tool.execute.after":
                failed = bool(table(output, "metadata").get("exit"))
                return AfterTool(origin, call, tool, given.get("args"), output.get("output"), failed)
            case "experimental.text.complete":
                messages = tables(payload, "messages")
                current = [each for each in messages if table(each, "info").get("id") == given.get("messageID")]
                if any(map(_is_no_answer, current)):
                    return None
                said = text(payload, "last_assistant_message")
                # The callback comes for each piece of text, and is not told whether a call will follow.
                return Stop(origin, json.dumps(messages).encode(), said, may_continue=True, can_replace=True)
        return None

    def write_reply(self, reply: Reply) -> Payload:
        return write_reply(as_block(reply)) | ({"text": reply.replacement} if reply.replacement else {})

    # Installing

    project_folder = ".opencode"
    hooks_file = "plugins/sayso.js"
    plugin_template = "opencode_plugin.js"

    def user_folder(self) -> Path:
        return chosen_path("OPENCODE_CONFIG_DIR", chosen_path("XDG_CONFIG_HOME", "~/.config") / "opencode")

    # What `sayso doctor` checks

    def sample_turn(self, folder: str, transcript: str, messages: list[Payload]) -> list[Payload]:
        start, stop = super().sample_turn(folder, transcript, messages)
        return [start | {"output": {"parts": [{"text": start["prompt"]}]}}, stop | {"messages": messages}]

    # History

    transcript_globs = ("opencode*.db",)

    def history_paths(self) -> list[Path]:
        return [_state_folder("XDG_DATA_HOME")]

    # Headless runs

    unhooked_options = ("--pure", "--attach")

    def launch(self, command: CommandLine, folder: Path, hooks: str) -> Launch:
        """The hooks come as one more plugin, named in the environment."""
        from sayso.hosts.install.json_text import Document

        plugin = folder / "sayso-run.js"
        plugin.write_text(hooks, encoding="utf-8")
        try:
            settings = Document(os.environ.get(_SETTINGS, "").strip() or "{}", comments=True).value
            settings = {**settings, "plugin": [*settings.get("plugin", []), plugin.as_uri()]}
        except (ValueError, TypeError) as error:
            raise SaysoError(f"cannot use ${_SETTINGS}: {error}") from error
        return command.launch(environment={_SETTINGS: json.dumps(settings)})

    def resume(self, command: CommandLine, session: str) -> list[str]:
        fresh = command.without(["-c", "--continue", "--fork"], ["-s", "--session"])
        return [fresh.program, *fresh.options, f"--session={session}", *fresh.rest]

    def prints_text(self, command: CommandLine) -> bool:
        return command.value("--format") in (None, "default")

    def state_folders(self) -> list[Path]:
        return [self.user_folder(), *map(_state_folder, _STATE)]


def _is_no_answer(message: Payload) -> bool:
    is_compaction = table(message, "info").get("summary") is True
    return is_compaction or any(part.get("type") == "tool" for part in tables(message, "parts"))


def _state_folder(variable: str) -> Path:
    return chosen_path(variable, _STATE[variable]) / "opencode"
