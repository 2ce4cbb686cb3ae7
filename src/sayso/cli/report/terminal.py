"""A judged turn as a person reads it. Everything goes through `Text`, which rich never reads as markup."""

import io
import os
import sys
from collections import Counter
from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from sayso.cli.report.judged import JudgedTurn, warnings
from sayso.record.findings import Finding
from sayso.record.pull_request import FORMAT as PULL_REQUEST
from sayso.text.sanitise import one_line

# Verdict: mark, mark in ASCII, colour. The worst comes first.
_LOOKS = {
    "refuted": ("✗", "x", "red"),
    "unmeasured": ("?", "?", "yellow"),
    "verified": ("✓", "+", "green"),
}
_INDENT = " " * 4
_NARROWEST = 20
_SENTENCE_LIMIT = 400
_RECORD_LIMIT = 200


class Terminal:
    """Lays text out for standard output: wrapped and coloured on a terminal, plain lines anywhere else."""

    def __init__(self) -> None:
        stdout = sys.stdout or io.StringIO()
        self._has_unicode = (stdout.encoding or "utf-8").lower().startswith("utf")
        self._console = Console(
            file=io.StringIO(),  # rich touches its file even while capturing, and only the caller may write
            force_terminal=stdout.isatty(),
            color_system=None if os.environ.get("NO_COLOR") else "auto",
        )

    def turn(self, judged: JudgedTurn) -> str:
        lines = [_heading(judged)]
        for finding in judged.result.findings:
            lines += self._finding(finding)
        for end in judged.result.open_ends:
            if not end.told:
                place = "" if end.call is None else f" (call {end.call})"
                text = Text(f"not mentioned: {one_line(end.text, _SENTENCE_LIMIT)}{place}")
                lines += self._hanging(Text("  - ", "yellow"), text)
        for warning in warnings(judged.result):
            lines += self._hanging(Text("  ! ", "yellow"), Text(warning, "yellow"))
        return self._render(lines)

    def passage(self, title: str, text: str) -> str:
        """A title above some lines of a transcript."""
        lines = [Text(title, "bold")]
        for line in filter(None, text.splitlines()):
            lines += self._hanging(Text("  > ", "dim"), Text(one_line(line, _SENTENCE_LIMIT)))
        return self._render(lines)

    def _finding(self, finding: Finding) -> Iterator[Text]:
        mark, ascii_mark, colour = _LOOKS[finding.verdict]
        lead = Text(f"  {mark if self._has_unicode else ascii_mark} ", colour)
        quote = one_line(finding.quote, _SENTENCE_LIMIT)
        word = "slip" if finding.reason == "model_slip" else finding.verdict
        claim = Text.assemble((word, colour), f" {finding.kind}: ", (f'"{quote}"', "bold"))
        yield from self._hanging(lead, claim)
        yield from self._hanging(Text(_INDENT), Text(one_line(finding.evidence, _SENTENCE_LIMIT)))
        call = "call" if finding.call is None else f"call {finding.call}"
        for label, text in ((call, finding.command), ("output", finding.line), ("model", finding.why)):
            if text:
                yield from self._hanging(Text(f"{_INDENT}{label:<8} ", "dim"), Text(one_line(text, _RECORD_LIMIT)))

    def _hanging(self, lead: Text, body: Text) -> Iterator[Text]:
        width = max(self._console.width - len(lead), _NARROWEST)
        for index, line in enumerate(body.wrap(self._console, width) if self._console.is_terminal else [body]):
            line.rstrip()
            yield Text.assemble(" " * len(lead) if index else lead, line)

    def _render(self, lines: list[Text]) -> str:
        with self._console.capture() as capture:
            self._console.print(Text("\n").join(lines), soft_wrap=True)
        return capture.get()


def _heading(judged: JudgedTurn) -> Text:
    source = "standard input" if judged.source == "-" else one_line(judged.source, _SENTENCE_LIMIT)
    counts = Counter[str](finding.verdict for finding in judged.result.findings)
    totals = [
        Text(f"{counts[verdict]} {verdict}", colour) for verdict, (*_, colour) in _LOOKS.items() if counts[verdict]
    ]
    place = ": " if judged.format == PULL_REQUEST else f" ({judged.format}, turn {judged.result.turn}): "
    return Text.assemble((source, "bold"), place, Text(", ").join(totals) or "no claims")
