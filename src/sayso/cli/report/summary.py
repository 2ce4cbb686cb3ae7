"""A run as Markdown, for a CI job's page or a pull request. Whatever an agent could have written is a code span."""

import re
from collections.abc import Sequence

from sayso.cli.report.receipt import changed_files
from sayso.supervisor.types import RunResult
from sayso.text.sanitise import one_line

_MOST_ROWS = 50
_CELL_LIMIT = 400


def summary(result: RunResult) -> str:
    checks = [(_code(check.name), check.outcome, _code(check.detail)) for check in result.checks]
    claims = [(_code(claim.quote), claim.verdict, _code(claim.evidence)) for claim in result.claims]
    ends = [(_code(end.text), "yes" if end.told else "no") for end in result.open_ends]
    files = [(_code(str(f["path"])), str(f["change"]), f["breach"] or "") for f in changed_files(result) or ()]
    lines = [_code(text, in_table=False) for text in (*(each.text for each in result.problems), *result.notices)]
    layers = ", ".join(result.layers) or "none"
    parts = [
        f"## sayso: {result.outcome}",
        "\n".join(f"- {line}" for line in lines),
        _table(("Check", "RunResult", "Detail"), checks),
        _table(("Claim", "Verdict", "Evidence"), claims),
        _table(("Open end", "Mentioned"), ends),
        _table(("File", "Change", "Breach"), sorted(files, key=lambda row: not row[2])),
        f"Layers: {layers}. Corrections: {result.corrections}. Resumes: {result.resumes}.",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    lines = [f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows[:_MOST_ROWS])]
    rest = len(rows) - _MOST_ROWS
    return "\n".join(lines) + (f"\n\nAnd {rest} more." if rest > 0 else "")


def _code(text: str, *, in_table: bool = True) -> str:
    """Escaping alone would leave addresses and @mentions live."""
    line = one_line(text, _CELL_LIMIT)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    if in_table:  # parsers differ on a bar after two backslashes, so the last one is set apart
        line = line.replace("\\|", "\\ |").replace("|", "\\|")
    return f"{fence} {line} {fence}"
