"""Codex CLI."""

from __future__ import annotations

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sayso.errors import SaysoError
from sayso.guard.events import Event, Stop, TurnStart
from sayso.hosts.base import TOOL_TIMEOUT, TURN_TIMEOUT, Check, Hooked, Host, chosen_path
from sayso.hosts.protocol import Payload, after_tool, before_tool, origin_of, tables, text

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from sayso.hosts.command_line import CommandLine, Launch
    from sayso.models.host import Asking
    from sayso.models.process import Finished

_PATIENCE = 30  # seconds to wait for `codex app-server`
_SHELLS = 3  # at most, between Codex and a hook
_FROM_THE_COMMAND_LINE = "/<session-flags>/"  # how the key of such a hook starts
_NO_SANDBOX = ("--dangerously-bypass-approvals-and-sandbox", "--yolo")
_SUBCOMMANDS = ("resume", "fork", "review")
_AGENT_FEATURES = """hooks shell_tool unified_exec shell_snapshot multi_agent apps plugins goals memories view_image
    image_generation sleep_tool tool_suggest browser_use computer_use"""
_ASKING_SETTINGS = {
    "notify": [],
    "project_doc_max_bytes": 0,
    "developer_instructions": "",
    "web_search": "disabled",
    "include_environment_context": False,
    "include_permissions_instructions": False,
    "skills.include_instructions": False,
}


class Codex(Host):
    name = program = "codex"

    # Hooks

    events = (
        Hooked("UserPromptSubmit", TURN_TIMEOUT),
        Hooked("PreToolUse", TOOL_TIMEOUT, ".*"),
        Hooked("PostToolUse", TOOL_TIMEOUT, ".*"),
        Hooked("SubagentStop", TURN_TIMEOUT),
        Hooked("Stop", TURN_TIMEOUT),
    )

    def read_event(self, payload: Payload) -> Event | None:
        origin = origin_of(self.name, payload)
        message = text(payload, "last_assistant_message")
        match payload.get("hook_event_name"):
            case "UserPromptSubmit" if not text(payload, "prompt").lstrip().startswith("<hook_prompt"):
                return TurnStart(origin, text(payload, "prompt"))
            case "PreToolUse":
                return before_tool(origin, payload)
            case "PostToolUse":  # a command that failed looks like one that succeeded
                return after_tool(origin, payload, payload.get("tool_response"), failed=None)
            case "SubagentStop":
                return Stop(origin, text(payload, "agent_transcript_path"), message)
            case "Stop":
                return Stop(origin, text(payload, "transcript_path"), message)
        return None

    def stale_environment(self) -> str:
        from sayso.hosts.processes import ancestors

        if not any("app-server" in words and "--managed-daemon" in words for words in ancestors(_SHELLS + 1)):
            return ""
        return (
            "Codex's terminal sessions share a daemon, which keeps the environment of the first. "
            "To set it for one session, start `codex --no-daemon`."
        )

    # Installing

    project_folder = ".codex"
    hooks_file = "hooks.json"
    allows_byte_order_mark = False
    next_step = "Start codex and approve sayso's hooks in /hooks. Until then Codex skips them without a word."

    def user_folder(self) -> Path:
        return chosen_path("CODEX_HOME", "~/.codex")

    # What `sayso doctor` checks

    def settings_files(self) -> list[Path]:
        return [path.with_name("config.toml") for path in super().settings_files()]

    def plugin_hooks(self) -> list[Path]:
        return self.cached_plugin_hooks(lambda plugin: self.setting("plugins", plugin, "enabled")[0])

    def switched_off(self, lines: set[str]) -> str | None:
        enabled, path = self.setting("features", "hooks")
        return f'"features.hooks" in {path}' if path and not enabled else None

    def checks(self, *, project_only: bool) -> Iterator[Check]:
        """Codex skips a hook that is not approved, in silence."""
        import shutil

        from sayso.hosts.install.command import runs_sayso

        if not shutil.which(self.program):
            yield "note", "codex is not on the PATH, so whether it has approved the hooks is unknown"
            return
        hooks = [hook for hook in listed_hooks(self.program) if runs_sayso(hook.get("command"), self.name)]
        if not hooks:
            yield "wrong", "Codex does not load the hooks; a project's hooks need the project to be trusted"
        elif skipped := sum(hook.get("trustStatus") not in ("trusted", "managed") for hook in hooks):
            yield "wrong", f"{skipped} of {len(hooks)} hooks are not approved; start codex and use /hooks"
        elif disabled := sum(hook.get("enabled") is False for hook in hooks):
            yield "wrong", f"{disabled} of {len(hooks)} hooks are disabled; start codex and use /hooks"
        else:
            yield "ok", "Codex has approved the hooks"

    # History

    transcript_globs = ("rollout-*",)

    def history_paths(self) -> list[Path]:
        return [self.user_folder() / "sessions", self.user_folder() / "archived_sessions"]

    # Headless runs

    unhooked_options = ("--cloud", "--remote")
    unsaved_options = ("--ephemeral",)

    def launch(self, command: CommandLine, folder: Path, hooks: str) -> Launch:
        """The hooks come as overrides, with approval for those hooks alone."""
        overrides = _overrides({f"hooks.{event}": groups for event, groups in json.loads(hooks)["hooks"].items()})
        hashes = {text(hook, "key"): text(hook, "currentHash") for hook in _listed_once(command.program, *overrides)}
        ours = [key for key in hashes if key.startswith(_FROM_THE_COMMAND_LINE)]
        settings = {
            "hooks.state": {key: {"trusted_hash": hashes[key]} for key in ours},
            # Its sandbox fails to start if it cannot write /tmp. It keeps $TMPDIR.
            "sandbox_workspace_write.exclude_slash_tmp": True,
        }
        return command.launch(*overrides, *_overrides(settings))

    def resume(self, command: CommandLine, session: str) -> list[str]:
        options = command.options
        end = next((at for at, word in enumerate(options) if word in _SUBCOMMANDS), len(options))
        return [command.program, *options[:end], "resume", session, "-"]

    def prints_text(self, command: CommandLine) -> bool:
        return command.value("--json") is None

    def has_own_sandbox(self, command: CommandLine) -> bool:
        return command.value(*_NO_SANDBOX) is None and command.value("-s", "--sandbox") != "danger-full-access"

    # Asking a question

    how_to_log_in = "run `codex login`"
    adds_to_questions = "your own AGENTS.md, if you have one"

    def ask_command(self, asking: Asking) -> tuple[list[str], dict[str, str]]:
        """A few tools cannot be switched off, and the read-only sandbox holds those. MCP servers go by name."""
        from pathlib import Path

        from sayso.hosts.install.files import names_in

        configs = (self.user_folder() / "config.toml", Path("/etc/codex/config.toml"))
        servers = [name for path in configs for name in names_in(path, "mcp_servers")]
        settings = {
            **_ASKING_SETTINGS,
            # `--disable` fails on a feature that this version lacks.
            **{f"features.{feature}": False for feature in _AGENT_FEATURES.split()},
            "mcp_servers": {name: {"enabled": False} for name in servers},
            "model_instructions_file": asking.save("instructions.md", asking.question.instructions),
        }
        words = [self.program, "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules"]
        if asking.question.schema:
            words += ["--output-schema", asking.save("schema.json", json.dumps(asking.question.schema))]
        return [*words, "--sandbox", "read-only", *_overrides(settings), *asking.model_option, "-"], {}

    def read_answer(self, finished: Finished) -> str:
        from sayso.models.errors import error_from

        for event in reversed(finished.events()):
            match event:
                case {"type": "turn.failed", "error": {"message": str(complaint)}}:
                    raise error_from(complaint)
                case {"item": {"type": "agent_message", "text": str(answer)}} if not finished.code:
                    return answer
        raise error_from(finished.complaint)


def listed_hooks(*codex: str) -> list[Payload]:
    """The hooks that Codex knows in the current folder when it is started with these words.

    It has to be asked, since only Codex can compute the hash that approves a hook.
    """
    from sayso.hosts.json_rpc import call_in_turn

    greeting = ("initialize", {"clientInfo": {"name": "sayso", "version": "1"}})
    try:
        listing = call_in_turn([*codex, "app-server"], [greeting, ("hooks/list", {"cwds": []})], _PATIENCE)
    except (OSError, ValueError) as error:
        raise SaysoError(f"`codex app-server` did not list its hooks: {error}") from error
    return [hook for folder in tables(listing, "data") for hook in tables(folder, "hooks")]


# The listing runs unconfined, so it must not run again on settings that the agent has had its hands on.
_listed_once = lru_cache(listed_hooks)


def _overrides(settings: dict[str, Any]) -> list[str]:
    return [word for key, value in settings.items() for word in ("--config", f"{key}={_toml(value)}")]


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
