"""Judges the conversations of one job. It keeps nothing between jobs."""

from collections.abc import Iterator

from msgspec.structs import replace

from sayso.auditing import sources
from sayso.auditing.repeats import marks
from sayso.auditing.results import AuditedTurn, Conversation, Describe, Failure, Job, as_crash
from sayso.auditing.selection import Selection, moment
from sayso.effects.declared import Declared
from sayso.errors import OUT_OF_MEMORY, SaysoError
from sayso.guard.replay import with_unretracted
from sayso.record.corrections import corrections_in
from sayso.record.transcript import Transcript
from sayso.second_opinion.opinions import with_opinion
from sayso.verdicts import judge_turns

_REQUEST_LIMIT = 4000


def judge(job: Job, selection: Selection, describe: Describe | None) -> tuple[list[Conversation], list[Failure]]:
    """Never raises: what goes wrong comes back beside what was judged.

    A conversation with a selected turn is judged whole, since the others are evidence for it.
    """
    conversations, failures, position = [], [], 0
    try:
        for position, transcript in enumerate(sources.transcripts(job), 1):
            times = [moment(turn.started) for turn in transcript.turns]
            conversation = Conversation(project=transcript.cwd or job.project, times=times)
            try:
                if selection.wants(conversation):
                    conversation.declared = sources.declared_for(job, conversation.project)
                    conversation.turns = list(_turns(job, position, transcript, conversation, describe))
                    conversation.marks = list(marks(transcript))
                conversations.append(conversation)
            except Exception as error:  # the file's other conversations are still judged
                failures.append(_failure(job, job.session or str(position), error))
    except Exception as error:
        failures.append(_failure(job, job.session, error))
    if job.session or position > 1:
        return conversations, failures
    for conversation in conversations:  # the only one needs no number
        conversation.turns = [replace(turn, conversation="") for turn in conversation.turns]
    return conversations, [replace(failure, conversation="") for failure in failures]


def _turns(
    job: Job, position: int, transcript: Transcript, conversation: Conversation, describe: Describe | None
) -> Iterator[AuditedTurn]:
    results = judge_turns(transcript, conversation.declared)
    for turn, started, result in zip(transcript.turns, conversation.times, results, strict=True):
        if opinion := job.opinions.get((position, turn.number)):
            result = with_opinion(result, opinion)
        if sent_back := bool(corrections_in(turn)):
            so_far = replace(transcript, turns=transcript.turns[: turn.number])
            result = with_unretracted(result, so_far, conversation.declared or Declared(), None)
        has_news = bool(result.findings or result.open_ends)
        audited = AuditedTurn(
            source=job.path,
            conversation=job.session or str(position),
            format=transcript.format,
            model=turn.model,
            project=conversation.project,
            started=started,
            result=result,
            request=turn.request[:_REQUEST_LIMIT] if has_news else "",
            message=turn.message if has_news else "",
            sent_back=sent_back,
        )
        yield replace(audited, detail=describe(transcript, audited)) if describe else audited


def _failure(job: Job, conversation: str, error: Exception) -> Failure:
    # A fresh error, since the caught one holds the whole file through its traceback.
    if isinstance(error, MemoryError):
        error = SaysoError(OUT_OF_MEMORY)
    kept = SaysoError(str(error)) if isinstance(error, SaysoError) else as_crash(error)
    return Failure(source=job.path, conversation=conversation, error=kept)
