"""Where each host keeps its hooks."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from sayso.errors import SaysoError


class Place(NamedTuple):
    host: str
    program: str
    folder: str  # in a project
    file: str  # in the project's or the user's folder
    stop_event: str
    next_step: str
    comments: bool = False  # whether the host reads JSON with comments
    timeout_unit: int = 1  # how many of the host's units make a second
    project: bool = False  # the current folder's settings rather than the user's

    def user_folder(self) -> Path:
        home = Path.home()
        match self.host:
            case "claude-code":
                return _chosen("CLAUDE_CONFIG_DIR", home / self.folder)
            case "codex":
                return _chosen("CODEX_HOME", home / self.folder)
            case "gemini":
                return _chosen("GEMINI_CLI_HOME", home) / self.folder
            case _:
                return _chosen("OPENCODE_CONFIG_DIR", _chosen("XDG_CONFIG_HOME", home / ".config") / "opencode")

    def scoped(self, *, project: bool) -> "Place":
        return self._replace(project=project)

    def path(self) -> Path:
        return (_project_root() / self.folder if self.project else self.user_folder()) / self.file

    def is_present(self) -> bool:
        """An editor's extension puts no program on the PATH, and a host that never ran has no folder."""
        return bool(shutil.which(self.program)) or os.path.isdir(self.user_folder())  # noqa: PTH112  (never raises)


_RESTART = "Start a new session to use it."
_APPROVE = "Start codex and approve sayso's hooks in /hooks. Until then Codex skips them without a word."

PLACES = {
    place.host: place
    for place in (
        Place("claude-code", "claude", ".claude", "settings.json", "Stop", _RESTART),
        Place("codex", "codex", ".codex", "hooks.json", "Stop", _APPROVE),
        Place("gemini", "gemini", ".gemini", "settings.json", "AfterAgent", _RESTART, comments=True, timeout_unit=1000),
        Place("opencode", "opencode", ".opencode", "plugins/sayso.js", "experimental.text.complete", _RESTART),
    )
}


def _chosen(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def _project_root() -> Path:
    try:
        return Path.cwd()
    except OSError as error:
        raise SaysoError(f"cannot use the current folder: {error.strerror}") from error
