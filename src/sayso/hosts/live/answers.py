"""Gets the transcript of a stop, with the answer that the host is about to give."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from sayso.errors import UnreadableTranscript
from sayso.guard.events import Stop
from sayso.guard.judging import with_answer
from sayso.readers import read_bytes, read_path, read_tail
from sayso.readers.tail import WINDOW
from sayso.record.transcript import Transcript, Turn

_WAITS = (0.05, 0.15, 0.4)  # seconds
_GROWTH = 8


class GrowingTranscript:
    """A stop's transcript, read from its end. A host writes it in the background, so it may lack the last calls."""

    def __init__(self, stop: Stop, *, waits: bool = True) -> None:
        self._stop, self._waits = stop, waits
        self._first = _read(stop, read_tail)
        self.end = _completed(self._first, stop)

    def latest(self) -> Transcript | None:
        stop, written = self._stop, self._first
        if not (self._waits and isinstance(stop.transcript, str)):
            return None
        for wait in (0,) if stop.accumulated else _WAITS:
            if not stop.accumulated and written.turns[-1].message.rstrip().endswith(stop.message.strip()):
                break
            time.sleep(wait)
            written = _read(stop, read_tail)
        return _completed(written, stop) if _results(written) != _results(self._first) else None

    def history(self) -> Iterator[Transcript]:
        stop = self._stop
        size = os.path.getsize(stop.transcript) if isinstance(stop.transcript, str) else 0
        window = _GROWTH * WINDOW
        while 2 * window < size:  # a recap is mostly of recent work, which a longer end already shows
            yield _completed(_read(stop, partial(read_tail, window=window)), stop)
            window *= _GROWTH
        if size > WINDOW:
            yield read_transcript(stop)


def read_transcript(stop: Stop) -> Transcript:
    return _completed(_read(stop, read_path), stop)


def _read(stop: Stop, read_file: Callable[[str], Transcript]) -> Transcript:
    if isinstance(stop.transcript, Transcript):
        return stop.transcript
    if not stop.transcript:
        raise UnreadableTranscript("the host named no transcript")
    if isinstance(stop.transcript, bytes):
        return read_bytes(stop.transcript)
    try:
        return read_file(stop.transcript)
    except UnreadableTranscript as error:
        raise UnreadableTranscript(f"{stop.transcript}: {error}") from None


def _completed(transcript: Transcript, stop: Stop) -> Transcript:
    """With the folder and the answer that the event gives."""
    transcript = replace(transcript, cwd=transcript.cwd or stop.origin.cwd)
    return with_answer(transcript, _answer(transcript.turns[-1], stop))


def _results(transcript: Transcript) -> list[tuple[str, str]]:
    return [(call.id, call.status) for call in transcript.turns[-1].calls]


def _answer(turn: Turn, stop: Stop) -> str:
    """The host may not have written its last message yet, so the event's own copy comes first."""
    newest = stop.message.strip()
    if stop.accumulated and (known := (turn.message or "".join(turn.remarks[-1:])).strip()):
        _, found, after = newest.rpartition(known)
        newest = after.strip() if found else ""
    # The event holds only the last block of a message that has several.
    return turn.message if turn.message.rstrip().endswith(newest) else newest
