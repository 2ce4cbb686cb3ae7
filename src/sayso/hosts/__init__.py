"""The programs that run coding agents. All that sayso knows about one of them is in one module here.

To add a host, subclass `base.Host` in a new module, and give it a row in `HOSTS`.
"""

import os
from functools import cache
from importlib import import_module
from typing import NamedTuple, cast

from sayso.errors import SaysoError
from sayso.hosts.base import Host
from sayso.hosts.protocol import Payload


class Row(NamedTuple):
    """Enough to find a host's class. A hook imports only the module of the host that called it."""

    where: str  # its module here, and its class
    also_runs: tuple[str, ...] = ()  # hosts whose hooks it loads as well
    sign: str = ""  # a field in its payloads that those hosts do not send


HOSTS = {
    "claude-code": Row("claude_code.ClaudeCode"),
    "codex": Row("codex.Codex"),
    "gemini": Row("gemini.Gemini"),
    "opencode": Row("opencode.OpenCode"),
    "copilot": Row("copilot.Copilot", also_runs=("claude-code",), sign="timestamp"),
    "qwen": Row("qwen.Qwen"),
    "pi": Row("pi.Pi"),
    "cursor": Row("cursor.Cursor", also_runs=("claude-code",), sign="conversation_id"),
}

# `sayso run` sets this variable for its agent. An installed guard then stands back, so that the run's hooks act alone.
SUPERVISED = "SAYSO_SUPERVISED"
# With this option, a hook passes its payload on to the `sayso run` that listens at the address.
SOCKET_OPTION = "--socket"
# With a second opinion, `sayso install` gives the stop hook the first option and a long timeout. A host that can run a
# hook in the background gets another stop hook, with the second.
PATIENT_OPTION, BACKGROUND_OPTION = "--patient", "--background"
# A project's hook sets this variable, which tells it from a plugin's hook with the same command.
PROJECT_TAG = "SAYSO_PROJECT_HOOK"


def load_host(name: str) -> Host:
    if name not in HOSTS:
        raise SaysoError(f"{name!r} is no host; name one of {', '.join(HOSTS)}")
    module, _, host = HOSTS[name].where.partition(".")
    return cast(Host, getattr(import_module(f"sayso.hosts.{module}"), host)())


# For `sayso.models.load_model`: a host is its own recipe for being asked.
recipe_for = load_host


def sender_of(payload: Payload, hooked: str) -> Host:
    """The host that sent a payload to the hook that was installed for the host `hooked`. It may be another one."""
    others = (name for name, row in HOSTS.items() if hooked in row.also_runs and row.sign in payload)
    senders = (load_host(name).sender(payload) for name in (*others, hooked))
    return next(filter(None, senders), None) or load_host(hooked)


@cache
def all_hosts() -> tuple[Host, ...]:
    return tuple(map(load_host, HOSTS))


def notes_folders() -> list[os.PathLike[str]]:
    return [folder for host in all_hosts() for folder in host.notes_folders()]


def named_host(word: str) -> Host:
    """The host that a person means. Its program's name will do, as `claude` does for `claude-code`."""
    return next((host for host in all_hosts() if word == host.program), None) or load_host(word)
