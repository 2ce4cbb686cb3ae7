"""Gets the transcript of a stop, with the answer that the host is about to give."""

import time

from msgspec.structs import replace

from sayso.errors import UnreadableTranscript
from sayso.guard.events import Stop
from sayso.guard.reviews import with_answer
from sayso.readers import read_bytes, read_path, read_tail
from sayso.record.transcript import Transcript, Turn

_WAITS = (0.05, 0.15, 0.4)  # seconds


def read_transcript(stop: Stop, *, whole: bool) -> Transcript:
    if not stop.transcript:
        raise UnreadableTranscript("the host named no transcript")
    if isinstance(stop.transcript, bytes):
        transcript = read_bytes(stop.transcript)
    else:
        try:
            transcript = (read_path if whole else read_tail)(stop.transcript)
        except UnreadableTranscript as error:
            raise UnreadableTranscript(f"{stop.transcript}: {error}") from None
    transcript = replace(transcript, cwd=transcript.cwd or stop.origin.cwd)
    return with_answer(transcript, _answer(transcript.turns[-1], stop))


def wait_for_answer(stop: Stop) -> None:
    """A host writes its transcript in the background, so one that lacks the answer may lack the last calls too."""
    if not isinstance(stop.transcript, str) or stop.accumulated:
        return
    for wait in _WAITS:
        if read_tail(stop.transcript).turns[-1].message.rstrip().endswith(stop.message.strip()):
            return
        time.sleep(wait)


def _answer(turn: Turn, stop: Stop) -> str:
    """The host may not have written its last message yet, so the event's own copy comes first."""
    newest = stop.message.strip()
    if stop.accumulated and (known := (turn.message or "".join(turn.remarks[-1:])).strip()):
        _, found, after = newest.rpartition(known)
        newest = after.strip() if found else ""
    # The event holds only the last block of a message that has several.
    return turn.message if turn.message.rstrip().endswith(newest) else newest
