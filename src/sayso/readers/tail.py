"""Read only the end of a long transcript, for a hook that must answer at once."""

import os
from itertools import count
from typing import BinaryIO

from msgspec.structs import replace

from sayso.errors import UnreadableTranscript
from sayso.readers.formats import read_source
from sayso.readers.loading import read_path
from sayso.readers.source import Source
from sayso.record.transcript import UNREAD_START, Transcript, Turn
from sayso.text.decoding import parse_json, to_utf8

WINDOW = 1 << 20  # bytes read at first; a smaller file is read whole
_GROWTH = 4


def read_tail(path: str | os.PathLike[str], window: int | None = None) -> Transcript:
    """Like `read_path`, but may leave out early turns. The first turn then has a `missing_history` gap.

    The last turn is always whole. Turns and calls count from the first that was read.
    """
    try:
        with open(path, "rb") as file:  # noqa: PTH123  (importing pathlib would slow every hook)
            transcript = _read_end(file, os.fspath(path), window or WINDOW)
    except (OSError, ValueError, UnreadableTranscript):
        transcript = None  # not rows of UTF-8, or not readable at all: read_path knows what to do or say
    return transcript or read_path(path)


def _read_end(file: BinaryIO, path: str, window: int) -> Transcript | None:
    size = os.fstat(file.fileno()).st_size
    if size <= window:
        return None
    # The first row names the session in most formats.
    first = file.readline(WINDOW)
    if not isinstance(parse_json(first), dict):
        return None
    while size - window > len(first):
        file.seek(size - window)
        file.readline()
        start = file.tell()
        transcript = read_source(Source(lines=to_utf8(first) + file.read(), path=path, partial=True))
        whole = transcript.turns[1:]  # the window starts somewhere inside a turn
        if whole:
            corrupt = any(gap.line for turn in whole for gap in turn.gaps)
            return replace(transcript, turns=_renumber(whole, _count_lines(file, start) - 1 if corrupt else 0))
        window *= _GROWTH
    return None


def _count_lines(file: BinaryIO, end: int) -> int:
    file.seek(0)
    return sum(file.read(min(WINDOW, end - start)).count(b"\n") for start in range(0, end, WINDOW))


def _renumber(turns: tuple[Turn, ...], lines_left_out: int) -> tuple[Turn, ...]:
    numbers = count(1)
    renumbered = []
    for number, turn in enumerate(turns, 1):
        gaps = [UNREAD_START] if number == 1 else []
        gaps += [replace(gap, line=gap.line and gap.line + lines_left_out) for gap in turn.gaps if gap not in gaps]
        calls = tuple(replace(call, number=next(numbers)) for call in turn.calls)
        renumbered.append(replace(turn, number=number, calls=calls, gaps=tuple(gaps)))
    return tuple(renumbered)
