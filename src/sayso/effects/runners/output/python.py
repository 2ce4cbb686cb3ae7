"""pytest and unittest."""

from collections.abc import Iterator

from sayso.effects.runners.output.lines import Found, Output, counted, counts, no_tests, verdict
from sayso.text.patterns import pattern

_OUTCOME = r"\d+ (?:subtests? )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|reruns?)"
_PYTEST = pattern(rf"(?:=+ )?(no tests ran|{_OUTCOME}(?:, {_OUTCOME})*) in [\d.]+(?:s| seconds)(?: \(.*\))?(?: =+)?$")
_INTERRUPTED = pattern(r"!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit)")
_RAN = pattern(r"Ran (\d+) tests? in [\d.]+s$")
_UNITTEST = pattern(r"(OK|FAILED|NO TESTS RAN)(?: \(((?:[a-z ]+=\d+(?:, )?)+)\))?$")
_UNITTEST_COUNT = pattern(r"([a-z][a-z ]*)=(\d+)")


def pytest(output: Output) -> Iterator[Found]:
    needles = ("passed", "failed", "skipped", "deselected", "error in", "errors in", "warning", "no tests ran")
    for line, match in output.find(_PYTEST, *needles):
        found = counts(match[1].replace(" subtests passed", "").replace("subtests ", ""))
        failed = found.get("failed", 0) + found.get("error", 0)
        skipped = found.get("skipped", 0) + found.get("xfailed", 0) + found.get("xpassed", 0)
        if not failed and any(_INTERRUPTED.match(text) for text in output.beside(line, -4)):
            continue  # the tests that it did not reach could go either way
        if failed or skipped or "passed" in found:
            yield counted(line, "pytest", found.get("passed", 0), failed, skipped)
        elif "warning" not in found or "deselected" in found or line.text.startswith("="):
            yield no_tests(line, "pytest", green=False)


def unittest(output: Output) -> Iterator[Found]:
    for line, match in output.find(_UNITTEST, "OK", "FAILED", "NO TESTS RAN"):
        found = {name: int(number) for name, number in _UNITTEST_COUNT.findall(match[2] or "")}
        failed = found.get("failures", 0) + found.get("errors", 0) + found.get("unexpected successes", 0)
        skipped = found.get("skipped", 0) + found.get("expected failures", 0)
        ran = next(filter(None, map(_RAN.match, output.beside(line, -2))), None)
        if ran and ran[1] == "0" and not failed:
            yield no_tests(line, "unittest", green=match[1] == "OK")
        elif ran:
            # Failures of subtests can outnumber the tests.
            passed = max(int(ran[1]) - failed - skipped, 0)
            yield counted(line, "unittest", passed, failed, skipped, shown=f"{ran[0]}: {line.text}")
        elif failed:
            yield verdict(line, "unittest", "tests", green=False, failed=failed)
