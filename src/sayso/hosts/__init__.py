"""Thin adapters: a host's payload to an event, and a reply to the host's words. They hold no rules."""

from importlib import import_module
from typing import Any, NamedTuple, Protocol, cast

from sayso.errors import SaysoError
from sayso.guard.events import Event, Reply

HOSTS = ("claude-code", "codex", "gemini", "opencode")

# Seconds that a host waits for a hook. The hook gives up sooner, so that it can say so.
TURN_TIMEOUT = 30
TOOL_TIMEOUT = 10

Payload = dict[str, Any]


class Hooked(NamedTuple):
    """One of a host's events that must reach `sayso hook`."""

    name: str
    timeout: int  # seconds
    matcher: str | None = None  # the tools that it is about; None where the event takes no matcher


class Host(Protocol):
    """What a host's module defines."""

    EVENTS: tuple[Hooked, ...]

    def read_event(self, payload: Payload) -> Event | None:
        """None for what is no concern of the guard."""

    def write_reply(self, reply: Reply) -> Payload: ...


def load_host(name: str) -> Host:
    if name not in HOSTS:
        raise SaysoError(f"{name!r} is no host; name one of {', '.join(HOSTS)}")
    return cast(Host, import_module(f"sayso.hosts.{name.replace('-', '_')}"))
