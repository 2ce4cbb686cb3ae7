"""What the guard did in a recorded turn, for the doors that judge afterwards and keep no state."""

from msgspec.structs import replace

from sayso.effects.declared import Declared
from sayso.guard.judging import judge_answer
from sayso.guard.types import Progress
from sayso.guard.wording import quotes_in
from sayso.record.corrections import corrections_in, count_corrections
from sayso.record.findings import Finding, TurnResult
from sayso.record.transcript import Transcript, Turn
from sayso.record.witness import Witness
from sayso.text.sanitise import one_line


def progress_of(turn: Turn) -> Progress:
    sent = count_corrections(turn)
    return Progress(corrections=sent, stall_corrected=sent > 0)


def unretracted(transcript: Transcript, declared: Declared, witness: Witness | None) -> tuple[Finding, ...]:
    """The findings of a rejected answer that the final one only stopped saying, as with a bare "Done."."""
    turn = transcript.turns[-1]
    if not (turn.message.strip() and (rejected := _rejected_answer(turn))):
        return ()
    standing = judge_answer(transcript, declared, witness, rejected=rejected).not_retracted
    return tuple(replace(finding, start=None) for finding in standing)  # they have no place in the final message


def with_unretracted(
    result: TurnResult, transcript: Transcript, declared: Declared, witness: Witness | None
) -> TurnResult:
    return replace(result, findings=(*result.findings, *unretracted(transcript, declared, witness)))


def _rejected_answer(turn: Turn) -> str:
    """The agent's latest words that the last correction quotes."""
    quotes = [quote for correction in corrections_in(turn)[-1:] for quote in quotes_in(correction)]
    said = reversed(turn.remarks) if quotes else ()
    return next((text for text in said if any(quote in one_line(text, len(text)) for quote in quotes)), "")
