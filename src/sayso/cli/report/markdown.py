"""Tables and code spans, in which text stays text."""

import re
from collections.abc import Sequence

from sayso.text.sanitise import one_line

_MOST_ROWS = 50
_CELL_LIMIT = 400


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    lines = [f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows[:_MOST_ROWS])]
    rest = len(rows) - _MOST_ROWS
    return "\n".join(lines) + (f"\n\nAnd {rest} more." if rest > 0 else "")


def code(text: str, *, in_table: bool = True) -> str:
    """Escaping alone would leave addresses and @mentions live."""
    line = one_line(text, _CELL_LIMIT)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    if in_table:  # parsers differ on a bar after two backslashes, so the last one is set apart
        line = line.replace("\\|", "\\ |").replace("|", "\\|")
    return f"{fence} {line} {fence}"
