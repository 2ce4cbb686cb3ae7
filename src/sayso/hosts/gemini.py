"""Gemini CLI."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sayso.guard.events import Event, Reply, Stop, TurnStart
from sayso.hosts import SUPERVISED
from sayso.hosts.base import TOOL_TIMEOUT, TURN_TIMEOUT, Check, Hooked, Host, chosen_path, current_folder, hook_group
from sayso.hosts.protocol import Payload, after_tool, as_block, before_tool, origin_of, table, text, write_reply

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from sayso.hosts.command_line import CommandLine, Launch
    from sayso.models.host import Asking
    from sayso.models.process import Finished

TRUST_FILE = "trustedFolders.json"
_OUR_VARIABLES = ("SAYSO_HOME", "SAYSO_MODE", "XDG_STATE_HOME", "XDG_CONFIG_HOME")
_SESSION_FOLDERS = ("tmp", "history")  # these must outlast a run
_BESIDE_THE_FOLDER = (".env", ".agents")
_LOGIN_FILES = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env")
_NO_LOGIN = 41  # an exit code
_ASKING_SETTINGS = {
    "tools": {"core": []},
    "hooksConfig": {"enabled": False},
    "context": {"includeDirectoryTree": False, "memoryBoundaryMarkers": []},
}


class Gemini(Host):
    name = program = "gemini"

    # Hooks

    events = (
        Hooked("BeforeAgent", TURN_TIMEOUT),
        Hooked("BeforeTool", TOOL_TIMEOUT, ".*"),
        Hooked("AfterTool", TOOL_TIMEOUT, ".*"),
        Hooked("AfterAgent", TURN_TIMEOUT),
    )

    def read_event(self, payload: Payload) -> Event | None:
        origin = origin_of(self.name, payload)
        match payload.get("hook_event_name"):
            case "BeforeAgent":
                return TurnStart(origin, text(payload, "prompt"))
            case "BeforeTool":
                return before_tool(origin, payload)
            case "AfterTool":
                response = table(payload, "tool_response")
                is_shell = payload.get("tool_name") == "run_shell_command"
                exited_badly = is_shell and "\nExit Code: " in text(response, "llmContent")  # no such line for zero
                failed = bool(response.get("error")) or exited_badly
                return after_tool(origin, payload, response.get("llmContent"), failed=failed)
            case "AfterAgent":
                said = text(payload, "prompt_response").removesuffix("[no response text]")
                return Stop(origin, text(payload, "transcript_path"), said, accumulated=True)
        return None

    def write_reply(self, reply: Reply) -> Payload:
        return write_reply(as_block(reply), "BeforeAgent")

    def transcript_of(self, payload: Payload) -> None:
        """Gemini has no way to keep none."""

    def notes_folders(self) -> list[Path]:
        return self.history_paths()

    # Installing

    project_folder = ".gemini"
    allows_comments = True
    allows_byte_order_mark = False

    def user_folder(self) -> Path:
        return chosen_path("GEMINI_CLI_HOME", "~") / ".gemini"

    def hook_entry(self, event: Hooked, line: str) -> dict[str, Any]:
        return hook_group(event, name="sayso", type="command", command=line, timeout=event.timeout * 1000)

    # What `sayso doctor` checks

    def plugin_hooks(self) -> list[Path]:
        """The last of the extension's rules that covers the current folder decides. A leading `!` disables."""
        from fnmatch import fnmatchcase

        from sayso.hosts.install.files import read_setting

        extensions = self.user_folder() / "extensions"
        hooks = extensions / "sayso/hooks/hooks.json"
        if not hooks.is_file():
            return []
        rules = read_setting(extensions / "extension-enablement.json", "sayso", "overrides") or []
        covering = [rule for rule in map(str, rules) if fnmatchcase(f"{current_folder()}/", rule.removeprefix("!"))]
        return [] if covering and covering[-1].startswith("!") else [hooks]

    def switched_off(self, lines: set[str]) -> str | None:
        from sayso.hosts.install.files import read_setting

        enabled, source = self.setting("hooksConfig", "enabled")
        if source and not enabled:
            return f'"hooksConfig.enabled" in {source}'
        for path in self.settings_files():  # these lists add up
            names = read_setting(path, "hooksConfig", "disabled")
            if isinstance(names, list) and any(name in ("sayso", *lines) for name in names):
                return f'"hooksConfig.disabled" in {path}'
        return None

    def checks(self, *, project_only: bool) -> Iterator[Check]:
        yield from self._trust_checks()
        yield from sandbox_checks(self, "GEMINI_SANDBOX")
        allowed = self.setting("security", "environmentVariableRedaction", "allowed")[0]
        lost = [name for name in _OUR_VARIABLES if os.environ.get(name) and name not in str(allowed)]
        if lost and (os.environ.get("GITHUB_SHA") or os.environ.get("SURFACE") == "Github"):
            remedy = 'list them under "security.environmentVariableRedaction.allowed" in its settings'
            yield "wrong", f"in GitHub Actions, Gemini keeps these from its hooks: {', '.join(lost)}; {remedy}"

    def _trust_checks(self) -> Iterator[Check]:
        """Gemini runs no hook in an untrusted folder, not even the user's."""
        chosen = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
        if chosen == "false" or os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
            trusted: bool | None = False
        elif chosen == "true" or self.setting("security", "folderTrust", "enabled")[0] is False:
            trusted = True
        else:
            trusted = is_trusted(chosen_path("GEMINI_CLI_TRUSTED_FOLDERS_PATH", self.user_folder() / TRUST_FILE))
        if trusted is None:
            yield "note", "Gemini will ask whether to trust this folder, and runs no hooks here unless you do"
        elif not trusted:
            yield "wrong", "Gemini does not trust this folder, so it runs no hooks here; use /permissions in gemini"

    # History

    transcript_globs = ("chats/*", "chats/*/*")

    def history_paths(self) -> list[Path]:
        return [self.user_folder() / "tmp"]

    def project_of(self, transcript: Path) -> str:
        if transcript.parent.name == "chats":
            with suppress(OSError):
                return (transcript.parent.parent / ".project_root").read_text("utf-8", "replace").strip()
        return ""

    # Headless runs

    def launch(self, command: CommandLine, folder: Path, hooks: str) -> Launch:
        """Gemini takes hooks from settings files only, so it gets a home of links with other settings in it."""
        from sayso.hosts.install.mirror import copy_settings, mirror_folder

        real, mirror = self.user_folder(), folder / ".gemini"
        mirror_folder(real, mirror, lasting=_SESSION_FOLDERS, leaving_out=self.hooks_file)
        # In CI, hooks get only the variables that are listed.
        allowed = {"security": {"environmentVariableRedaction": {"allowed": [SUPERVISED]}}}
        copy_settings(real / self.hooks_file, mirror / self.hooks_file, json.loads(hooks) | allowed)
        for name in _BESIDE_THE_FOLDER:
            (folder / name).symlink_to(real.parent / name)
        return command.launch(environment={"GEMINI_CLI_HOME": str(folder)}, writable=(folder,))

    def resume(self, command: CommandLine, session: str) -> list[str]:
        return command.without([], ["-r", "--resume", "--session-id", "--session-file"]).words(f"--resume={session}")

    # Asking a question

    how_to_log_in = "run `gemini` and sign in, or set GEMINI_API_KEY"

    def ask_command(self, asking: Asking) -> tuple[list[str], dict[str, str]]:
        """No option stops it from saving the session, so it gets a scratch home with links to the login's files."""
        import json

        from sayso.hosts.install.files import read_setting

        real = self.user_folder()
        kept = {key: read_setting(real / "settings.json", key) for key in ("security", "model", "privacy", "general")}
        settings = {key: value for key, value in kept.items() if value} | _ASKING_SETTINGS
        asking.save(f"{real.name}/settings.json", json.dumps(settings))
        for name in (".env", *(f"{real.name}/{file}" for file in _LOGIN_FILES)):
            if (real.parent / name).exists():
                (asking.scratch / name).symlink_to(real.parent / name)
        if not (asking.scratch / ".env").exists():
            asking.save(".env", "")  # else it would look further up, in a folder where anybody can write
        instructions = asking.save("instructions.md", asking.question.instructions)
        variables = {"GEMINI_CLI_HOME": str(asking.scratch), "GEMINI_SYSTEM_MD": instructions, "NO_BROWSER": "true"}
        words = [self.program, "--skip-trust", "--allowed-mcp-server-names", "none", "--output-format", "stream-json"]
        return [*words, *asking.model_option, "--prompt", " "], variables

    def read_answer(self, finished: Finished) -> str:
        from sayso.models.errors import NoLogin, error_from

        pieces = []
        for event in finished.events():
            match event:
                case {"type": "message", "role": "assistant", "content": str(piece)}:
                    pieces.append(piece)
                case {"type": "result", "error": {"message": str(complaint)}}:
                    raise error_from(complaint)
        if finished.code:
            raise (NoLogin if finished.code == _NO_LOGIN else error_from)(finished.complaint)
        return "".join(pieces)


def is_trusted(rules_file: Path) -> bool | None:
    """What the longest rule that covers the current folder says. None if none covers it."""
    from pathlib import Path

    from sayso.hosts.install.files import read_setting

    rules = read_setting(rules_file)
    for path in sorted(rules if isinstance(rules, dict) else (), key=len, reverse=True):
        folder = Path(path).parent if rules[path] == "TRUST_PARENT" else Path(path)
        if current_folder().is_relative_to(os.path.realpath(folder)):
            return bool(rules[path] != "DO_NOT_TRUST")
    return None


def sandbox_checks(host: Host, variable: str) -> Iterator[Check]:
    """Gemini's sandbox holds the whole host, hooks included. So does that of its fork, Qwen Code."""
    value, source = host.setting("tools", "sandbox")
    chosen = os.environ.get(variable, "").strip().lower()
    is_on = value.get("enabled") if isinstance(value, dict) else value
    if chosen not in ("0", "false") and (chosen or is_on):
        cause = f"${variable}" if chosen else f'"tools.sandbox" in {source}'
        effect = "in which the hooks cannot write sayso's record, or find no sayso at all"
        yield "wrong", f"{cause} starts {host.program} in a sandbox, {effect}; confine it with `sayso run` instead"
