"""A worker's part: one job in, its judged turns out. It keeps nothing between jobs."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from sayso.auditing import side_files
from sayso.auditing.repeats import marks
from sayso.auditing.results import AuditedTurn, Failure, Job, LeftOut, Outcome, as_crash
from sayso.auditing.selection import Selection, moment
from sayso.errors import OUT_OF_MEMORY, SaysoError
from sayso.guard.settings import settings_for_transcript
from sayso.readers import opencode_database, read_all, read_bytes
from sayso.record.transcript import Transcript
from sayso.verdicts import judge_turns

_REQUEST_LIMIT = 4000  # far more than is shown, so that a secret in the shown part is whole when it is masked


def judge(job: Job, selection: Selection) -> Outcome:
    """Never raises: what goes wrong comes back beside the turns that were judged."""
    if cause := _passed_over(job, selection):
        return Outcome(left_out=[cause])
    outcome, count = Outcome(), 0
    try:
        for count, transcript in enumerate(_transcripts(job), 1):
            _judge_conversation(transcript, job, job.session or str(count), selection, outcome)
    except Exception as error:
        outcome.failures.append(_failure(job, job.session, error))
    if job.session:
        return outcome if count or outcome.failures else Outcome(left_out=["unanswered"])
    if not count and job.origin == "history" and side_files.is_unanswered(job.path):
        return Outcome(left_out=["unanswered"])
    return outcome if count > 1 else _unnumbered(outcome)


def _passed_over(job: Job, selection: Selection) -> LeftOut | None:
    if job.session or job.origin == "named":
        return "subagent" if job.is_subagent else None
    if job.origin == "history" and _is_untouched(job.path, selection):  # an archive's dates cannot be trusted
        return "old_file"
    return "subagent" if side_files.is_subagent_record(job.path) else None


def _is_untouched(path: str, selection: Selection) -> bool:
    try:
        return selection.since is not None and Path(path).stat().st_mtime < selection.since.timestamp()
    except OSError:
        return False


def _transcripts(job: Job) -> Iterable[Transcript]:
    if not job.session:
        return read_all(job.path)
    rows = opencode_database.export(job.path, job.session)
    return [read_bytes(rows)] if rows else []


def _judge_conversation(transcript: Transcript, job: Job, name: str, selection: Selection, outcome: Outcome) -> None:
    project = transcript.cwd or job.project
    times = [moment(turn.started) for turn in transcript.turns]
    excluded = [selection.excludes(project, started) for started in times]
    outcome.left_out += filter(None, excluded)
    if all(excluded):
        return
    try:
        # A history holds many projects, so the current folder stands for none of them.
        declared = settings_for_transcript(project, "" if job.origin == "history" else ".").declared
        results = judge_turns(transcript, declared)
        # An excluded turn is still evidence for the later ones.
        judged = zip(transcript.turns, times, excluded, results, marks(transcript), strict=True)
        for turn, started, is_excluded, result, its_marks in judged:
            if is_excluded:
                continue
            audited = AuditedTurn(
                source=job.path,
                conversation=name,
                format=transcript.format,
                model=turn.model,
                project=project,
                started=started,
                result=result,
                request=turn.request[:_REQUEST_LIMIT] if result.findings else "",
                message=turn.message if result.findings else "",
            )
            outcome.turns.append(audited)
            outcome.marks.append(its_marks)
    except Exception as error:  # the file's other conversations are still judged
        outcome.failures.append(_failure(job, name, error))


def _failure(job: Job, conversation: str, error: Exception) -> Failure:
    # A fresh error, since the caught one holds the whole file through its traceback.
    if isinstance(error, MemoryError):
        error = SaysoError(OUT_OF_MEMORY)
    kept = SaysoError(str(error)) if isinstance(error, SaysoError) else as_crash(error)
    return Failure(source=job.path, conversation=conversation, error=kept)


def _unnumbered(outcome: Outcome) -> Outcome:
    turns = [replace(turn, conversation="") for turn in outcome.turns]
    return replace(outcome, turns=turns, failures=[replace(each, conversation="") for each in outcome.failures])
