"""A shell command: its exit code, its output, and how many tests it passed."""

from sayso.contract.checks.check_context import CannotMeasure, CheckContext, Failed, Passed, expect_text
from sayso.contract.checks.processes import run_process
from sayso.contract.types import CommandCheck
from sayso.effects.runners import read_tallies
from sayso.record.effects import Tally
from sayso.text.patterns import pattern

_SHELL_NAME = "sayso-check"  # the shell signs its complaints with this
_CANNOT_EXECUTE = (126, 127)
# Others, such as Gradle, may print a count only when a test fails, or none when they trust their cache.
_ALWAYS_COUNT = ("pytest", "unittest", "jest", "vitest", "node", "mocha", "bun", "deno", "cargo")
# A pipe or a `!` hides the exit code of a program that is missing, and `python -m` exits 1 like a failing test.
_MISSING = pattern(
    rf"(?m)^(?:{_SHELL_NAME}: .{{0,300}}not found"
    r"|\S{0,300}python[\d.]*: No module named (?:pytest|ruff|mypy|pyright|flake8|pylint|black|coverage|tox|nox))$"
)


def measure(check: CommandCheck, context: CheckContext) -> Passed:
    code, printed, is_whole = run_process(
        ["/bin/sh", "-c", check.run, _SHELL_NAME], context, context.seconds_for(check)
    )
    output = printed.decode(errors="replace")
    if check.exit not in _CANNOT_EXECUTE:
        if missing := _MISSING.search(output):
            raise CannotMeasure(f"a program is missing ({missing[0].removeprefix(f'{_SHELL_NAME}: ')})", output)
        if code in _CANNOT_EXECUTE:
            raise CannotMeasure(f"a program is missing or cannot be run (exit {code})", output)
    tallies = _suite_tallies(output)
    ending = f"`{check.run}` " + (f"was ended by signal {-code}" if code < 0 else f"exited {code}")
    summary = f": {tallies[-1].line.strip('= ')}" if tallies else ""
    if code != check.exit:
        raise Failed(ending + (f", not {check.exit}" if check.exit else "") + summary, output)
    if check.reads_text and not is_whole:
        raise CannotMeasure("the output is too long to search", output)
    expect_text(check, output, "the output", output)
    if check.min_tests:
        _expect_tests(check.min_tests, tallies, output)
    return Passed(ending + summary, output)


def count_tests(output: str) -> dict[str, int]:
    tallies = [tally for tally in _suite_tallies(output) if tally.runner in _ALWAYS_COUNT]
    counts = {
        "passed": sum(_passed(tally) or 0 for tally in tallies),
        "failed": sum(tally.failed or 0 for tally in tallies),
        "skipped": sum(tally.skipped or 0 for tally in tallies),
    }
    return counts if tallies else {}


def _suite_tallies(output: str) -> list[Tally]:
    return [tally for tally in read_tallies(output) if tally.kind == "tests"]


def _expect_tests(floor: int, tallies: list[Tally], output: str) -> None:
    counts = [count for tally in tallies if (count := _passed(tally)) is not None]
    if sum(counts) >= floor:
        return
    if not tallies or len(counts) < len(tallies):
        raise CannotMeasure("the output does not say how many tests passed", output)
    raise Failed(f"{sum(counts)} tests passed, and at least {floor} must", output)


def _passed(tally: Tally) -> int | None:
    if tally.passed is not None:
        return tally.passed
    if tally.total is not None:
        return tally.total - (tally.failed or 0) - (tally.skipped or 0)
    return 0 if tally.empty or tally.skipped else None
