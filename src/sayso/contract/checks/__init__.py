"""Runs one check. Each kind has a module, whose `measure` returns what it saw or raises `Failed` or `CannotMeasure`."""

import time
from importlib import import_module

from sayso.contract.checks.check_context import CannotMeasure, CheckContext, Failed, Passed
from sayso.contract.types import Check, CheckResult, CommandCheck, FileCheck, GitCheck, HttpCheck, Outcome, QueryCheck
from sayso.text.excerpts import excerpt
from sayso.text.sanitise import one_line

_MODULES = {CommandCheck: "command", FileCheck: "file", QueryCheck: "query", HttpCheck: "endpoint", GitCheck: "git"}
_DETAIL_LIMIT = 400
_OUTPUT_LIMIT = 3000


def run_check(check: Check, context: CheckContext) -> CheckResult:
    return run_with_output(check, context)[0]


def run_with_output(check: Check, context: CheckContext) -> tuple[CheckResult, str]:
    """The output is whole and unmasked, so it must not be shown or stored."""
    started, output = time.monotonic(), ""
    outcome: Outcome = "pass"
    module = import_module(f"{__name__}.{_MODULES[type(check)]}")
    try:
        seen = module.measure(check, context)
        detail, output = seen if isinstance(seen, Passed) else (seen, "")
    except (Failed, CannotMeasure) as verdict:
        outcome = "fail" if isinstance(verdict, Failed) else "unmeasured"
        detail, output = verdict.detail, verdict.output
    except OSError as error:
        outcome, detail = "unmeasured", str(error)
    result = CheckResult(
        name=check.name,
        outcome=outcome,
        detail=one_line(detail, _DETAIL_LIMIT),
        output="" if outcome == "pass" else excerpt(output.strip(), _OUTPUT_LIMIT),
        seconds=round(time.monotonic() - started, 3),
        tests=module.count_tests(output) if isinstance(check, CommandCheck) else {},
    )
    return result, output
