"""The test runners of JavaScript: jest, vitest, node, bun, mocha, Playwright and deno."""

from collections.abc import Iterator

from sayso.effects.runners.output.lines import Found, Hit, Output, counted, counts, no_tests, runs, verdict
from sayso.text.patterns import pattern

_JEST = pattern(r"\s*(?P<row>Test Suites|Tests): +((?:\d+ [a-z]+, )*\d+(?: of \d+)? total)$")
_VITEST = pattern(
    r"\s*(?P<row>Test Files|Tests|Errors)  +(no tests|\d+ errors?|\d+ [a-z ]+(?:\| \d+ [a-z ]+)*\(\d+\))$"
)
_NOTHING_FOUND = pattern(r"\s*No (tests|test files) found(?: related to .*)?, exiting with code (\d)")
_NODE = pattern(r"[#ℹ] (?P<row>tests|pass|fail|cancelled|skipped|todo) (\d+)$")
_BUN = pattern(r"\s*(\d+) (?P<row>pass|fail|skip|todo|error)s?$")
_BUN_RAN = pattern(r"\s*Ran (\d+) tests? across \d+ files?\.")
_BUN_NOTHING = pattern(
    r"The following filters did not match any test files|error: regex .* matched 0 tests|No tests found!"
)
_MOCHA = pattern(r"\s*(\d+) (?P<row>passing(?= \(\d+m?[smh]\)$)|failing$|pending$)")
_PLAYWRIGHT = pattern(r" *(\d+) (passed(?= \([\d.]+m?[smh]\)$)|(?:failed|flaky|skipped|interrupted|did not run)$)")
_PLAYWRIGHT_TEST = pattern(r"(?:\[.+\] › )?\S+:\d+:\d+ › ")
_DENO = pattern(r"(ok|FAILED) \| (\d+ passed.*\| \d+ failed.*) \(\w+\)$")
_DENO_STEPS = pattern(r"\(\d+ steps?\)")


def jest(output: Output) -> Iterator[Found]:
    for rows in _summaries(output.find(_JEST, " total"), first="Test Suites"):
        yield _by_files_and_tests("jest", rows.get("Test Suites"), rows.get("Tests"))


def vitest(output: Output) -> Iterator[Found]:
    for rows in _summaries(output.find(_VITEST, "Test Files  ", "Tests  ", "Errors  "), first="Test Files"):
        if "Test Files" in rows or "Tests" in rows:
            yield _by_files_and_tests("vitest", rows.get("Test Files"), rows.get("Tests"), rows.get("Errors"))


def _summaries(hits: list[Hit], first: str) -> Iterator[dict[str, Hit]]:
    """Like `runs`, but a summary whose first row was cut off does not take that of the next."""
    for rows in runs(hits, "row"):
        if first in rows and next(iter(rows)) != first:
            yield {first: rows.pop(first)}
        yield rows


def _by_files_and_tests(runner: str, files: Hit | None, tests: Hit | None, unhandled: Hit | None = None) -> Found:
    """Every test can pass while a file fails to load, or an error is thrown outside the tests."""
    broken = unhandled or (files if files and "failed" in files[1][2] else None)
    if tests is None:
        assert files is not None
        return verdict((broken or files)[0], runner, "tests", green=not broken)
    line, match = tests
    found = counts(match[2])
    failed = found.get("failed", 0)
    skipped = found.get("skipped", 0) + found.get("todo", 0) + found.get("expected", 0)
    shown = broken[0].text if broken and not failed else ""
    return counted(line, runner, found.get("passed", 0), failed, skipped, broken=bool(broken), shown=shown)


def nothing_found(output: Output) -> Iterator[Found]:
    for line, match in output.find(_NOTHING_FOUND, " found, exiting"):
        yield no_tests(line, "jest" if match[1] == "tests" else "vitest", green=match[2] == "0")
    for line, _ in output.find(_BUN_NOTHING, "did not match any test", "matched 0 tests", "No tests found!"):
        yield no_tests(line, "bun", green=False)


def node(output: Output) -> Iterator[Found]:
    needles = (f"{mark} {row}" for mark in "#ℹ" for row in ("tests", "pass", "fail", "cancelled", "skipped", "todo"))
    for rows in runs(output.find(_NODE, *needles), "row"):
        found = {row: int(match[2]) for row, (_, match) in rows.items()}
        failed = found.get("fail", 0) + found.get("cancelled", 0)
        skipped = found.get("skipped", 0) + found.get("todo", 0)
        # TAP producers other than node leave out the failures when there are none.
        if "pass" in rows and ("fail" in rows or found.get("tests") == found["pass"]):
            yield counted(rows["pass"][0], "node", found["pass"], failed, skipped, shown=_joined(rows, "pass", "fail"))
        elif "fail" in rows:
            yield verdict(rows["fail"][0], "node", "tests", green=not failed, failed=failed)


def bun(output: Output) -> Iterator[Found]:
    for line, match in output.find(_BUN, " fail"):
        before = _bun_rows(output.beside(line, -4), "pass", "skip", "todo")
        after = _bun_rows(output.beside(line, 1), "error")
        failed, broken = int(match[1]), bool(after.get("error"))
        shown = ", ".join(f"{n} {row}" for row, n in {**before, "fail": failed, **after}.items())
        if "pass" in before:
            skipped = before.get("skip", 0) + before.get("todo", 0)
            yield counted(line, "bun", before["pass"], failed, skipped, broken=broken, shown=shown)
        elif any(map(_BUN_RAN.match, output.beside(line, 4))):
            yield verdict(line, "bun", "tests", green=not (failed or broken), failed=failed)


def _bun_rows(texts: list[str], *wanted: str) -> dict[str, int]:
    rows: dict[str, int] = {}
    for text in texts:
        if match := _BUN.match(text):
            if match["row"] not in wanted:
                break
            rows[match["row"]] = int(match[1])
    return rows


def mocha(output: Output) -> Iterator[Found]:
    for rows in runs(output.find(_MOCHA, " passing", " failing", " pending"), "row"):
        if "passing" in rows:
            line = rows["passing"][0]
            following = filter(None, map(_MOCHA.match, output.beside(line, 2)))
            found = {match["row"]: int(match[1]) for match in following if match["row"] != "passing"}
            failed = found.get("failing", 0)
            shown = f"{line.text}, {failed} failing" if failed else ""
            yield counted(line, "mocha", int(rows["passing"][1][1]), failed, found.get("pending", 0), shown=shown)


def playwright(output: Output) -> Iterator[Found]:
    """Its rows come in a fixed order that ends with the passes, each bad row followed by the names of its tests."""
    rows: dict[str, Hit] = {}
    for line, match in output.find(_PLAYWRIGHT, " passed (", " failed", " flaky", " skipped", " did not run"):
        row = match[2]
        if row in rows:
            yield from _playwright_summary(rows)
            rows = {}
        following = "".join(output.beside(line, 1))
        if row != "failed" or _PLAYWRIGHT_TEST.match(following) or _PLAYWRIGHT.match(following):
            rows[row] = line, match
        if row == "passed":
            yield from _playwright_summary(rows)
            rows = {}
    yield from _playwright_summary(rows)


def _playwright_summary(rows: dict[str, Hit]) -> Iterator[Found]:
    found = {row: int(match[1]) for row, (_, match) in rows.items()}
    if last := rows.get("passed") or rows.get("failed"):
        passed = found.get("passed", 0) + found.get("flaky", 0)
        skipped = found.get("skipped", 0) + found.get("did not run", 0)
        yield counted(last[0], "playwright", passed, found.get("failed", 0), skipped, shown=_joined(rows, *rows))


def deno(output: Output) -> Iterator[Found]:
    for line, match in output.find(_DENO, "ok | ", "FAILED | "):
        found = counts(_DENO_STEPS.sub("", match[2]))
        yield counted(line, "deno", found["passed"], found["failed"], found.get("ignored", 0), broken=match[1] != "ok")


def _joined(rows: dict[str, Hit], *names: str) -> str:
    return ", ".join(rows[name][0].text for name in names if name in rows)
