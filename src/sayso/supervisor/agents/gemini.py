"""`gemini -p`. It takes hooks from settings files only, so it gets a home of links with other settings in it."""

import json
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.hosts.install.files import SettingsFile
from sayso.hosts.install.hook_table import parse
from sayso.hosts.install.places import PLACES
from sayso.supervisor import SUPERVISED
from sayso.supervisor.agents.base import Agent, Launch

_SESSION_FOLDERS = ("tmp", "history")  # these must outlast the run
_BESIDE_THE_FOLDER = (".env", ".agents")


class Gemini(Agent):
    place = PLACES["gemini"]

    def launch(self, folder: Path, address: str) -> Launch:
        real, mirror = self.place.user_folder(), folder / self.place.folder
        mirror.mkdir()
        for name in _SESSION_FOLDERS:
            (real / name).mkdir(exist_ok=True)
        for entry in real.iterdir():
            if entry.name != self.place.file:
                (mirror / entry.name).symlink_to(entry)
        for name in _BESIDE_THE_FOLDER:
            (folder / name).symlink_to(real.parent / name)
        (mirror / self.place.file).write_text(json.dumps(self._settings(address)))
        return Launch([self.program, *self.options, *self.rest], {"GEMINI_CLI_HOME": str(folder)}, (folder,))

    def resume(self, session: str) -> Agent:
        options = self.without([], ["-r", "--resume", "--session-id", "--session-file"])
        return Gemini([self.program, f"--resume={session}", *options, *self.rest])

    def prints_text(self) -> bool:
        return self.value("-o", "--output-format") in (None, "text")

    def _settings(self, address: str) -> dict[str, Any]:
        path = self.place.path()
        try:
            settings: dict[str, Any] = parse(self.place, SettingsFile(path).text).value
            hooks = settings.setdefault("hooks", {})
            for event, groups in self.hook_table(address).items():
                hooks[event] = [*hooks.get(event, []), *groups]
            # In CI, hooks get only the variables that are listed.
            redaction = settings.setdefault("security", {}).setdefault("environmentVariableRedaction", {})
            redaction["allowed"] = [*redaction.get("allowed", []), SUPERVISED]
        except (ValueError, TypeError, AttributeError) as error:
            raise SaysoError(f"cannot use {path}: {error}") from error
        return settings
