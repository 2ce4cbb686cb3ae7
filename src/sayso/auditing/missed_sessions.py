"""Finds a session that the guard never heard of, by holding a host's own history against the record.

This notices every reason for which a host may skip its hooks, including those that no setting shows.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sayso.auditing.discovery import in_history
from sayso.auditing.history import histories
from sayso.auditing.results import Job
from sayso.auditing.selection import moment
from sayso.auditing.side_files import is_subagent_record
from sayso.errors import SaysoError
from sayso.guard.settings import load_settings
from sayso.guard.store.database import transaction
from sayso.guard.store.turns import recent_turns
from sayso.hosts.base import Host, current_folder
from sayso.hosts.install.diagnosis import Installation, installations
from sayso.readers import opencode_database, read_bytes, read_tail
from sayso.record.transcript import Transcript

_MOST_READ = 5  # sessions, for each host
_DAY = 86_400


def missed_session(host: Host) -> str | None:
    """A sentence about the host's latest session, if the guard should have checked it and has no record of it."""
    with suppress(SaysoError, OSError):  # `doctor`'s other checks report settings or a record that cannot be read
        installed = installations(host)
        since = min((each.file.path.stat().st_mtime for each in installed), default=None)
        for job, transcript in _latest_sessions(host, since) if since else ():
            folder, began = transcript.cwd or job.project, moment(transcript.turns[0].started)
            has_answered = any(turn.message for turn in transcript.turns)
            if began and has_answered and _was_due(installed, folder, began.timestamp()):
                if _is_on_record(host, job.session or transcript.session or Path(job.path).stem):
                    return None
                when = began.astimezone().strftime("%Y-%m-%d at %H:%M")
                return f"its latest session, of {when}{f' in {folder}' if folder else ''}, was not checked"
    return None


def _latest_sessions(host: Host, since: float) -> Iterator[tuple[Job, Transcript]]:
    """Newest first. A long one is left out, since its end does not show when it began."""
    found = (job for history in histories() if history.agent == host.name for job in in_history(history))
    jobs = [job for job in found if isinstance(job, Job) and _changed(job) >= since and not job.is_subagent]
    for job in sorted(jobs, key=_changed)[::-1][:_MOST_READ]:
        with suppress(SaysoError):
            if job.session:
                yield job, read_bytes(opencode_database.export(job.path, job.session))
            elif not is_subagent_record(job.path):
                transcript = read_tail(job.path)
                if all(gap.cause != "missing_history" for gap in transcript.turns[0].gaps):
                    yield job, transcript


def _changed(job: Job) -> float:
    """A database's latest changes are in the log beside it."""
    files = map(Path, (job.path, f"{job.path}-wal") if job.session else (job.path,))
    return max((file.stat().st_mtime for file in files if file.exists()), default=0)


def _was_due(installed: list[Installation], folder: str, began: float) -> bool:
    """A host loads its hooks as a session begins, and a project's hooks only in that project."""
    settings = load_settings(folder or str(Path.home()))
    is_here = os.path.realpath(folder or "/") == str(current_folder())
    was_hooked = any(each.file.path.stat().st_mtime <= began for each in installed if is_here or not each.place.project)
    return was_hooked and settings.mode != "off" and time.time() - began < settings.keep_days * _DAY


def _is_on_record(host: Host, session: str) -> bool:
    with transaction() as database:
        return bool(recent_turns(database, (host.name, session, "")))
