"""`opencode run`. The hooks come as one more plugin, named in the environment."""

import json
import os
from pathlib import Path

from sayso.errors import SaysoError
from sayso.hosts.install import plugin_file
from sayso.hosts.install.json_text import Document
from sayso.hosts.install.places import PLACES
from sayso.supervisor.agents.base import Agent, Launch
from sayso.supervisor.wire import HOOK_TIMEOUT

_SETTINGS = "OPENCODE_CONFIG_CONTENT"
_STATE = {"XDG_DATA_HOME": ".local/share", "XDG_STATE_HOME": ".local/state", "XDG_CACHE_HOME": ".cache"}


class OpenCode(Agent):
    place = PLACES["opencode"]
    blinding_options = ("--pure", "--attach")

    def launch(self, folder: Path, address: str) -> Launch:
        # In a group of its own, since it must see the events that an installed copy has seen too.
        source = plugin_file.source(self.hook_words(address), timeout=HOOK_TIMEOUT, group="sayso.run")
        plugin = folder / "sayso-run.js"
        plugin.write_text(source, encoding="utf-8")
        return Launch([self.program, *self.options, *self.rest], {_SETTINGS: _settings_with(plugin)})

    def resume(self, session: str) -> Agent:
        options = self.without(["-c", "--continue", "--fork"], ["-s", "--session"])
        return OpenCode([self.program, *options, f"--session={session}", *self.rest])

    def prints_text(self) -> bool:
        return self.value("--format") in (None, "default")

    def state(self) -> list[Path]:
        bases = (Path(os.environ.get(variable) or Path.home() / default) for variable, default in _STATE.items())
        return [*super().state(), *(base / "opencode" for base in bases)]


def _settings_with(plugin: Path) -> str:
    try:
        settings = Document(os.environ.get(_SETTINGS, "").strip() or "{}", comments=True).value
        return json.dumps({**settings, "plugin": [*settings.get("plugin", []), plugin.as_uri()]})
    except (ValueError, TypeError) as error:
        raise SaysoError(f"cannot use ${_SETTINGS}: {error}") from error
