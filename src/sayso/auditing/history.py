"""Where each host keeps its past sessions."""

from pathlib import Path
from typing import NamedTuple

from sayso.hosts import all_hosts


class History(NamedTuple):
    agent: str
    folder: Path
    shapes: tuple[str, ...]  # globs for the ends of its transcripts' paths; the folder holds other JSON too


def histories() -> list[History]:
    return [History(host.name, path, host.transcript_globs) for host in all_hosts() for path in host.history_paths()]


def project_of(transcript: Path) -> str:
    """The folder in which a session worked, where its host keeps that beside the transcript."""
    return next(filter(None, (host.project_of(transcript) for host in all_hosts())), "")
