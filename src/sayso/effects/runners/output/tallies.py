"""Every summary in a command's output."""

from bisect import bisect
from functools import cache

from sayso.effects.runners.output import builders, dotnet, fragments, go, javascript, jvm, linters, python, rust, suites
from sayso.effects.runners.output.lines import Found, Output, Reader, needles_of
from sayso.record.effects import Tally
from sayso.text.patterns import pattern

_READERS: tuple[Reader, ...] = (
    python.pytest,
    python.unittest,
    javascript.jest,
    javascript.vitest,
    javascript.node,
    javascript.bun,
    javascript.mocha,
    javascript.playwright,
    javascript.deno,
    javascript.nothing_found,
    go.tests,
    go.compiler,
    rust.tests,
    rust.compiler,
    suites.named_counts,
    suites.ctest,
    suites.swift,
    suites.dart,
    suites.testthat,
    suites.dbt,
    suites.nothing_found,
    linters.summaries,
    linters.tsc,
    linters.biome,
    linters.found_errors,
    builders.bundlers,
    builders.compilers,
    jvm.results,
    jvm.nothing_found,
    dotnet.results,
)
# The line with which a runner starts. Each group is named after the runner.
_BANNER = pattern(
    r"(?P<pytest>=+ test session starts)|(?P<bun>bun test v\d)|(?P<vitest>\s*RUN +v\d)|(?P<cargo>running \d+ tests?$)"
    r"|(?P<node>TAP version \d)|(?P<playwright>Running \d+ tests? using)"
)
_BANNER_NEEDLES = ("test session starts", "bun test v", "RUN ", "running ", "TAP version", "Running ")


def read_tallies(output: str) -> tuple[Tally, ...]:
    """The summaries that runners printed, in order, whatever command printed them."""
    printed = Output(output)
    readers, every_needle = _needles()
    present = printed.look_for(every_needle)
    if not present:
        return ()
    found = [each for read in _READERS if not present.isdisjoint(readers[read]) for each in read(printed)]
    if not present.isdisjoint(readers[fragments.best_sign]) and all(each.tally.kind != "tests" for each in found):
        found += fragments.best_sign(printed)
    found.sort(key=lambda each: each.line.start)
    if len(found) > 1:
        found = _without_printed_by_tests(printed, _outside(go.passing_spans(printed), found))
    return tuple(each.tally for each in found)


@cache
def _needles() -> tuple[dict[Reader, frozenset[str]], frozenset[str]]:
    """What each reader searches for, and all of it together. Most output holds the needles of few readers, or none."""
    readers = {read: needles_of(read) for read in (*_READERS, fragments.best_sign)}
    return readers, frozenset().union(*readers.values())


def _outside(spans: list[tuple[int, int]], found: list[Found]) -> list[Found]:
    edges = [edge for span in spans for edge in span]
    return [each for each in found if bisect(edges, each.line.start) % 2 == 0]


def _without_printed_by_tests(output: Output, found: list[Found]) -> list[Found]:
    """Drops what stands between a runner's banner and its green summary: passing tests printed that."""
    banners = output.find(_BANNER, *_BANNER_NEEDLES)[::-1]
    opened: dict[tuple[str, str], list[int]] = {}
    kept: dict[str, list[Found]] = {}
    for each in found:
        while banners and banners[-1][0].start < each.line.start:
            line, match = banners.pop()
            opened.setdefault((line.source, match.lastgroup or ""), []).append(line.start)
        earlier = kept.setdefault(each.line.source, [])
        if each.tally.kind == "tests" and (starts := opened.get((each.line.source, each.tally.runner))):
            start = starts.pop()
            while each.tally.green and earlier and earlier[-1].line.start > start:
                earlier.pop()
        earlier.append(each)
    return sorted((each for source in kept.values() for each in source), key=lambda each: each.line.start)
