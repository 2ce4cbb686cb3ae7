"""Weaker signs of a test result, for output in which no known runner's summary stands."""

from collections.abc import Iterator

from sayso.effects.runners.output.lines import Found, Output, counted, counts, verdict
from sayso.text.patterns import pattern

# What is left of a red run when `head` or `grep` took its summary.
_FAILED_TESTS = (
    ("pytest", "FAILED", pattern(r"FAILED \S+\.py::\S|\S+\.py::\S+ FAILED(?: +\[ *\d+%\])?$")),
    ("pytest", "during collection", pattern(r"!+ Interrupted: \d+ errors? during collection")),
    ("pytest", "while loading conftest", pattern(r"ImportError while loading conftest ")),
    ("jest", "FAIL ", pattern(r"FAIL +(?:\S+ )?\S+\.(?:test|spec)\.[cm]?[jt]sx?(?: \([\d.]+ m?s\))?$")),
    ("vitest", "FAIL ", pattern(r" ?FAIL  (?:\S+ +)?\S+\.[cm]?[jt]sx? [>\[] ")),
    ("bun", "(fail) ", pattern(r"\(fail\) .* \[[\d.]+m?s\]$")),
    ("cargo", "FAILED", pattern(r"test \S+ \.\.\. FAILED$")),
    ("cargo", "error: test failed", pattern(r"error: test failed, to rerun pass ")),
    ("rspec", "rspec ./", pattern(r"rspec \./\S+_spec\.rb[:\[]")),
)
_PROGRESS = pattern(r"(?:\S+\.py )?([.sxXFER]+) +\[ *(\d+)%\]$")
_LEAD = r"[\W_]*(?:(?:test |final )?(?:results?|summary|tests?|total): *)?"
_GENERIC = pattern(
    rf"(?i){_LEAD}(\d+ (?:tests? )?(?:passed|failed)(?:[,;|/ ]+\d+ (?:tests? )?(?:passed|failed|skipped|total))+)"
    r"(?: \(.*\)| in [\d.]+ ?m?s| out of \d+(?: tests)?)?[\W_]*$"
)


def best_sign(output: Output) -> list[Found]:
    return list(_failed_tests(output)) or list(_pytest_progress(output)) or list(_generic(output))


def _failed_tests(output: Output) -> Iterator[Found]:
    for runner, needle, shape in _FAILED_TESTS:
        for line, _ in output.find(shape, needle)[:1]:
            yield verdict(line, runner, "tests", green=False)


def _pytest_progress(output: Output) -> Iterator[Found]:
    """With -qq, as when -q is both configured and typed, pytest prints a mark for each test and no summary."""
    rows = output.find(_PROGRESS, "%]")
    for line, match in rows:
        if "F" in match[1] or "E" in match[1]:
            yield verdict(line, "pytest", "tests", green=False)
            return
    if rows and rows[-1][1][2] == "100":
        yield verdict(rows[-1][0], "pytest", "tests", green=True)


def _generic(output: Output) -> Iterator[Found]:
    """A line that holds nothing but "12 passed, 1 failed", as hand-written test scripts print it."""
    for line, match in output.find(_GENERIC, " passed", " Passed", " PASSED,"):
        found = counts(match[1].lower().replace("tests ", "").replace("test ", ""))
        # Behind a tag in brackets it is more likely a program's log line.
        if "passed" in found and "failed" in found and not line.source.startswith("["):
            yield counted(line, "generic", found["passed"], found["failed"], found.get("skipped", 0))
