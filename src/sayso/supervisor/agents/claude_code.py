"""`claude -p`. The hooks come as a plugin, since a second `--settings` would displace the person's own."""

import json
from pathlib import Path

from sayso.hosts.install.places import PLACES
from sayso.supervisor.agents.base import Agent, Launch


class ClaudeCode(Agent):
    place = PLACES["claude-code"]
    blinding_options = ("--bare", "--safe-mode", "--no-session-persistence")
    temp_variables = ("CLAUDE_CODE_TMPDIR",)

    def launch(self, folder: Path, address: str) -> Launch:
        hooks = self.hook_table(address)
        del hooks["MessageDisplay"]  # the supervisor replaces a false answer itself
        files = {
            ".claude-plugin/plugin.json": {"name": "sayso-run"},
            "hooks/hooks.json": {"hooks": hooks},
        }
        for name, content in files.items():
            (folder / name).parent.mkdir()
            (folder / name).write_text(json.dumps(content))
        return Launch([self.program, "--plugin-dir", str(folder), *self.options, *self.rest])

    def resume(self, session: str) -> Agent:
        options = self.without(["-c", "--continue", "--fork-session"], ["-r", "--resume", "--session-id"])
        return ClaudeCode([self.program, f"--resume={session}", *options, *self.rest])

    def prints_text(self) -> bool:
        return self.value("--output-format") in (None, "text") and self.value("--json-schema") is None
