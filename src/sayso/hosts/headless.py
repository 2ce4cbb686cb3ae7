"""Starts a host so that its hooks reach one `sayso run`, and resumes it."""

import json
from collections.abc import Sequence
from pathlib import Path

from sayso.hosts import SOCKET_OPTION, all_hosts
from sayso.hosts.base import Host
from sayso.hosts.command_line import CommandLine, Launch
from sayso.hosts.install import hook_table, plugin_file
from sayso.hosts.install.command import hook_words

# Seconds. A host lets a call through when its hook times out, so this outlasts the time that a person has to answer.
HOOK_TIMEOUT = 360


class Agent:
    """A command that starts a host."""

    def __init__(self, host: Host, command: Sequence[str]) -> None:
        self.host = host
        self.command = CommandLine(command)
        self.program = self.command.program
        self.temp_variables = host.temp_variables

    def launch(self, folder: Path, address: str) -> Launch:
        """The command with hooks that reach the socket at `address`. It may keep files in `folder`."""
        host, words = self.host, [*hook_words(self.host.name), SOCKET_OPTION, address]
        if host.plugin_template:
            # In a group of its own, since it must see the events that an installed copy has seen too.
            hooks = plugin_file.source(host, words, timeout=HOOK_TIMEOUT, group="sayso.run")
        else:
            hooks = json.dumps(hook_table.whole_file(host, words, timeout=HOOK_TIMEOUT))
        return host.launch(self.command, folder, hooks)

    def resume(self, session: str) -> "Agent":
        """The same agent, set to go on in that session with a message from standard input."""
        return Agent(self.host, self.host.resume(self.command, session))

    def can_resume(self) -> bool:
        return self.command.value(*self.host.unsaved_options) is None

    def prints_text(self) -> bool:
        return self.host.prints_text(self.command)

    def has_own_sandbox(self) -> bool:
        return self.host.has_own_sandbox(self.command)

    def state(self) -> list[Path]:
        return self.host.state_folders()

    def blinded_by(self) -> str | None:
        """The option, if any, that keeps sayso from following the agent's calls."""
        return next((name for name in self.host.unhooked_options if self.command.value(name) is not None), None)


def recognise(command: Sequence[str]) -> Agent | None:
    """None for a command that is no host that sayso knows."""
    program = Path(command[0]).name
    hosts = (host for host in all_hosts() if host.program == program and host.has_headless_hooks)
    return next((Agent(host, command) for host in hosts), None)
