"""A home, a git project and an environment of their own for one host, and the commands that run there."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from support.command_line import SAYSO
from support.rig.hosts import programs_folder
from support.rig.model import PROMPT, ScriptedModel
from support.rig.network import private_network

_PATIENCE = 180  # seconds; only a hung host gets there
_LIST_CODEX_HOOKS = """
import json
from sayso.hosts.codex import listed_hooks
print(json.dumps({hook["key"]: hook["currentHash"] for hook in listed_hooks("codex")}))
"""


class Run(NamedTuple):
    code: int
    output: str  # standard output and error together: all that a person would see
    requests: list[str]  # what the model was sent, as JSON text
    subagent_requests: list[str]


class Rig(contextlib.ExitStack):
    def __init__(self, host, folder):
        super().__init__()
        if missing := [name for name in (host.program, "node") if not (programs_folder() / name).exists()]:
            raise FileNotFoundError(f"{missing[0]} is not in {programs_folder()}: run `python3 dev.py e2e`")
        self.host = host
        self.home = folder / "my home"
        self.project = self.home / "project"
        self.project.mkdir(parents=True)
        (folder / "tmp").mkdir()
        listener, self._enter_network = self.enter_context(private_network())
        self.model = ScriptedModel(host, listener)
        self.callback(self.model.shutdown)
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(folder / "tmp"),
            "PATH": _search_path(folder / "bin", host),
            "NODE_COMPILE_CACHE": str(programs_folder().parent / "cache/node"),  # hosts then start sooner
            "HTTPS_PROXY": self.model.url,
            "HTTP_PROXY": self.model.url,
            "NO_PROXY": "127.0.0.1,localhost",
            **host.configure(self.home, self.project, self.model.url),
        }
        self.must("git", "init", "--quiet")

    def install(self, *options, sayso=SAYSO):
        """Does what a person does: `sayso install`, then the step that it leaves to them."""
        self.must(*sayso, "install", self.host.name, *options)
        self.approve_hooks()

    def approve_hooks(self):
        """Saves what Codex's /hooks dialog saves. The other hosts ask for no approval."""
        if self.host.name != "codex":
            return
        hashes = json.loads(self.must(sys.executable, "-c", _LIST_CODEX_HOOKS))
        with (self.home / ".codex/config.toml").open("a") as config:
            for key, digest in hashes.items():
                config.write(f"\n[hooks.state.{json.dumps(key)}]\n")
                # A plugin's hook has a second hash, of the plugin's files.
                for name, part in zip(("trusted_hash", "trusted_content_hash"), digest.split("/"), strict=False):
                    config.write(f'{name} = "{part}"\n')

    def ask(self, *steps, under=(), options=()):
        """One headless turn of the host, in which the model plays the steps."""
        self.model.play(steps)
        return self.run(*under, *self.host.command(PROMPT), *options)

    def ask_in_terminal(self, *steps, until):
        """One turn in the host's full-screen interface. Returns the screen once it shows that text, or at last.

        `until` may also be a function of the screen.
        """
        has_ended = until if callable(until) else lambda screen: until in screen
        self.model.play(steps)
        command = shlex.join(self.host.terminal_command(PROMPT, self.home, self.project))
        tmux = ("tmux", "-S", ".git/tmux")  # a socket's path must be short
        self.must(*tmux, "new-session", "-d", "-x", "160", "-y", "60", f"{command}; read ended")
        try:
            deadline = time.monotonic() + _PATIENCE
            while not has_ended(screen := self.must(*tmux, "capture-pane", "-p")) and time.monotonic() < deadline:
                time.sleep(0.3)
        finally:
            self.run(*tmux, "kill-server")
        return screen

    def corrections(self, requests):
        """How many of sayso's corrections the model had been sent by its last request."""
        return requests[-1].count("[sayso]") / self.host.copies_of_a_correction

    def must(self, *command):
        run = self.run(*command)
        assert run.code == 0, run.output
        return run.output

    def run(self, *command):
        # A file, since a pipe stays open for as long as any process that the host leaves behind.
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                [*self._enter_network, *command],
                cwd=self.project,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_PATIENCE)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            text = output.read().decode(errors="replace")
        return Run(process.wait(), text, self.model.agent.requests, self.model.subagent.requests)


def _search_path(folder, host):
    """The system's tools, behind this host, the pinned Node, and the sayso and Python that are under test."""
    folder.mkdir()
    for program in (programs_folder() / host.program, programs_folder() / "node"):
        (folder / program.name).symlink_to(program)
    return os.pathsep.join([str(folder), str(Path(sys.executable).parent), "/usr/bin", "/bin"])
