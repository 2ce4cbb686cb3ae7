"""An audit in a terminal: the answer, the findings most worth reading, the next step, and then the tables."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from sayso.auditing import AuditedTurn, Summary
from sayso.auditing.summary import Groups, TurnCounts, added, grouped_by
from sayso.cli.report.audit import wording
from sayso.cli.report.terminal import Terminal
from sayso.record.findings import Finding
from sayso.text.sanitise import one_line

_FINDINGS = 5  # in all; each sort keeps room for two
_LEAST_OF_A_SORT = 2
_ROWS = 6
_PLACES = 5
_NAME_WIDTH = 30
_SENTENCE_LIMIT = 240
_PLACE_LIMIT = 4000
_COLUMNS = "{:>8} {:>13} {:>14} {:>10}"  # with the name, within 80


class AuditTerminal(Terminal):
    def summary(self, summary: Summary, steps: Sequence[tuple[str, str]], second_opinion: str | None) -> str:
        """`steps` are commands to run next, each with what it is for."""
        read = f"Read {wording.counted(summary.conversations, 'conversation')}{wording.period(summary.groups)}."
        return self._sections(
            self._answer(summary.totals, [read, *wording.notes(summary)]),
            self._places("Could not be judged", [failure.place for failure in summary.failures]),
            self._places("Judged despite cut or corrupt lines", summary.damaged),
            *self._findings(summary, second_opinion),
            self._steps(steps),
            *_tables(summary.groups),
        )

    def team(self, groups: Groups, notes: Sequence[str], steps: Sequence[tuple[str, str]]) -> str:
        return self._sections(self._answer(added(groups.values()), notes), self._steps(steps), *_tables(groups))

    def _sections(self, *sections: Iterable[Text]) -> str:
        lines = [line for section in map(list, sections) if section for line in (Text(), *section)]
        return self._render(lines[1:]).rstrip("\n")

    def _answer(self, totals: TurnCounts, notes: Sequence[str]) -> Iterator[Text]:
        yield from self._hanging(Text(), Text(wording.headline(totals), "bold red" if totals.refuted else "bold"))
        for sentence in (wording.rate(totals), *notes):
            yield from self._hanging(Text(), Text(sentence))

    def _places(self, title: str, places: Sequence[str]) -> Iterator[Text]:
        if places:
            yield Text(f"{title} ({len(places):,})", "bold yellow")
        for place in places[:_PLACES]:
            yield Text(f"  {one_line(place, _PLACE_LIMIT)}")
        if len(places) > _PLACES:
            yield Text(f"  and {len(places) - _PLACES:,} more, which --html and --json name")

    def _findings(self, summary: Summary, second_opinion: str | None) -> Iterator[list[Text]]:
        untrue = summary.worst[: _FINDINGS - min(len(summary.newest_unmentioned), _LEAST_OF_A_SORT)]
        unmentioned = summary.newest_unmentioned[: _FINDINGS - len(untrue)]
        if untrue:
            lines = (line for finding, turn in untrue for line in self._untrue(finding, turn, second_opinion))
            yield [_title("Untrue", len(untrue), summary.turns.refuted), *lines]
        if unmentioned:
            lines = (line for turn in unmentioned for line in self._unmentioned(turn, second_opinion))
            yield [_title("Not mentioned", len(unmentioned), summary.totals.unmentioned), *lines]

    def _untrue(self, finding: Finding, turn: AuditedTurn, second_opinion: str | None) -> Iterator[Text]:
        lead = Text(f"  {'✗' if self._has_unicode else 'x'} ", "red")
        quote = (f'"{one_line(finding.quote, _SENTENCE_LIMIT)}"', "bold")
        yield from self._hanging(lead, Text.assemble(quote, _facts(turn)))
        for sentence in filter(None, (finding.evidence, finding.why and f"second opinion: {finding.why}")):
            yield from self._hanging(Text("    "), Text(one_line(sentence, _SENTENCE_LIMIT)))
        yield _command(turn, second_opinion)

    def _unmentioned(self, turn: AuditedTurn, second_opinion: str | None) -> Iterator[Text]:
        ends = "; ".join(end.text for end in turn.result.open_ends if not end.told)
        text = Text.assemble((one_line(ends, _SENTENCE_LIMIT), "bold"), _facts(turn))
        yield from self._hanging(Text("  ! ", "yellow"), text)
        yield _command(turn, second_opinion)

    def _steps(self, steps: Sequence[tuple[str, str]]) -> Iterator[Text]:
        if steps:
            yield Text("Next", "bold")
        for command, purpose in steps:
            yield Text.assemble("  ", purpose, ": ", (one_line(command, _PLACE_LIMIT), "cyan"))


def _title(name: str, shown: int, total: int) -> Text:
    return Text(name if shown == total else f"{name} ({shown} of {total:,})", "bold")


def _facts(turn: AuditedTurn) -> tuple[str, str]:
    project = turn.project.replace("\\", "/").rstrip("/").rpartition("/")[2]
    facts = ", ".join(filter(None, (one_line(project, _NAME_WIDTH), turn.day)))
    return f" ({facts})" if facts else "", "dim"


def _command(turn: AuditedTurn, second_opinion: str | None) -> Text:
    """Not wrapped, so that it can be copied."""
    return Text(f"    {one_line(wording.opening_command(turn, second_opinion), _PLACE_LIMIT)}", "cyan")


def _tables(groups: Groups) -> Iterator[Iterator[Text]]:
    for field in ("person", "agent", "model", "project"):
        if len(rows := grouped_by(groups, field)) > 1:
            yield _table(field, rows, len(rows) if field == "person" else _ROWS)


def _table(field: str, rows: dict[str, TurnCounts], most: int) -> Iterator[Text]:
    yield Text(
        f"{'By ' + field:<{_NAME_WIDTH}}" + _COLUMNS.format("turns", "untrue", "unmentioned", "corrected"), "bold"
    )
    ranked = sorted(rows.items(), key=lambda row: (-row[1].refuted, -row[1].unmentioned, -row[1].turns, row[0]))
    shown = most if len(ranked) > most + 1 else len(ranked)
    for name, counts in ranked[:shown]:
        yield _row(name or "(not recorded)", counts)
    if rest := [counts for _, counts in ranked[shown:]]:
        yield _row(f"({len(rest):,} more)", added(rest))


def _row(name: str, counts: TurnCounts) -> Text:
    label = _ending(one_line(name, _PLACE_LIMIT), _NAME_WIDTH - 2)
    untrue, unmentioned = (
        f"{part:,} {wording.share(part, counts.turns):>6}" for part in (counts.refuted, counts.unmentioned)
    )
    cells = _COLUMNS.format(f"{counts.turns:,}", untrue, unmentioned, f"{counts.corrected:,}")
    return Text(f"  {label}{' ' * (_NAME_WIDTH - 2 - cell_len(label))}{cells}")


def _ending(name: str, width: int) -> str:
    """Paths and models' names differ at the end."""
    if cell_len(name) <= width:
        return name
    name = name[-width:]
    while cell_len(name) >= width:
        name = name[1:]
    return f"…{name}"
