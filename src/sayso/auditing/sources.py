"""From a job to its conversations: whether it is read at all, how, and with which settings."""

from collections.abc import Iterable
from pathlib import Path

from sayso.auditing import side_files
from sayso.auditing.results import Job, LeftOut
from sayso.auditing.selection import Selection
from sayso.effects.declared import Declared
from sayso.errors import SaysoError
from sayso.guard.settings import settings_for_transcript
from sayso.guard.types import Settings
from sayso.readers import opencode_database, read_all, read_bytes
from sayso.record.transcript import Transcript


def passed_over(job: Job, selection: Selection) -> LeftOut | None:
    """Why the job need not be read. A file that the person named always is."""
    if job.session or job.origin == "named":
        return "subagent" if job.is_subagent else None
    if job.origin == "history" and _is_untouched(job.path, selection):  # an archive's dates cannot be trusted
        return "old_file"
    return "subagent" if side_files.is_subagent_record(job.path) else None


def transcripts(job: Job) -> Iterable[Transcript]:
    if not job.session:
        return read_all(job.path)
    rows = opencode_database.export(job.path, job.session)
    return [read_bytes(rows)] if rows else []


def read_conversation(path: str, name: str) -> Transcript:
    """One of many, by the name that an audit gives it: its number in a file, or its session's id in a database."""
    job = Job(path=path, origin="named", session=name if path.endswith(".db") else "")
    for position, transcript in enumerate(transcripts(job), 1):
        if name in (job.session, str(position)):
            return transcript
    raise SaysoError(f"there is no conversation {name!r}")


def declared_for(job: Job, project: str) -> Declared:
    return settings_for(job, project).declared


def settings_for(job: Job, project: str) -> Settings:
    if not job.reads_settings:
        return Settings()
    # A history holds many projects, so the current folder stands for none of them.
    return settings_for_transcript(project, "" if job.origin == "history" else ".")


def _is_untouched(path: str, selection: Selection) -> bool:
    try:
        return selection.since is not None and Path(path).stat().st_mtime < selection.since.timestamp()
    except OSError:
        return False
