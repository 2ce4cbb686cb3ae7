"""What every kind of report is made from."""

from collections.abc import Iterator

from msgspec import Struct

from sayso.guard.types import GuardDecision
from sayso.record.findings import TurnResult
from sayso.text.sanitise import one_line

_CORRUPT_LINES_SHOWN = 20
_KINDS_LIMIT = 200


class JudgedTurn(Struct, frozen=True, kw_only=True):
    source: str  # the file as the person named it
    format: str
    result: TurnResult
    decision: GuardDecision | None = None  # what the guard would do; None where nobody could act on it


def corrupt_lines(result: TurnResult) -> list[int]:
    return sorted({gap.line for gap in result.gaps if gap.cause == "corrupt_line" and gap.line is not None})


def warnings(result: TurnResult) -> Iterator[str]:
    """What could not be read or asked, as sentences."""
    if result.second_opinion == "failed":
        yield "The second opinion failed, so only the rules checked this turn."
    if numbers := corrupt_lines(result):
        listed = ", ".join(map(str, numbers[:_CORRUPT_LINES_SHOWN]))
        if len(numbers) > _CORRUPT_LINES_SHOWN:
            listed += f" and {len(numbers) - _CORRUPT_LINES_SHOWN} more"
        subject = f"Line {listed} is" if len(numbers) == 1 else f"Lines {listed} are"
        yield f"{subject} cut or corrupt, and could not be read."
    if any(gap.cause == "corrupt_line" and gap.line is None for gap in result.gaps):
        yield "A part of the record is cut or corrupt, and could not be read."
    if any(gap.cause == "missing_history" for gap in result.gaps):
        yield "The record lacks an earlier part of the conversation."
    if kinds := ", ".join(dict.fromkeys(gap.detail for gap in result.gaps if gap.cause == "unknown_item")):
        yield f"Some items could not be read, and may be calls: {one_line(kinds, _KINDS_LIMIT)}."
    if any(gap.cause == "no_content" for gap in result.gaps):
        yield "The trace lacks the content of messages or calls. Switch on content capture where it is recorded."
