"""What every kind of report is made from."""

from msgspec import Struct

from sayso.record.findings import TurnResult


class JudgedTurn(Struct, frozen=True, kw_only=True):
    source: str  # the file as the person named it
    format: str
    result: TurnResult
    correction: str | None = None  # empty when there is none to send; None where nobody could send one


def corrupt_lines(result: TurnResult) -> list[int]:
    return sorted({gap.line for gap in result.gaps if gap.cause == "corrupt_line" and gap.line is not None})
