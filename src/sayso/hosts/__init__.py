"""The programs that run coding agents. All that sayso knows about one of them is in one module here.

To add a host, subclass `base.Host` in a new module, and give it a row in `HOSTS`.
"""

from functools import cache
from importlib import import_module
from typing import cast

from sayso.errors import SaysoError
from sayso.hosts.base import Host

# A host's name, and its module and class. A hook imports only the module of the host that called it.
HOSTS = {
    "claude-code": "claude_code.ClaudeCode",
    "codex": "codex.Codex",
    "gemini": "gemini.Gemini",
    "opencode": "opencode.OpenCode",
}

# `sayso run` sets this variable for its agent. An installed guard then stands back, so that the run's hooks act alone.
SUPERVISED = "SAYSO_SUPERVISED"
# With this option, a hook passes its payload on to the `sayso run` that listens at the address.
SOCKET_OPTION = "--socket"
# With a second opinion, `sayso install` gives the stop hook the first option and a long timeout. A host that can run a
# hook in the background gets another stop hook, with the second.
PATIENT_OPTION, BACKGROUND_OPTION = "--patient", "--background"


def load_host(name: str) -> Host:
    if name not in HOSTS:
        raise SaysoError(f"{name!r} is no host; name one of {', '.join(HOSTS)}")
    module, _, host = HOSTS[name].partition(".")
    return cast(Host, getattr(import_module(f"sayso.hosts.{module}"), host)())


# For `sayso.models.load_model`: a host is its own recipe for being asked.
recipe_for = load_host


@cache
def all_hosts() -> tuple[Host, ...]:
    return tuple(map(load_host, HOSTS))


def named_host(word: str) -> Host:
    """The host that a person means. Its program's name will do, as `claude` does for `claude-code`."""
    return next((host for host in all_hosts() if word == host.program), None) or load_host(word)
