"""A run as JUnit XML: a test case for each check, each claim, and each other part of the verdict."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from sayso.supervisor.types import RunResult
from sayso.text.sanitise import one_line, visible

_NAME_LIMIT = 200
_MESSAGE_LIMIT = 2000
_CHECK_MARKS = {"pass": "", "fail": "failure", "unmeasured": "error"}
_NOT_IN_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


class _Case(NamedTuple):
    group: str
    name: str
    mark: str  # "failure", "error", "skipped", or empty for a pass
    message: str = ""
    output: str = ""
    seconds: float = 0


def junit(result: RunResult) -> str:
    cases = [*_checks(result), *_claims(result), *_the_rest(result)]
    marks = [case.mark for case in cases]
    counts = {"failures": marks.count("failure"), "errors": marks.count("error"), "skipped": marks.count("skipped")}
    totals = {"name": "sayso", "tests": len(cases), **counts, "time": result.seconds, "timestamp": result.started}
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", {key: str(value) for key, value in totals.items()})
    for case in cases:
        names = {"classname": f"sayso.{case.group}", "name": one_line(case.name, _NAME_LIMIT)}
        element = ElementTree.SubElement(suite, "testcase", names, time=str(case.seconds))
        if case.mark:
            mark = ElementTree.SubElement(element, case.mark, message=one_line(case.message, _MESSAGE_LIMIT))
            mark.text = visible(case.output.expandtabs())
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode").translate(_NOT_IN_XML)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _checks(result: RunResult) -> Iterator[_Case]:
    # The checks of a refused lock are its proof, where a pass may be the fault.
    for check in result.checks if result.agent_exit is not None else ():
        yield _Case("checks", check.name, _CHECK_MARKS[check.outcome], check.detail, check.output, check.seconds)


def _claims(result: RunResult) -> Iterator[_Case]:
    counts = any(problem.about == "claims" for problem in result.problems)
    marks = {"verified": "", "refuted": "failure" if counts else "skipped", "unmeasured": "skipped"}
    for claim in result.claims:
        yield _Case("claims", claim.quote, marks[claim.verdict], f"{claim.verdict}: {claim.evidence}")


def _the_rest(result: RunResult) -> Iterator[_Case]:
    others = [problem for problem in result.problems if problem.about not in ("check", "claims")]
    for problem in others:
        yield _Case("run", problem.about, "failure" if problem.outcome == "rejected" else "error", problem.text)
    if result.agent_exit == 0 and not any(problem.about == "agent" for problem in others):
        yield _Case("run", "agent", "")
