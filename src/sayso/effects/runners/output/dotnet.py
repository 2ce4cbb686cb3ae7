"""`dotnet test` and MSBuild."""

from collections.abc import Iterator

from sayso.effects.runners.output.lines import Found, Output, counted, no_tests, verdict
from sayso.text.patterns import pattern

_ONE_LINE = pattern(
    r"\s*(?:Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: +(\d+), Skipped: +(\d+)"
    r"|Test summary: total: \d+, failed: (\d+), succeeded: (\d+), skipped: (\d+)"
)
# dotnet translates that line, and keeps the order of its counts.
_TRANSLATED = pattern(
    r"\s*[^!]{1,20}! +[-–] [^:]{1,20}: +(\d+), [^:]{1,20}: +(\d+), [^:]{1,20}: +(\d+), [^:]{1,20}: +\d+, .*\.dll"
)
# Above a column of counts: VSTest from normal verbosity up, and Microsoft.Testing.Platform.
_HEADING = pattern(r"Test Run (?:Successful|Failed)\.$|Test run summary: (?:Passed!|Failed!)")
_ROW = pattern(r"(?i)(passed|succeeded|failed|skipped): (\d+)$")
_MOST_ROWS = 5
_ABORTED = pattern(r"Test Run Aborted(?:\.$| with error)")
_NO_TESTS = pattern(r"No test (?:is available in|matches the given testcase filter) ")

_RESULT = pattern(r"(?P<green>Build succeeded(?:\.$| in | with ))|Build FAILED\.$|Build failed with \d+ error")
_COMPILE_ERROR = pattern(r"\s*(?:\d+>)?[^\s\"'`][^\"'`]*\.(?:cs|fs|vb|razor|cshtml)\([\d,]+\): error [A-Z]+\d+: ")


def results(output: Output) -> Iterator[Found]:
    tests = list(_tests(output))
    yield from tests
    yield from _builds(output, tests_failed=not all(found.tally.green for found in tests))


def _tests(output: Output) -> Iterator[Found]:
    for line, match in output.find(_ONE_LINE, "! ", "Test summary: ") or output.find(_TRANSLATED, ".dll"):
        failed, passed, skipped = (int(number) for number in match.groups() if number)
        yield counted(line, "dotnet", passed, failed, skipped)
    for line, match in output.find(_HEADING, "Test Run ", "Test run summary: "):
        red = "Failed" in match[0]
        if rows := _column(output.beside(line, _MOST_ROWS)):
            yield counted(line, "dotnet", rows["passed"], rows.get("failed", 0), rows.get("skipped", 0), broken=red)
        else:
            yield verdict(line, "dotnet", "tests", green=not red)
    # When the test host crashes, the tests that it finished are still summed up as "Passed!".
    for line, _ in output.find(_ABORTED, "Test Run Aborted"):
        yield verdict(line, "dotnet", "tests", green=False)
    for line, _ in output.find(_NO_TESTS, "No test "):
        yield no_tests(line, "dotnet", green=True)


def _column(texts: list[str]) -> dict[str, int]:
    """The counts of one summary, or none where `grep` or `head` took the count of passed tests."""
    rows: dict[str, int] = {}
    for row in filter(None, map(_ROW.match, texts)):
        if (name := row[1].lower().replace("succeeded", "passed")) in rows:
            break
        rows[name] = int(row[2])
    return rows if "passed" in rows else {}


def _builds(output: Output, *, tests_failed: bool) -> Iterator[Found]:
    if errors := output.find(_COMPILE_ERROR, "): error "):
        yield verdict(errors[0][0], "dotnet", "build", green=False)
        return
    hits = output.find(_RESULT, "Build ")
    # MSBuild runs the tests as a target, so it also calls a build failed whose code compiled.
    failures = [] if tests_failed else [hit for hit in hits if not hit[1]["green"]]
    for line, _ in failures[:1] or [hit for hit in hits if hit[1]["green"]]:
        yield verdict(line, "dotnet", "build", green=not failures)
