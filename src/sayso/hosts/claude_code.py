"""Claude Code."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from sayso.guard.events import Display, Event, Reply, Stop, TurnStart
from sayso.hosts.base import TOOL_TIMEOUT, TURN_TIMEOUT, Hooked, Host, chosen_path, end_of
from sayso.hosts.protocol import Payload, after_tool, answer_in_call, before_tool, origin_of, text

if TYPE_CHECKING:
    from pathlib import Path

    from sayso.hosts.command_line import CommandLine, Launch
    from sayso.models.host import Asking
    from sayso.models.process import Finished

# Tools that deliver an answer: under --json-schema, and a subagent's in auto mode. Once such a call has run, a stop
# cannot take the answer back, so it is judged before the call.
_ANSWER_TOOLS = ("StructuredOutput", "SubagentHandback")


class ClaudeCode(Host):
    name = "claude-code"
    program = "claude"

    # Hooks

    events = (
        Hooked("UserPromptSubmit", TURN_TIMEOUT),
        Hooked("PreToolUse", TURN_TIMEOUT, "*"),  # a call may deliver the answer
        Hooked("PostToolUse", TOOL_TIMEOUT, "*"),
        Hooked("PostToolUseFailure", TOOL_TIMEOUT, "*"),
        Hooked("MessageDisplay", TURN_TIMEOUT),
        Hooked("SubagentStop", TURN_TIMEOUT),
        Hooked("Stop", TURN_TIMEOUT),
    )

    def read_event(self, payload: Payload) -> Event | None:
        origin = origin_of(self.name, payload)
        message = text(payload, "last_assistant_message")
        match payload.get("hook_event_name"):
            case "UserPromptSubmit" if not text(payload, "prompt").lstrip().startswith("<task-notification>"):
                return TurnStart(origin, text(payload, "prompt"))
            case "PreToolUse" if payload.get("tool_name") in _ANSWER_TOOLS:
                return answer_in_call(origin, payload, _transcript_of_agent(payload))
            case "PostToolUse" | "PostToolUseFailure" if payload.get("tool_name") in _ANSWER_TOOLS:
                return None
            case "UserPromptSubmit" if _is_wake_up(text(payload, "prompt")):
                return TurnStart(origin, text(payload, "prompt"), is_wake_up=True)
            case "PreToolUse":
                return before_tool(origin, payload)
            case "PostToolUse":
                return after_tool(origin, payload, payload.get("tool_response"), failed=False)
            case "PostToolUseFailure":
                return after_tool(origin, payload, payload.get("error"), failed=True)
            case "MessageDisplay" if payload.get("final") and not payload.get("index"):  # not one piece of a stream
                return Display(origin, text(payload, "transcript_path"), text(payload, "delta"))
            case "SubagentStop" if payload.get("agent_type") != "":  # the host's own side tasks have no type
                return Stop(origin, text(payload, "agent_transcript_path"), message)
            case "Stop":
                waiting = bool(payload.get("background_tasks") or payload.get("session_crons"))
                return Stop(origin, text(payload, "transcript_path"), message, may_continue=waiting)
        return None

    def write_reply(self, reply: Reply) -> Payload:
        if reply.replacement:
            return {"hookSpecificOutput": {"hookEventName": "MessageDisplay", "displayContent": reply.replacement}}
        return super().write_reply(reply)

    def transcript_of(self, payload: Payload) -> str | None:
        return text(payload, "agent_transcript_path") or _transcript_of_agent(payload)

    def has_written_answer(self, payload: Payload) -> bool:
        """An answer in a call gets one chance to be judged, so the results before it must be on disk by then."""
        call = text(payload, "tool_use_id")
        return not call or call.encode(errors="replace") in end_of(_transcript_of_agent(payload))

    def runs_hooks_in_background(self) -> bool:
        """Without a terminal, Claude Code waits for such a hook after all, or ends it as the run ends."""
        return not os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")

    def notes_folders(self) -> list[Path]:
        return [self.user_folder() / "plans", *self.history_paths()]

    # Installing

    background_options = (("asyncRewake", True),)
    project_folder = ".claude"

    def user_folder(self) -> Path:
        return chosen_path("CLAUDE_CONFIG_DIR", "~/.claude")

    # What `sayso doctor` checks

    def settings_files(self) -> list[Path]:
        return [*super().settings_files(), self.folder(project=True) / "settings.local.json"]

    def plugin_hooks(self) -> list[Path]:
        return self.cached_plugin_hooks(lambda plugin: self.setting("enabledPlugins", plugin)[0])

    def switched_off(self, lines: set[str]) -> str | None:
        disabled, path = self.setting("disableAllHooks")
        return f'"disableAllHooks" in {path}' if disabled else None

    # History

    def history_paths(self) -> list[Path]:
        return [self.user_folder() / "projects"]

    # Headless runs

    unhooked_options = ("--bare", "--safe-mode")
    unsaved_options = ("--no-session-persistence",)
    temp_variables = ("CLAUDE_CODE_TMPDIR",)

    def launch(self, command: CommandLine, folder: Path, hooks: str) -> Launch:
        """The hooks come as a plugin, since a second `--settings` would displace the person's own."""
        settings = json.loads(hooks)
        del settings["hooks"]["MessageDisplay"]  # `sayso run` replaces a false answer itself
        return command.launch_with_plugin(folder, json.dumps(settings))

    def resume(self, command: CommandLine, session: str) -> list[str]:
        fresh = command.without(["-c", "--continue", "--fork-session"], ["-r", "--resume", "--session-id"])
        return fresh.words(f"--resume={session}")

    def prints_text(self, command: CommandLine) -> bool:
        return super().prints_text(command) and command.value("--json-schema") is None

    # Asking a question

    how_to_log_in = "run `claude` and type /login"

    def ask_command(self, asking: Asking) -> tuple[list[str], dict[str, str]]:
        """`--bare` would drop the login too. A schema is not passed on, since the model would answer it by a tool."""
        words = [self.program, "--print", "--safe-mode", "--tools", "", "--strict-mcp-config"]
        words += ["--no-session-persistence", "--disable-slash-commands", "--output-format", "json"]
        words += ["--system-prompt-file", asking.save("instructions.md", asking.question.instructions)]
        # Else an @path in the question would attach that file.
        return [*words, *asking.model_option], {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}

    def read_answer(self, finished: Finished) -> str:
        from sayso.models.errors import error_from

        for event in finished.events():
            match event:
                case {"type": "result", "is_error": True, "result": str(complaint)}:
                    raise error_from(complaint)
                case {"type": "result", "result": str(answer)}:
                    return answer
        raise error_from(finished.complaint)


def _transcript_of_agent(payload: Payload) -> str:
    """A subagent's tool events name only its parent's transcript."""
    main, agent = text(payload, "transcript_path"), text(payload, "agent_id")
    return f"{main.removesuffix('.jsonl')}/subagents/agent-{agent}.jsonl" if main and agent else main


def _is_wake_up(prompt: str) -> bool:
    """A background hook's exit 2 comes back as a notification, with the hook's output behind a short heading."""
    heading, found, _ = prompt[:300].partition(": [sayso] ")
    return bool(found) and "<summary>Stop hook feedback</summary>" in heading
