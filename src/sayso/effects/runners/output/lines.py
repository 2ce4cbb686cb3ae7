"""Printed output as lines that can be searched quickly, free of colours and of the prefixes that wrappers add."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from sayso.record.effects import CheckKind, Tally
from sayso.text.patterns import pattern

# No summary is longer. Patterns see no more of a line than this, which bounds their cost.
_LONGEST_LINE = 500
_MOST_PREFIXES = 4
_MOST_INTERLEAVED = 8  # lines of other tasks within one summary

_ESCAPE = pattern(r"(?:\x1b|\^\[)(?:\[[0-9;?]{0,40}[A-Za-z]|\]8;[^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\))")
_SCRIPT = r"(?:test|lint|build|check|type|tsc|format|fmt|e2e|ci|verify|validate)[\w:-]*"
_PREFIX = pattern(
    r"(?:[^\t]+\t[^\t]+\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?(?:##\[error\])?"  # GitHub Actions
    r"|\[[\w@:./ -]{1,60}\] ?"  # mise, concurrently, Maven's log levels
    rf"|[\w@./-]+[: ]{_SCRIPT}(?:: ?|(?=\$ ))"  # turbo, pnpm, bun
    r"|[A-Za-z][\w.-]*[-_]\d+ +\| ?"  # docker compose
    r"|#\d+ \d+\.\d+ "  # docker build
    r"|\d+:(?!\d)"  # grep -n
    r"|remote: "
)
_COUNT = pattern(r"(\d+) ([a-z]+)")


class Line(Struct, frozen=True):
    start: int  # offsets in the output
    end: int
    source: str  # the prefix, which tells apart tasks whose output is interleaved
    text: str


class Found(Struct, frozen=True):
    """A tally, and the line at which it stands."""

    line: Line
    tally: Tally


Hit = tuple[Line, re.Match[str]]


def plain_text(text: str) -> str:
    """Without colours, and with one kind of line ending."""
    if "\x1b" in text or "^[" in text:
        text = _ESCAPE.sub("", text)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


class Output:
    def __init__(self, text: str) -> None:
        self.text = plain_text(text) + "\n"
        self._searched: frozenset[str] = frozenset()
        self._present: frozenset[str] = frozenset()

    def look_for(self, needles: frozenset[str]) -> frozenset[str]:
        """Those that the text holds. `find` then does not search for the others again."""
        self._searched, self._present = needles, frozenset(filter(self.text.__contains__, needles))
        return self._present

    def find(self, shape: re.Pattern[str], *needles: str) -> list[Hit]:
        """The lines that hold one of `needles` and start with `shape`, behind any prefixes, in order."""
        spans: set[tuple[int, int]] = set()
        for needle in needles:
            if needle not in self._present and needle in self._searched:
                continue
            offset = self.text.find(needle)
            while offset >= 0:
                spans.add(span := self._span(offset))
                offset = self.text.find(needle, span[1])
        return [hit for start, end in sorted(spans) if (hit := self._match(shape, start, end))] if spans else []

    def beside(self, line: Line, distance: int) -> list[str]:
        """The next lines of the same task, or for a negative distance the previous ones, nearest first."""
        texts: list[str] = []
        start, end = line.start, line.end
        for _ in range(abs(distance) + _MOST_INTERLEAVED):
            if len(texts) == abs(distance) or (start == 0 if distance < 0 else end == len(self.text)):
                break
            start, end = self._span(start - 1 if distance < 0 else end + 1)
            source, text = list(self._readings(start, end))[-1]
            if source == line.source:
                texts.append(text.strip())
        return texts

    def _span(self, offset: int) -> tuple[int, int]:
        end = self.text.find("\n", offset)
        return self.text.rfind("\n", 0, offset) + 1, end if end >= 0 else len(self.text)

    def _match(self, shape: re.Pattern[str], start: int, end: int) -> Hit | None:
        for source, text in self._readings(start, end):
            if match := shape.match(text):
                return Line(start, end, source, text.strip()), match
        return None

    def _readings(self, start: int, end: int) -> Iterator[tuple[str, str]]:
        """The line as it stands, then with one prefix after another taken off."""
        source, text = "", self.text[start : min(end, start + _LONGEST_LINE)].rstrip()
        yield source, text
        for _ in range(_MOST_PREFIXES):
            if not (prefix := _PREFIX.match(text)):
                return
            # Prefixes with a time or a line number differ from line to line.
            if not prefix[0].lstrip("[#")[:1].isdigit() and "\t" not in prefix[0]:
                source += prefix[0].strip()
            text = text[prefix.end() :]
            yield source, text


Reader = Callable[[Output], Iterable[Found]]


class _Listener(Output):
    def __init__(self) -> None:
        super().__init__("")
        self.needles: set[str] = set()

    def find(self, shape: re.Pattern[str], *needles: str) -> list[Hit]:
        self.needles.update(needles)
        return []


def needles_of(read: Reader) -> frozenset[str]:
    """What a reader searches an empty output for. It finds nothing in any output that holds none of these."""
    listener = _Listener()
    list(read(listener))
    return frozenset(listener.needles)


def counts(text: str) -> dict[str, int]:
    """The numbers of "2 failed, 1 error", by their word in the singular."""
    result: dict[str, int] = {}
    for number, word in _COUNT.findall(text):
        key = word if word == "pass" else word.removesuffix("s")
        result[key] = result.get(key, 0) + int(number)
    return result


def runs(hits: list[Hit], key: str) -> list[dict[str, Hit]]:
    """Gathers the lines of summaries that span several, by the group `key`. A key that recurs starts a new summary."""
    finished: list[dict[str, Hit]] = []
    current: dict[str, dict[str, Hit]] = {}
    for line, match in hits:
        if match[key] in current.get(line.source, {}):
            finished.append(current.pop(line.source))
        current.setdefault(line.source, {})[match[key]] = line, match
    return [*finished, *current.values()]


def counted(
    line: Line, runner: str, passed: int, failed: int, skipped: int = 0, *, broken: bool = False, shown: str = ""
) -> Found:
    """A tally of tests. `broken` is a failure outside any test; `shown` replaces the line as evidence."""
    total = passed + failed + skipped
    tally = Tally(
        runner=runner,
        kind="tests",
        green=not (failed or broken),
        line=shown or line.text,
        passed=passed,
        failed=failed,
        skipped=skipped,
        total=total,
        empty=not (total or broken),
    )
    return Found(line, tally)


def no_tests(line: Line, runner: str, *, green: bool) -> Found:
    """A run without tests, which some runners take for a failure and others do not."""
    tally = Tally(runner=runner, kind="tests", green=green, line=line.text, passed=0, failed=0, total=0, empty=True)
    return Found(line, tally)


def verdict(line: Line, runner: str, kind: CheckKind, *, green: bool, failed: int | None = None) -> Found:
    return Found(line, Tally(runner=runner, kind=kind, green=green, line=line.text, failed=failed))


def errors(line: Line, runner: str, kind: CheckKind, count: int) -> Found:
    return verdict(line, runner, kind, green=not count, failed=count)
