"""What a host's module says about its host. The defaults are the conventions that most hosts took from Claude Code.

Each tool hook imports this module and its host's. So at the top they import only what Python has loaded anyway, and
the methods that a hook never calls import the rest.
"""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Literal

from sayso.hosts import protocol
from sayso.hosts.protocol import Hooked as Hooked
from sayso.hosts.protocol import Payload

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from pathlib import Path

    from sayso.guard.events import Event, Reply
    from sayso.hosts.command_line import CommandLine, Launch
    from sayso.models.host import Asking
    from sayso.models.process import Finished

# Seconds that a host waits for a hook. The hook gives up sooner, so that it can say so.
TURN_TIMEOUT = 30
TOOL_TIMEOUT = 10
_END = 1 << 18  # bytes
PATIENT_TIMEOUT = 300  # for a stop that may also wait for a second opinion


# One line of `sayso doctor`: a state, and what it says.
Check = tuple[Literal["ok", "note", "wrong"], str]


class Host(ABC):
    name: str  # in sayso's commands and its record
    program: str

    # Hooks

    events: tuple[Hooked, ...]  # the first starts a turn, and the last ends it

    def sender(self, payload: Payload) -> Host | None:
        """This host, unless the payload shows that it came from a variant of it, or from neither."""
        return self

    @abstractmethod
    def read_event(self, payload: Payload) -> Event | None:
        """The payload in the guard's words. None for an event that does not concern the guard."""

    def write_reply(self, reply: Reply) -> Payload:
        """The guard's reply in the host's words."""
        return protocol.write_reply(reply)

    def transcript_of(self, payload: Payload) -> str | None:
        """Where the host should be writing down the conversation of the payload's agent or subagent.

        Unless it does, the hooks keep a log in its place. Empty where the host is known to write none that will serve,
        and None where it always does.
        """
        return protocol.text(payload, "agent_transcript_path") or protocol.text(payload, "transcript_path")

    def has_written_answer(self, payload: Payload) -> bool:
        """Whether the transcript has caught up with this stop. The guard waits a little for that."""
        return True

    def notes_folders(self) -> list[Path]:
        """Where its file tools keep plans and memory. A contract's scope does not forbid writing there."""
        return []

    def stale_environment(self) -> str:
        """Why this hook's environment may be another session's, and what to do about it. Empty if it is its own."""
        return ""

    def runs_hooks_in_background(self) -> bool:
        """Whether this session runs the hook with `background_options` without waiting, and lets it wake the agent."""
        return False

    # Installing

    project_folder: str
    hooks_file = "settings.json"  # in the project's folder or the user's
    plugin_template = ""  # for a host without command hooks: the script, beside this module, that `hooks_file` holds
    background_options: tuple[tuple[str, object], ...] = ()  # of a stop hook that nobody waits for
    required_settings: tuple[tuple[str, object], ...] = ()  # keys that `hooks_file` must have beside the hooks
    allows_comments = False
    allows_byte_order_mark = True
    next_step = "Start a new session to use it."

    @abstractmethod
    def user_folder(self) -> Path:
        """Where the host keeps the user's settings."""

    def hook_entry(self, event: Hooked, line: str) -> dict[str, Any]:
        """The item in an event's list of hooks that runs a shell line."""
        # Without a label, a host shows the whole command, and Claude Code sends it to the model with each correction.
        return hook_group(event, statusMessage="sayso", type="command", command=line, timeout=event.timeout)

    def folder(self, *, project: bool) -> Path:
        return current_folder() / self.project_folder if project else self.user_folder()

    # What `sayso doctor` checks

    def plugin_hooks(self) -> list[Path]:
        """The hooks file of sayso's plugin, if the host has that installed and enabled."""
        return []

    def switched_off(self, lines: set[str]) -> str | None:
        """The setting that keeps the host from running these shell lines, if there is one."""
        return None

    def checks(self, *, project_only: bool) -> Iterable[Check]:
        """Whatever else decides whether hooks work. `project_only`: they are not in the user's settings too."""
        return ()

    def sample_turn(self, folder: str, transcript: str, messages: list[Payload]) -> list[Payload]:
        """The payloads of a turn with these messages, in Anthropic's format, which the transcript file holds too."""
        known = {"session_id": "doctor", "cwd": folder, "transcript_path": transcript}
        return [
            {**known, "hook_event_name": self.events[0].name, "prompt": messages[0]["content"]},
            {**known, "hook_event_name": self.events[-1].name, "last_assistant_message": messages[-1]["content"]},
        ]

    def settings_files(self) -> list[Path]:
        """Weakest first."""
        return [self.folder(project=project) / "settings.json" for project in (False, True)]

    def setting(self, *keys: str) -> tuple[Any, Path | None]:
        """The value under these keys in the strongest file that has one, and that file. Else None for both."""
        from sayso.hosts.install.files import read_setting

        values = ((read_setting(path, *keys), path) for path in reversed(self.settings_files()))
        return next(((value, path) for value, path in values if value is not None), (None, None))

    def cached_plugin_hooks(self, is_enabled: Callable[[str], object]) -> list[Path]:
        """`plugin_hooks` for a host with Claude Code's plugin cache: the newest copy that is enabled."""
        copies = self.user_folder().glob(f"plugins/cache/*/sayso/*/hooks/{self.name}.json")
        enabled = [copy for copy in copies if is_enabled(f"sayso@{copy.parents[3].name}")]
        return sorted(enabled, key=lambda copy: copy.stat().st_mtime)[-1:]

    # History

    transcript_globs: tuple[str, ...] = ("*.jsonl",)  # for the ends of paths, since a history holds other JSON too

    @abstractmethod
    def history_paths(self) -> list[Path]:
        """The folders, or database files, in which the host keeps past sessions. They need not exist."""

    def project_of(self, transcript: Path) -> str:
        """The folder in which a session worked, for a host that keeps that beside the transcript."""
        return ""

    # Headless runs

    has_headless_hooks = True  # if not, `sayso run` takes its program for any command, and needs none of this
    unhooked_options: tuple[str, ...] = ()  # with one of these, `sayso run` cannot follow the agent's calls
    unsaved_options: tuple[str, ...] = ()  # with one of these, the host keeps no session to resume
    temp_variables: tuple[str, ...] = ()  # that the host goes by in place of $TMPDIR

    def launch(self, command: CommandLine, folder: Path, hooks: str) -> Launch:
        """The command with hooks for this run alone. The user's settings are only read.

        `hooks` is the text of a `hooks_file` that holds nothing else. Files for the run may go into `folder`.
        """
        raise NotImplementedError

    def resume(self, command: CommandLine, session: str) -> list[str]:
        """The same command, set to go on in that session with a message from standard input."""
        raise NotImplementedError

    def prints_text(self, command: CommandLine) -> bool:
        """False if the person asked for another format, such as JSON."""
        return command.value("-o", "--output-format") in (None, "text")

    def has_own_sandbox(self, command: CommandLine) -> bool:
        return False

    def state_folders(self) -> list[Path]:
        """The folders that the host must be able to write."""
        return [self.user_folder()]

    # Asking a question

    how_to_log_in = "start it and log in"
    adds_to_questions = ""  # what it sends with every question and cannot be told to leave out, for the user's consent

    def ask_command(self, asking: Asking) -> tuple[list[str], dict[str, str]]:
        """The words, and the variables to add, that make the host answer standard input on the user's login.

        As far as the host allows: no tools, hooks, MCP servers, project text or saved conversation.
        """
        from sayso.errors import SaysoError

        raise SaysoError("sayso does not know how to ask it")

    def read_answer(self, finished: Finished) -> str:
        """The model's words in what that command printed. Raises `ModelError` with the host's own complaint."""
        from sayso.models.errors import error_from

        if finished.code:
            raise error_from(finished.complaint)
        return finished.output


def hook_group(event: Hooked, **hook: object) -> dict[str, Any]:
    """An entry in Claude Code's layout, where each event has groups of hooks that share a matcher."""
    return {**({} if event.matcher is None else {"matcher": event.matcher}), "hooks": [hook]}


def chosen_path(variable: str, default: str | Path) -> Path:
    """The path that an environment variable names, or else the default. Both may start with `~`."""
    from pathlib import Path

    return Path(os.environ.get(variable) or default).expanduser().absolute()


def current_folder() -> Path:
    from pathlib import Path

    from sayso.errors import SaysoError

    try:
        return Path.cwd()
    except OSError as error:
        raise SaysoError(f"cannot use the current folder: {error.strerror}") from error


def end_of(transcript: str) -> bytes:
    """The latest rows of a transcript. Empty if it cannot be read."""
    try:
        with open(transcript, "rb") as file:  # noqa: PTH123
            file.seek(max(os.fstat(file.fileno()).st_size - _END, 0))
            return file.read()
    except (OSError, ValueError):
        return b""
