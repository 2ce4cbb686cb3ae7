"""Test runners whose summary is one line of named counts: Maven, Gradle, RSpec, PHPUnit and others."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.effects.runners.output.lines import Found, Line, Output, counted, no_tests, verdict
from sayso.text.patterns import pattern


class _Summary(Struct, frozen=True):
    runner: str
    needle: str
    shape: re.Pattern[str]


_SUMMARIES = (
    # Maven's line for each class goes on with the time that it took; only the total ends here.
    _Summary(
        "mvn", "Tests run: ", pattern(r"Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes.*)?$")
    ),
    _Summary("gradle", " completed, ", pattern(r"\d+ tests? completed, \d+ failed(?:, \d+ skipped)?$")),
    _Summary("rspec", " example", pattern(r"\d+ examples?, \d+ failures?(?:, \d+ pending)?(?:, \d+ errors? occ.*)?$")),
    _Summary("minitest", " assertions, ", pattern(r"\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors.*")),
    _Summary("phpunit", "OK (", pattern(r"OK \(\d+ tests?, \d+ assertions?\)$")),
    _Summary("phpunit", "Assertions: ", pattern(r"Tests: \d+, Assertions: \d+(?:, [A-Za-z ]+: \d+)*\.$")),
    _Summary("pest", " assertions)", pattern(r"\s*Tests: +(?:\d+ [a-z]+,? )+\(\d+ assertions\)$")),
    _Summary(
        "exunit", " failure", pattern(r"(?:\d+ (?:doctests?|propert[a-z]+|tests?), )+\d+ failures?(?:, \d+ \w+)*$")
    ),
    _Summary("jasmine", " spec", pattern(r"\d+ specs?, \d+ failures?(?:, \d+ pending specs?)?$")),
    _Summary("sbt", ": Total ", pattern(r"(?:Passed|Failed): Total \d+, Failed \d+, Errors \d+, Passed \d+.*")),
    _Summary("pester", "Tests Passed: ", pattern(r"Tests Passed: \d+, Failed: \d+, Skipped: \d+(?:,? \w+: \d+)*$")),
    _Summary("terraform", " passed, ", pattern(r"(?:Success|Failure)! \d+ passed, \d+ failed(?:, \d+ skipped)?\.$")),
)
_NUMBER_FIRST = pattern(r"(?P<number>\d+) (?P<word>[a-z]+)")
_WORD_FIRST = pattern(r"(?P<word>[A-Za-z]+):? +(?P<number>\d+)")
_WORD_FIRST_START = pattern(r"Tests run|Tests: \d+,|Tests Passed|(?:Passed|Failed):")
# RSpec's errors outside of examples are not among its total.
_OUTSIDE_TESTS = pattern(r", \d+ errors? occurred outside.*")
# PHPUnit 9 counts the warning for a class without tests as a test.
_ONLY_WARNINGS = pattern(r"Tests: (\d+), Assertions: 0, Warnings: \1\.$")
_ROLES = {
    word: role
    for role, words in {
        "total": "run runs test tests total example examples doctest doctests property properties spec specs",
        "passed": "passed",
        "failed": "failed failure failures error errors invalid",
        "skipped": "skipped skips pending incomplete excluded inconclusive todo todos",
    }.items()
    for word in words.split()
}

_CTEST = pattern(r"\d+% tests passed, (\d+) tests? failed out of (\d+)$")
_XCTEST = pattern(r"\s*Executed (\d+) tests?, with (?:(\d+) tests? skipped and )?(\d+) failures? \(")
_SWIFT_TESTING = pattern(r"\S+ +Test run with (\d+) tests?(?: in \d+ suites?)? (?:passed|failed) after ")
_DART = pattern(r"\d\d:\d\d \+(\d+)(?: ~(\d+))?(?: -(\d+))?: (?:All tests passed!|Some tests failed\.)$")
_TESTTHAT = pattern(r"\s*\[ FAIL (\d+) \| WARN \d+ \| SKIP \d+ \| PASS \d+ \]$")
_DBT = pattern(r"(?:[\d:]+ +)?Done\. PASS=\d+ WARN=\d+ ERROR=(\d+) SKIP=")
_DBT_TEST = pattern(r"(?:[\d:]+ +)?\d+ of \d+ (?:START (?:unit_)?test|PASS|FAIL \d+) ")
_NO_TESTS = {
    "No tests executed!": "phpunit",
    "No tests were found!!!": "ctest",
    "no packages to test": "go",
    "Error: No tests found": "playwright",
    "Error: No test files found": "mocha",
}
_NO_TESTS_SHAPE = pattern("|".join(_NO_TESTS))
_FAILS_WITHOUT_TESTS = ("go", "playwright", "mocha")


def named_counts(output: Output) -> Iterator[Found]:
    for summary in _SUMMARIES:
        for line, match in output.find(summary.shape, summary.needle):
            if _ONLY_WARNINGS.match(match[0]) and "No tests found in class" in output.text:
                yield no_tests(line, summary.runner, green=True)
            else:
                yield _tally(line, summary.runner, match[0])


def _tally(line: Line, runner: str, text: str) -> Found:
    text, outside = _OUTSIDE_TESTS.subn("", text)
    found = {"total": 0, "passed": 0, "failed": 0, "skipped": 0}
    for count in (_WORD_FIRST if _WORD_FIRST_START.match(text) else _NUMBER_FIRST).finditer(text):
        if role := _ROLES.get(count["word"].lower()):
            found[role] += int(count["number"])
    passed = found["passed"] or max(found["total"] - found["failed"] - found["skipped"], 0)
    return counted(line, runner, passed, found["failed"], found["skipped"], broken=bool(outside))


def ctest(output: Output) -> Iterator[Found]:
    for line, match in output.find(_CTEST, "% tests passed"):
        yield counted(line, "ctest", int(match[2]) - int(match[1]), int(match[1]))


def swift(output: Output) -> Iterator[Found]:
    """XCTest repeats its summary for each suite, and prints an empty one where all tests use Swift Testing."""
    results = []
    for line, match in output.find(_XCTEST, "Executed ")[-1:]:
        total, skipped, failed = (int(number or 0) for number in match.groups())
        results.append(counted(line, "swift", max(total - skipped - failed, 0), failed, skipped))
    for line, match in output.find(_SWIFT_TESTING, "Test run with "):
        red = " failed after " in line.text
        results.append(
            verdict(line, "swift", "tests", green=False) if red else counted(line, "swift", int(match[1]), 0)
        )
    yield from [found for found in results if not found.tally.empty] or results[-1:]


def dart(output: Output) -> Iterator[Found]:
    for line, match in output.find(_DART, "All tests passed!", "Some tests failed."):
        passed, skipped, failed = (int(number or 0) for number in match.groups())
        yield counted(line, "dart", passed, failed, skipped)


def testthat(output: Output) -> Iterator[Found]:
    """It counts expectations, not tests, and some of its reporters print a running total."""
    for line, match in output.find(_TESTTHAT, "[ FAIL ")[-1:]:
        yield verdict(line, "testthat", "tests", green=match[1] == "0")


def dbt(output: Output) -> Iterator[Found]:
    """Its total includes models and hooks, and `dbt run` prints the same line without running a test."""
    totals = output.find(_DBT, "Done. PASS=")
    tests = output.find(_DBT_TEST, " of ") if totals else []
    start = 0
    for line, match in totals:
        if match[1] == "0":
            yield verdict(line, "dbt", "build", green=True)
        if any(start <= test.start < line.start for test, _ in tests):
            yield verdict(line, "dbt", "tests", green=match[1] == "0")
        start = line.end


def nothing_found(output: Output) -> Iterator[Found]:
    for line, match in output.find(_NO_TESTS_SHAPE, "No test", "no packages"):
        runner = _NO_TESTS[match[0]]
        yield no_tests(line, runner, green=runner not in _FAILS_WITHOUT_TESTS)
