"""Linters, formatters and type checkers."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.effects.runners.output.lines import Found, Line, Output, errors, verdict
from sayso.record.effects import CheckKind
from sayso.text.patterns import pattern


class _Summary(Struct, frozen=True):
    """A summary of one line. Its shape captures the number of errors, or else `green` tells the result."""

    runner: str
    kind: CheckKind
    needle: str
    shape: re.Pattern[str]
    green: bool = True


def _row(runner: str, kind: CheckKind, needle: str, shape: str, *, green: bool = True) -> _Summary:
    return _Summary(runner, kind, needle, pattern(shape), green)


_SUMMARIES = (
    _row("mypy", "types", "Success: no", r"Success: no issues found in \d+ source file"),
    _row("mypy", "types", "Found ", r"Found (\d+) errors? in \d+ files? \((?:checked|errors prevented)"),
    _row("pyright", "types", " warning", r"(\d+) errors?, \d+ warnings?, \d+ (?:informations?|notes?)$"),
    _row("svelte-check", "types", "svelte-check found", r"svelte-check found (\d+) errors?"),
    _row("phpstan", "types", "[OK] No errors", r"\s*\[OK\] No errors$"),
    _row("phpstan", "types", "[ERROR] Found", r"\s*\[ERROR\] Found (\d+) errors?$"),
    _row("ruff", "lint", "All checks passed!", r"All checks passed!$"),
    _row("ruff", "lint", " remaining)", r"Found \d+ errors? \(\d+ fixed, (\d+) remaining\)\.$"),
    _row("ruff format", "lint", "would be reformatted", r"(\d+) files? would be reformatted"),
    _row("ruff format", "lint", "already formatted", r"\d+ files? already formatted$"),
    _row("black", "lint", "would be left unchanged", r"\d+ files? would be left unchanged\.$"),
    _row("eslint", "lint", " problem", r"\s*[✖✘x×] \d+ problems? \((\d+) errors?, \d+ warnings?\)$"),
    _row("eslint", "lint", "too many warnings", r"ESLint found too many warnings", green=False),
    _row("eslint", "lint", "No ESLint warnings", r"\s*✔ No ESLint warnings or errors$"),
    _row("oxlint", "lint", " and ", r"Found \d+ warnings? and (\d+) errors?\.$"),
    _row("prettier", "lint", "Prettier code style", r"All matched files use Prettier code style!$"),
    _row("prettier", "lint", "Code style issues", r"Code style issues found in ", green=False),
    _row("golangci-lint", "lint", " issues", r"(0(?= issues\.$)|\d+(?= issues:$))"),
    _row("rubocop", "lint", " inspected, ", r"\d+ files? inspected, no offenses detected$"),
    _row(
        "rubocop",
        "lint",
        " inspected, ",
        r"\d+ files? inspected, (\d+) offenses? detected(?:, \d+ \w+ autocorrectable)?$",
    ),
    _row("terraform", "types", "Success! The", r"Success! The configuration is valid[.,]"),
    _row("dart", "lint", "No issues found!", r"No issues found!"),
)

_TSC_ERROR = pattern(r"(?:[^\s:\"'`]+(?::\\\S+)?(?:\(\d+,\d+\): |:\d+:\d+ - ))?error TS\d+: ")
_TSC_FOUND = pattern(
    r"(?:[\d:]+(?: [AP]M)? - )?Found (\d+) errors?(?: in \d+ files\.| in the same file.*| in \S+:\d+|\. Watching.*)$"
)
_FOUND = pattern(r"Found (\d+) errors?\.$")
_RUFF_MARK = pattern(r"(?:--> )?\S+\.(?:pyi?|ipynb):|\[\*\] \d+ fixable|No fixes available|(?:= )?help: |\d* *\|")
_BIOME_CHECKED = pattern(r"\s*(?:Checked|Formatted) (\d+) files? in [\d.]+ ?[µmn]?s\.")
_BIOME_FOUND = pattern(r"Found (\d+) (error|warning|info)s?\.$")
_BIOME_FAILED = pattern(r"\s*[×✖x] Some (?:errors|warnings) were emitted while ")


def summaries(output: Output) -> Iterator[Found]:
    for summary in _SUMMARIES:
        for line, match in output.find(summary.shape, summary.needle):
            if match.groups():
                yield errors(line, summary.runner, summary.kind, int(match[1]))
            else:
                yield verdict(
                    line, summary.runner, summary.kind, green=summary.green, failed=0 if summary.green else None
                )


def tsc(output: Output) -> Iterator[Found]:
    """Into a pipe, tsc prints its errors without a summary, and nothing at all when there are none."""
    closed = output.find(_TSC_FOUND, "Found ")
    yield from (errors(line, "tsc", "types", int(match[1])) for line, match in closed)
    last_summary = closed[-1][0].start if closed else -1
    by_source: dict[str, list[Line]] = {}
    for line, _ in output.find(_TSC_ERROR, "error TS"):
        if line.start > last_summary:
            by_source.setdefault(line.source, []).append(line)
    for lines in by_source.values():
        yield errors(lines[0], "tsc", "types", len({line.text for line in lines}))  # a host may show the output twice


def biome(output: Output) -> Iterator[Found]:
    results = []
    for line, match in output.find(_BIOME_CHECKED, "Checked ", "Formatted "):
        found = _BIOME_FOUND.match("".join(output.beside(line, 1)))
        if found and found[2] == "error":
            results.append(errors(Line(line.start, line.end, line.source, found[0]), "biome", "lint", int(found[1])))
        elif match[1] != "0":
            results.append(errors(line, "biome", "lint", 0))
    # With --error-on-warnings, or with the summary cut off, only this line tells.
    failures = output.find(_BIOME_FAILED, " were emitted while ")
    if failures and all(found.tally.green for found in results):
        results = [*results[:-1], verdict(failures[0][0], "biome", "lint", green=False)]
    yield from results


def found_errors(output: Output) -> Iterator[Found]:
    """ruff, biome and tsc all say "Found 2 errors.", and so may any script. It counts where ruff's marks are near."""
    for line, match in output.find(_FOUND, "Found "):
        before, after = output.beside(line, -12), output.beside(line, 1)
        if before and _BIOME_CHECKED.match(before[0]):
            continue
        if any(map(_RUFF_MARK.match, before + after)):
            yield errors(line, "ruff", "lint", int(match[1]))
