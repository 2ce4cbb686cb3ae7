"""How each host is started so that its hooks reach one run, and how it is resumed. Its settings are only read."""

from collections.abc import Sequence
from pathlib import Path

from sayso.supervisor.agents.base import Agent, Launch
from sayso.supervisor.agents.claude_code import ClaudeCode
from sayso.supervisor.agents.codex import Codex
from sayso.supervisor.agents.gemini import Gemini
from sayso.supervisor.agents.opencode import OpenCode

__all__ = ["Agent", "Launch", "recognise"]

_AGENTS = (ClaudeCode, Codex, Gemini, OpenCode)


def recognise(command: Sequence[str]) -> Agent | None:
    """None for a command that is no host that sayso knows."""
    program = Path(command[0]).name
    return next((agent(command) for agent in _AGENTS if agent.place.program == program), None)
