"""Runs a lock's checks, and holds each test suite to what it ran at the lock.

The exit code alone would accept code that exits 0 when it is imported, or that skips the tests which it cannot pass.
"""

import os
import time

from msgspec.structs import replace

from sayso.contract.changes import Changes
from sayso.contract.checks import run_check
from sayso.contract.checks.check_context import CheckContext
from sayso.contract.globs import compile_globs
from sayso.contract.locked_view import locked_view
from sayso.contract.locking import Lock
from sayso.contract.protected_tests import TEST_GLOBS
from sayso.contract.types import Check, CheckResult, CommandCheck
from sayso.text.patterns import pattern
from sayso.text.sanitise import one_line
from sayso.workspace.budget import CannotLook

_DIVERTS_OUTPUT = pattern(r"[|>`]|\$\(")
_LOADED_BY_RUNNER = pattern(r"test.*\.py|__init__\.py|.*(?:_test|\.test|\.spec)\.\w+")
_DETAIL_LIMIT = 400


def run_checks(
    lock: Lock, context: CheckContext, changes: Changes | None, seconds: float
) -> tuple[tuple[CheckResult, ...], Changes]:
    """The results, and what was set aside for them. `seconds` is for each look at the workspace."""
    checks = lock.contract.checks
    is_test = lock.scope._replace(protect=compile_globs(TEST_GLOBS)).protects
    changed_tests = {path: change for path, change in (changes or {}).items() if is_test(path)}
    try:
        with locked_view(lock, changes, seconds) as aside:
            results = [_run(lock, check, proof, context) for check, proof in zip(checks, lock.proof, strict=True)]
        if lock.contract.scope.protect and not changed_tests:
            results = list(map(_unless_newly_skipped, results, lock.proof))
        added = (path for path, change in changed_tests.items() if change == "added")
        new_tests = [path for path in added if _LOADED_BY_RUNNER.fullmatch(os.path.basename(path))]
        if new_tests and lock.contract.scope.protect_tests and lock.baseline:
            with locked_view(lock, changes, seconds, without=new_tests):
                results = [_unless_propped_up(*each, context) for each in zip(checks, results, strict=True)]
    except (CannotLook, OSError) as error:
        detail = one_line(f"what was written outside the scope could not be set aside: {error}", _DETAIL_LIMIT)
        return tuple(CheckResult(name=check.name, outcome="unmeasured", detail=detail) for check in checks), {}
    return tuple(results), aside


def _run(lock: Lock, check: Check, proof: CheckResult, context: CheckContext) -> CheckResult:
    """Without `min_tests`, a suite that ran at the lock must pass a test, and under `protect_tests` as many as then."""
    if context.deadline is not None and proof.seconds > max(context.deadline - time.monotonic(), 1):
        detail = f"it takes about {proof.seconds:.0f} s, which is more than is left"
        return CheckResult(name=check.name, outcome="unmeasured", detail=detail)
    if isinstance(check, CommandCheck) and not (check.min_tests or check.exit or _DIVERTS_OUTPUT.search(check.run)):
        ran = _tests_run(proof)
        check = replace(check, min_tests=ran if lock.contract.scope.protect_tests else min(ran, 1))
    return run_check(check, context)


def _unless_newly_skipped(result: CheckResult, proof: CheckResult) -> CheckResult:
    """For unchanged tests: if fewer run and more are skipped, the code under test is skipping them."""
    now, before = result.tests.get("skipped", 0), proof.tests.get("skipped", 0)
    if result.outcome == "pass" and now > before and _tests_run(result) < _tests_run(proof):
        return replace(result, outcome="fail", detail=f"it skips {now} of its tests, and skipped {before} at the lock")
    return result


def _unless_propped_up(check: Check, result: CheckResult, context: CheckContext) -> CheckResult:
    """Runs a suite again without the new test files, which could have patched the code for the old ones."""
    if result.outcome != "pass" or not result.tests:
        return result
    again = run_check(check, context)
    if again.outcome == "fail" and again.tests.get("failed"):
        return replace(again, detail=one_line(f"without the new test files, {again.detail}", _DETAIL_LIMIT))
    return result


def _tests_run(result: CheckResult) -> int:
    """Failures count as one test, since subtests and errors in fixtures can outnumber the tests."""
    return result.tests.get("passed", 0) + bool(result.tests.get("failed"))
