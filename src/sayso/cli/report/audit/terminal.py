"""The summary for a terminal. The verdict comes last, where the eye is when the output ends."""

from collections.abc import Iterator, Mapping

from rich.cells import cell_len
from rich.text import Text

from sayso.auditing import Counts, Failure, Summary
from sayso.cli.report.audit import wording
from sayso.cli.report.terminal import Terminal
from sayso.text.sanitise import one_line

_ROWS = 12
_FAILURES = 10
_NAME_WIDTH = 32
_SENTENCE_LIMIT = 400
_COLUMNS = "{:>8} {:>9} {:>13} {:>14}"  # with the name, within 80


class AuditTerminal(Terminal):
    def summary(self, summary: Summary) -> str:
        tables = [_table(grouping, groups) for grouping, groups in summary.by.items()]
        sections = [*tables, self._worst(summary), self._failures(summary.failures), self._totals(summary)]
        lines = [line for section in map(list, sections) if section for line in (Text(), *section)]
        return self._render(lines[1:])

    def _worst(self, summary: Summary) -> Iterator[Text]:
        if summary.worst:
            yield Text(f"Worst findings ({len(summary.worst)} of {summary.claims.refuted:,})", "bold")
        for finding, turn in summary.worst:
            yield from self._finding(finding)
            day = f", {turn.started:%Y-%m-%d}" if turn.started else ""
            # Not wrapped, so that the path can be copied.
            yield Text.assemble(("    in       ", "dim"), one_line(turn.place, _SENTENCE_LIMIT), day)

    def _failures(self, failures: list[Failure]) -> Iterator[Text]:
        if failures:
            yield Text(f"Could not be judged ({len(failures):,})", "bold yellow")
        for failure in failures[:_FAILURES]:
            yield Text(f"  {one_line(failure.place, _SENTENCE_LIMIT)}")
        if len(failures) > _FAILURES:
            yield Text(f"  and {len(failures) - _FAILURES:,} more; standard error names each, with its cause")

    def _totals(self, summary: Summary) -> Iterator[Text]:
        for sentence in wording.totals(summary):
            yield from self._hanging(Text(), Text(sentence))
        yield Text(wording.headline(summary), "bold red" if summary.turns.refuted else "bold")


def _table(grouping: str, groups: Mapping[str, Counts]) -> Iterator[Text]:
    if not groups:
        return
    yield Text(
        f"{'By ' + grouping:<{_NAME_WIDTH}}" + _COLUMNS.format("claims", "verified", "refuted", "unmeasured"), "bold"
    )
    ranked = sorted(groups.items(), key=lambda group: (-group[1].refuted, -group[1].total, group[0]))
    for name, counts in ranked[:_ROWS]:
        yield _row(name or "(not recorded)", counts)
    if rest := [counts for _, counts in ranked[_ROWS:]]:
        others = Counts(
            refuted=sum(counts.refuted for counts in rest),
            unmeasured=sum(counts.unmeasured for counts in rest),
            verified=sum(counts.verified for counts in rest),
        )
        yield _row(f"({len(rest):,} more)", others)


def _row(name: str, counts: Counts) -> Text:
    label = _ending(one_line(name, _SENTENCE_LIMIT), _NAME_WIDTH - 2)
    refuted, unmeasured = (
        f"{part:,} {wording.share(part, counts.total):>6}" for part in (counts.refuted, counts.unmeasured)
    )
    cells = _COLUMNS.format(f"{counts.total:,}", f"{counts.verified:,}", refuted, unmeasured)
    return Text(f"  {label}{' ' * (_NAME_WIDTH - 2 - cell_len(label))}{cells}")


def _ending(name: str, width: int) -> str:
    """Paths and models' names differ at the end."""
    if cell_len(name) <= width:
        return name
    name = name[-width:]
    while cell_len(name) >= width:
        name = name[1:]
    return f"…{name}"
