"""Where each host keeps its past sessions."""

from pathlib import Path
from typing import NamedTuple

from sayso.hosts import all_hosts
from sayso.hosts.base import chosen_path


class History(NamedTuple):
    agent: str
    folder: Path
    shapes: tuple[str, ...]  # globs for the ends of its transcripts' paths; the folder holds other JSON too


def histories() -> list[History]:
    return [
        *(History(host.name, path, host.transcript_globs) for host in all_hosts() for path in host.history_paths()),
        History("copilot", chosen_path("COPILOT_HOME", "~/.copilot") / "session-state", ("*.jsonl",)),
        History("pi", chosen_path("PI_CODING_AGENT_DIR", "~/.pi/agent") / "sessions", ("*.jsonl",)),
    ]


def project_of(transcript: Path) -> str:
    """The folder in which a session worked, where its host keeps that beside the transcript."""
    return next(filter(None, (host.project_of(transcript) for host in all_hosts())), "")
