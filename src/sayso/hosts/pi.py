"""The pi coding agent. It has no command hooks, so `pi_extension.js` passes its events on."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from sayso.errors import SaysoError
from sayso.guard.events import Display, Event, Reply, Stop, TurnStart
from sayso.hosts.base import TOOL_TIMEOUT, TURN_TIMEOUT, Check, Hooked, Host, chosen_path, current_folder
from sayso.hosts.protocol import Payload, after_tool, before_tool, origin_of, text

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from sayso.hosts.command_line import CommandLine, Launch


class Pi(Host):
    name = program = "pi"

    # Hooks

    events = (
        Hooked("before_agent_start", TURN_TIMEOUT),
        Hooked("tool_call", TOOL_TIMEOUT),
        Hooked("tool_result", TOOL_TIMEOUT),
        Hooked("message_end", TURN_TIMEOUT),
        Hooked("agent_before_settle", TURN_TIMEOUT),
    )

    def read_event(self, payload: Payload) -> Event | None:
        origin = origin_of(self.name, payload)
        transcript, message = text(payload, "transcript_path"), text(payload, "last_assistant_message")
        match payload.get("hook_event_name"):
            case "before_agent_start":
                return TurnStart(origin, text(payload, "prompt"))
            case "tool_call":
                return before_tool(origin, payload)
            case "tool_result":
                return after_tool(origin, payload, payload.get("output"), failed=bool(payload.get("is_error")))
            case "message_end":
                return Display(origin, transcript, message)
            case "agent_before_settle":
                return Stop(origin, transcript, message)
        return None

    def write_reply(self, reply: Reply) -> Payload:
        """The extension is sayso's own, and takes the reply as it is."""
        return {field: value for field, value in reply._asdict().items() if value}

    # Installing

    project_folder = ".pi"
    hooks_file = "extensions/sayso.js"
    plugin_template = "pi_extension.js"

    def user_folder(self) -> Path:
        return chosen_path("PI_CODING_AGENT_DIR", "~/.pi/agent")

    # What `sayso doctor` checks

    def checks(self, *, project_only: bool) -> Iterator[Check]:
        """The decision that was saved for the nearest folder counts, or else the user's default."""
        from sayso.hosts.install.files import read_setting

        here, user = current_folder(), self.user_folder()
        saved = (read_setting(user / "trust.json", str(folder)) for folder in (here, *here.parents))
        default = read_setting(user / "settings.json", "defaultProjectTrust") == "always"
        if project_only and not next((decision for decision in saved if decision is not None), default):
            yield "wrong", "pi skips a project's extensions until the project is trusted; use /trust in pi"

    # History

    def history_paths(self) -> list[Path]:
        """Sessions from before the folder was moved are still in the usual one."""
        usual, setting = self.user_folder() / "sessions", None
        with suppress(SaysoError):  # pi itself passes over settings that it cannot read
            setting = self.setting("sessionDir")[0]
        chosen = chosen_path("PI_CODING_AGENT_SESSION_DIR", setting if setting and isinstance(setting, str) else usual)
        return [usual] if chosen.is_relative_to(usual) else [usual, chosen]

    # Headless runs

    unsaved_options = ("--no-session",)

    def launch(self, command: CommandLine, folder: Path, hooks: str) -> Launch:
        extension = folder / "sayso-run.js"
        extension.write_text(hooks, encoding="utf-8")
        return command.launch("--extension", str(extension))

    def resume(self, command: CommandLine, session: str) -> list[str]:
        fresh = command.without(["-c", "--continue", "-r", "--resume"], ["--session", "--session-id", "--fork"])
        return fresh.words("--session", session)

    def prints_text(self, command: CommandLine) -> bool:
        return command.value("--mode") in (None, "text")

    def state_folders(self) -> list[Path]:
        return [self.user_folder(), *self.history_paths()[1:]]
