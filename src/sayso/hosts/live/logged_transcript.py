"""Puts the hooks' own log in the place of a transcript that the host does not write."""

import time
from collections.abc import Callable
from datetime import UTC, datetime

from msgspec.structs import replace

from sayso.errors import UnreadableTranscript
from sayso.guard.events import Stop
from sayso.hosts.live.hook_log import HookLog, Row
from sayso.readers import outcomes, read_tail
from sayso.readers.content import arguments_of, dug, joined, text_of
from sayso.readers.conversation import Conversation, Outcome
from sayso.record.transcript import Gap, Transcript, Turn

_PATIENCE = 1.0  # seconds; hosts write their transcripts, and fire some hooks, in the background
_PATIENCE_FOR_ANSWER = 4.0
_PAUSE = 0.02
_OPENING = 20  # characters of a request that are compared
_NO_ANSWER = "the host passed the agent's answer to no hook, and its transcript lacks it"


def complete_stop(stop: Stop, expected: str | None, has_written_answer: Callable[[], bool]) -> Stop:
    """The stop with a record that holds the turn and its answer. `expected` is what `Host.transcript_of` says."""
    log = HookLog(stop.origin, expected or "")
    if expected is not None and log.is_kept() and not _is_written(expected, stop, log):
        answer = _answer_from_elsewhere(stop, log) if stop.lacks_answer else stop.message
        log.add_message(answer, is_answer=True)
        return stop._replace(transcript=transcript_of(log, stop.origin.host), message=answer)
    log.delete()
    if not stop.lacks_answer:
        _within(_PATIENCE, has_written_answer)
    elif expected is not None:
        raise UnreadableTranscript("the host keeps no results of calls, and the hooks saw no request")
    elif not (_within(_PATIENCE_FOR_ANSWER, has_written_answer) or _last_written(stop).message):
        raise UnreadableTranscript(_NO_ANSWER)
    return stop


def transcript_of(log: HookLog, host: str) -> Transcript:
    conversation = Conversation()
    for row in log.rows():
        if row is None:
            conversation.gap(Gap(cause="corrupt_line"))
            continue
        conversation.cwd = row["cwd"]
        conversation.time = datetime.fromtimestamp(row["at"], UTC).isoformat()
        if row["type"] == "request":
            if row["has_history"]:
                conversation.summary("")  # leaves a gap only at the log's start
            conversation.request(row["text"])
        elif row["type"] in ("answer", "remark"):
            conversation.say(row["text"])
        else:
            _add_call(conversation, row)
    transcript = conversation.finish(host)
    if not transcript.turns:
        raise UnreadableTranscript("the host wrote no transcript, and its hooks saw nothing of the turn")
    return transcript


def _add_call(conversation: Conversation, row: Row) -> None:
    """A result brings its call along, in case the hook before the call did not run."""
    if row["type"] == "call" or not conversation.pending(row["id"]):
        conversation.call(row["id"], row["tool"], arguments_of(row["arguments"]))
    if row["type"] == "call" and row["is_cut"]:
        conversation.unknown("call that is too long to log")
    if row["type"] == "result" and (step := conversation.answered(row["id"])):
        outcome = _outcome(row)
        step.outcome = replace(outcome, truncated=outcome.truncated or row["is_cut"])


def _outcome(row: Row) -> Outcome:
    output = row["output"]
    streams = [dug(output, name) for name in ("stdout", "stderr")]
    text = text_of(output) if streams == [None, None] else joined(*map(text_of, streams))
    if row["failed"]:
        return outcomes.errored(text)
    # No hook reports how a job in the background ends.
    in_background = dug(output, "backgroundTaskId") or dug(row["arguments"], "is_background")
    if row["failed"] is None or in_background or dug(output, "interrupted"):
        return Outcome(text, "unknown", truncated=outcomes.is_cut(text))
    return outcomes.inferred(text, row["tool"]) if row["tool"].startswith("mcp__") else outcomes.succeeded(text)


def _is_written(expected: str, stop: Stop, log: HookLog) -> bool:
    """Whether the host has written this turn down after all. Only the first stop of a session waits for that."""
    if not expected:
        return False
    return _within(0 if log.has_stood_in() else _PATIENCE, log.is_overtaken) or _holds_the_turn(expected, stop, log)


def _holds_the_turn(path: str, stop: Stop, log: HookLog) -> bool:
    """Whether a transcript that looks older than the log has this turn all the same, as where two clocks disagree."""
    try:
        logged, written = transcript_of(log, stop.origin.host).turns[-1], read_tail(path).turns[-1]
    except UnreadableTranscript:
        return False
    if logged.calls:
        return {call.id for call in logged.calls} <= {call.id for call in written.calls}
    return logged.request == written.request or written.message == stop.message


def _answer_from_elsewhere(stop: Stop, log: HookLog) -> str:
    """For a host whose stop brings no answer: the last remark that a hook passed on, or else its transcript's."""

    def remark() -> str:
        last = next(reversed(log.rows()), None)
        return str(last["text"]) if last and last["type"] == "remark" else ""

    if _within(_PATIENCE, remark):
        return remark()
    written, asked = _last_written(stop), transcript_of(log, stop.origin.host).turns[-1].request
    if written.message and asked.strip()[:_OPENING] in written.request:  # else it is an earlier turn's
        return written.message
    raise UnreadableTranscript(_NO_ANSWER)


def _last_written(stop: Stop) -> Turn:
    if not (stop.transcript and isinstance(stop.transcript, str)):
        raise UnreadableTranscript(_NO_ANSWER)
    return read_tail(stop.transcript).turns[-1]


def _within(seconds: float, condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_PAUSE)
    return True
