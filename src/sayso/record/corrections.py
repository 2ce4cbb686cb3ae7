"""Tells sayso's own corrections from the rest of what an agent was told."""

from msgspec.structs import replace

from sayso.notices import MARK
from sayso.record.transcript import Transcript, Turn

_LONGEST_WRAPPING = 300  # characters that a host puts before a correction


def without_corrections(transcript: Transcript) -> Transcript:
    """A correction quotes the false claim, which must not pass for something that the agent was told."""
    turns = (
        replace(turn, context=tuple(text for text in turn.context if not _is_correction(text)))
        for turn in transcript.turns
    )
    return replace(transcript, turns=tuple(turns))


def count_corrections(turn: Turn) -> int:
    return sum(map(_is_correction, turn.context))


def corrections_in(turn: Turn) -> list[str]:
    """What the guard sent back in this turn, without the host's wrapping. It can only follow an earlier answer."""
    found = (text[text.index(MARK) :] for text in turn.context if _is_correction(text))
    return list(dict.fromkeys(found)) if turn.remarks else []


def _is_correction(text: str) -> bool:
    return MARK in text[:_LONGEST_WRAPPING]
