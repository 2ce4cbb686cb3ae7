"""Reads JUnit XML as test runners write it. The cases count, since a file's totals are often missing or wrong."""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from junitparser import Error, Failure, JUnitXml, JUnitXmlError, TestCase, TestSuite

from sayso.errors import SaysoError
from sayso.record.pull_request import Ecosystem, Outcome, Report, ReportedTest
from sayso.text.decoding import to_utf8, wide_encoding
from sayso.text.patterns import pattern

_SIGNS: dict[Ecosystem, tuple[bytes, ...]] = {
    "python": (b'name="pytest',),
    "javascript": (b'name="jest tests"', b'name="vitest tests"', b'name="Mocha Tests"'),
    "java": (b"surefire-test-report", b"failsafe-test-report", b'name="java.version"'),
    "go": (b'name="go.version"',),
}
_TOTALS = ("tests", "failures", "errors", "skipped")
_MOST_UNLISTED = 100_000
_GO_CASE = pattern(r"Test[A-Z]\w*(?:/\S+)?")
_COLOUR = pattern(r"(?:\x1b|#x1B)\[[0-9;]*m")
_FORBIDDEN_IN_XML = bytes(set(range(32)) - set(b"\t\n\r"))  # runners copy them from a test's output all the same


def read_junit(data: bytes, source: str) -> Report:
    """Raises `SaysoError`."""
    utf8 = to_utf8(data).translate(None, _FORBIDDEN_IN_XML).lstrip()
    if not utf8:
        raise SaysoError(f"{source} is empty: the test runner wrote no report")
    try:
        # A shell that saves UTF-16 leaves the declaration of UTF-8 as it was.
        root = ElementTree.fromstring(utf8.decode() if wide_encoding(data) else utf8)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        xml: Any = JUnitXml.fromroot(root)  # type: ignore[arg-type]
        loose = [_test(case, "") for case in xml.iterchildren(TestCase)]  # Node's own runner writes them in no suite
        tests = (*loose, *(test for suite in xml for test in _of_suite(suite)))
    except JUnitXmlError:
        raise SaysoError(f"{source} is not JUnit XML: its root is neither <testsuites> nor <testsuite>") from None
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise SaysoError(f"{source} is not JUnit XML, or is cut short: {error}") from None
    return Report(source=source, tests=tests, ecosystem=_ecosystem(utf8, tests))


def _of_suite(suite: TestSuite) -> Iterator[ReportedTest]:
    """A suite that could not start has an error of its own. One that lists no case is read by its totals."""
    name = suite.name or ""
    tests = [_test(case, name) for case in suite]
    yield from tests
    crash = suite.child(Error) or suite.child(Failure)  # type: ignore[no-untyped-call]
    if crash is not None:
        yield ReportedTest(name=name, place=name, outcome="failed", message=_message(crash))
    elif not tests:
        total, failures, errors, skipped = (int(suite._elem.get(each) or 0) for each in _TOTALS)
        counts: dict[Outcome, int] = {"failed": failures + errors, "skipped": skipped}
        counts["passed"] = total - sum(counts.values())
        for outcome, count in counts.items():
            for number in range(min(count, _MOST_UNLISTED)):
                yield ReportedTest(name=f"{name} #{number + 1}", place=name, outcome=outcome)


def _test(case: TestCase, suite: str) -> ReportedTest:
    """A test that passed when it was tried again has a <flakyFailure>, which is no failure."""
    failure = next((result for result in case.result if isinstance(result, Failure | Error)), None)
    place = " ".join(dict.fromkeys(filter(None, [suite, case._elem.get("file"), case.classname])))
    is_skipped = case.is_skipped or case._elem.get("status") in ("notrun", "disabled")
    outcome: Outcome = "failed" if failure is not None else "skipped" if is_skipped else "passed"
    return ReportedTest(name=case.name or "", place=place, outcome=outcome, message=_message(failure))


def _message(result: Any) -> str:
    text = "" if result is None else result.message or result.text or ""
    return _COLOUR.sub("", text).strip().partition("\n")[0]


def _ecosystem(data: bytes, tests: tuple[ReportedTest, ...]) -> Ecosystem:
    named: Ecosystem = next((name for name, signs in _SIGNS.items() if any(sign in data for sign in signs)), "")
    return named or ("go" if any(_GO_CASE.fullmatch(test.name) and "/" in test.place for test in tests) else "")
