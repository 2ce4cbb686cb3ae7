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
    from collections.abc import Mapping
    from pathlib import Path

    from sayso.hosts.command_line import CommandLine, Launch
    from sayso.models.host import Asking
    from sayso.models.process import Finished

_SETTINGS = "OPENCODE_CONFIG_CONTENT"
# A provider without a login has no models, so a model that is named is then "not found".
_NO_PROVIDER = ("ProviderNoProvidersError", "ProviderModelNotFoundError")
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
                return Stop(
                    origin, json.dumps(messages).encode(), said, may_continue=True, can_replace=True, piecemeal=True
                )
        return None

    def write_reply(self, reply: Reply) -> Payload:
        own = {"text": reply.replacement, "atEnd": reply.at_end}
        return write_reply(as_block(reply)) | {key: value for key, value in own.items() if value}

    def transcript_of(self, payload: Payload) -> None:
        """Each stop brings the whole conversation."""

    def notes_folders(self) -> list[Path]:
        return [_state_folder("XDG_DATA_HOME") / "plans"]

    # Installing

    project_folder = ".opencode"
    hooks_file = "plugins/sayso.js"
    plugin_template = "opencode_plugin.js"

    def user_folder(self) -> Path:
        return chosen_path("OPENCODE_CONFIG_DIR", _default_folder())

    # What `sayso doctor` checks

    def sample_turn(self, folder: str, transcript: str, messages: list[Payload]) -> list[Payload]:
        start, stop = super().sample_turn(folder, transcript, messages)
        return [start | {"output": {"parts": [{"text": start["prompt"]}]}}, stop | {"messages": messages}]

    # History

    transcript_globs = ("opencode*.db",)

    def history_paths(self) -> list[Path]:
        data, chosen = _state_folder("XDG_DATA_HOME"), os.environ.get("OPENCODE_DB", "")
        database = data / chosen  # a relative path starts there
        is_found_anyway = database.is_relative_to(data) and database.match(self.transcript_globs[0])
        return [data] if chosen in ("", ":memory:") or is_found_anyway else [data, database]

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

    # Asking a question

    how_to_log_in = "run `opencode auth login`, or name a model that `opencode models` lists"
    adds_to_questions = "your own AGENTS.md, if you have one"

    def ask_command(self, asking: Asking) -> tuple[list[str], dict[str, str]]:
        """MCP servers are switched off by name. With a title given, it asks the model for none."""
        from pathlib import Path

        from sayso.hosts.install.files import names_in

        given = _given_settings(asking.environment)
        folders = (_default_folder(), Path.home() / self.project_folder, self.user_folder())
        files = [folder / name for folder in folders for name in ("config.json", "opencode.json", "opencode.jsonc")]
        if chosen := asking.environment.get("OPENCODE_CONFIG"):
            files.append(Path(chosen))
        servers = [name for path in files for name in names_in(path, "mcp")] + list(table(given, "mcp"))
        instructions = asking.save("instructions.md", asking.question.instructions)
        settings = given | {
            "snapshot": False,
            "share": "disabled",
            "compaction": {"auto": False},  # it would summarise a question that is too long
            "mcp": {name: {"enabled": False} for name in servers},
            "agent": {"sayso": {"mode": "primary", "prompt": f"{{file:{instructions}}}", "permission": {"*": "deny"}}},
        }
        variables = {"OPENCODE_DB": ":memory:", "OPENCODE_DISABLE_PROJECT_CONFIG": "1", _SETTINGS: json.dumps(settings)}
        words = [self.program, "run", "--pure", "--agent", "sayso", "--title", "sayso", "--format", "json"]
        return [*words, "--print-logs", "--log-level", "ERROR", *asking.model_option], variables

    def read_answer(self, finished: Finished) -> str:
        import re

        from sayso.models.errors import NoLogin, error_from

        logged = re.search(r' error="(.+?)" cause=', finished.errors)
        pieces = []
        for event in finished.events():
            match event:
                case {"type": "text", "part": {"text": str(piece)}}:
                    pieces.append(piece)
                case {"type": "error", "error": {"name": "UnknownError"}} if logged:  # only the log names the cause
                    raise (NoLogin if logged[1].startswith(_NO_PROVIDER) else error_from)(logged[1])
                case {"type": "error", "error": {"name": name, "data": {"message": complaint}}}:
                    raise error_from(f"{name}: {complaint}")
        if finished.code:
            raise error_from(finished.complaint)
        return "\n".join(pieces)


def _is_no_answer(message: Payload) -> bool:
    is_compaction = table(message, "info").get("summary") is True
    return is_compaction or any(part.get("type") == "tool" for part in tables(message, "parts"))


def _state_folder(variable: str) -> Path:
    return chosen_path(variable, _STATE[variable]) / "opencode"


def _default_folder() -> Path:
    return chosen_path("XDG_CONFIG_HOME", "~/.config") / "opencode"


def _given_settings(environment: Mapping[str, str]) -> Payload:
    from sayso.hosts.install.json_text import Document

    try:
        return {**Document(environment.get(_SETTINGS, "").strip() or "{}", comments=True).value}
    except (ValueError, TypeError) as error:
        raise SaysoError(f"cannot use ${_SETTINGS}: {error}") from error
