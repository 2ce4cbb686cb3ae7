"""Where each agent keeps its past sessions."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sayso.hosts.install.places import PLACES


class History(NamedTuple):
    agent: str
    folder: Path
    shapes: tuple[str, ...]  # globs for the ends of its transcripts' paths; the folder holds other JSON too


def histories() -> list[History]:
    home = Path.home()
    codex = PLACES["codex"].user_folder()
    return [
        History("claude-code", PLACES["claude-code"].user_folder() / "projects", ("*.jsonl",)),
        History("codex", codex / "sessions", ("rollout-*",)),
        History("codex", codex / "archived_sessions", ("rollout-*",)),
        History("gemini", PLACES["gemini"].user_folder() / "tmp", ("chats/*", "chats/*/*")),
        History("opencode", _setting("XDG_DATA_HOME", home / ".local/share") / "opencode", ("opencode*.db",)),
        History("copilot", _setting("COPILOT_HOME", home / ".copilot") / "session-state", ("*.jsonl",)),
        History("pi", _setting("PI_CODING_AGENT_DIR", home / ".pi/agent") / "sessions", ("*.jsonl",)),
    ]


def gemini_project(transcript: Path) -> str:
    """Gemini CLI writes the project's path beside the `chats` folder, and not into the sessions."""
    if transcript.parent.name == "chats":
        with suppress(OSError):
            return (transcript.parent.parent / ".project_root").read_text("utf-8", "replace").strip()
    return ""


def _setting(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()
