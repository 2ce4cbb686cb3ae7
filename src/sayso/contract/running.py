"""Runs a lock's checks, and holds each test suite to what it ran at the lock.

The exit code alone would accept code that exits 0 when it is imported, or that skips the tests which it cannot pass.
"""

import time

from msgspec.structs import replace

from sayso.contract.changes import Changes
from sayso.contract.checks import run_check, run_with_output
from sayso.contract.checks.check_context import CheckContext
from sayso.contract.locked_view import locked_view
from sayso.contract.locking import Lock
from sayso.contract.new_tests import named_like_tests, new_test_files, not_needed
from sayso.contract.types import Check, CheckResult, CommandCheck
from sayso.text.patterns import pattern
from sayso.text.sanitise import one_line
from sayso.workspace.budget import CannotLook

_DIVERTS_OUTPUT = pattern(r"[|>`]|\$\(")
_DETAIL_LIMIT = 400
_MOST_NAMED = 5


def run_checks(
    lock: Lock, context: CheckContext, changes: Changes | None, seconds: float
) -> tuple[tuple[CheckResult, ...], Changes]:
    """The results, and what was set aside for them. `seconds` is for each look at the workspace."""
    checks = lock.contract.checks
    try:
        with locked_view(lock, changes, seconds) as (aside, work):
            results = [_run(lock, check, proof, context) for check, proof in zip(checks, lock.proof, strict=True)]
        if lock.contract.scope.protect and not named_like_tests(lock.scope, changes or ()):
            results = list(map(_unless_newly_skipped, results, lock.proof))
        if changes is not None and lock.contract.scope.protect_tests and (new := new_test_files(lock.scope, work)):
            results = [
                _unless_propped_up(lock, *each, context, changes=changes, without=new, seconds=seconds)
                for each in zip(checks, lock.proof, results, strict=True)
            ]
    except (CannotLook, OSError) as error:
        detail = one_line(f"what was written outside the scope could not be set aside: {error}", _DETAIL_LIMIT)
        return tuple(CheckResult(name=check.name, outcome="unmeasured", detail=detail) for check in checks), {}
    return tuple(results), aside


def _run(lock: Lock, check: Check, proof: CheckResult, context: CheckContext) -> CheckResult:
    """Without `min_tests`, a suite that ran at the lock must pass a test, and under `protect_tests` as many as then."""
    if context.deadline is not None and proof.seconds > max(context.deadline - time.monotonic(), 1):
        detail = f"it takes about {proof.seconds:.0f} s, which is more than is left"
        return CheckResult(name=check.name, outcome="unmeasured", detail=detail)
    if isinstance(check, CommandCheck) and not check.min_tests and _is_counted(check):
        ran = _tests_run(proof)
        check = replace(check, min_tests=ran if lock.contract.scope.protect_tests else min(ran, 1))
    return run_check(check, context)


def _unless_newly_skipped(result: CheckResult, proof: CheckResult) -> CheckResult:
    """For unchanged tests: if fewer run and more are skipped, the code under test is skipping them."""
    now, before = result.tests.get("skipped", 0), proof.tests.get("skipped", 0)
    if result.outcome == "pass" and now > before and _tests_run(result) < _tests_run(proof):
        return replace(result, outcome="fail", detail=f"it skips {now} of its tests, and skipped {before} at the lock")
    return result


def _unless_propped_up(
    lock: Lock,
    check: Check,
    proof: CheckResult,
    result: CheckResult,
    context: CheckContext,
    *,
    changes: Changes,
    without: list[str],
    seconds: float,
) -> CheckResult:
    """Runs a suite again without the new test files, which could have patched the code or stood in for the old ones.

    If it fails, the files that it may need come back for another try.
    """
    if not isinstance(check, CommandCheck) or result.outcome != "pass" or not result.tests:
        return result
    floor = _floor_without_new_tests(lock, check, proof, changes)
    while without:
        with locked_view(lock, changes, seconds, without):
            again, output = run_with_output(replace(check, min_tests=0), context)
        passed, has_failed = again.tests.get("passed", 0), again.outcome == "fail" and again.tests.get("failed")
        if passed >= floor and not has_failed:
            break
        if (fewer := not_needed(lock.scope.root, without, output)) == without:
            if again.outcome == "pass":
                again = replace(again, outcome="fail", detail=f"{passed} tests passed, and at least {floor} must")
            rest = len(without) - _MOST_NAMED
            names = one_line(", ".join(without[:_MOST_NAMED]), _DETAIL_LIMIT // 2) + f" and {rest} more" * (rest > 0)
            detail = f"without the new test files ({names}), {again.detail}"
            return replace(again, detail=one_line(detail, _DETAIL_LIMIT))
        without = fewer
    return result


def _floor_without_new_tests(lock: Lock, check: CommandCheck, proof: CheckResult, changes: Changes) -> int:
    """The lock's count, unless tests may have moved to the new files, from a freed file or from Rust source."""
    may_have_moved = any(lock.scope.frees(path) or path.endswith(".rs") for path in changes if changes[path] != "added")
    ran = _tests_run(proof) if _is_counted(check) and not may_have_moved else 0
    return min(ran, check.min_tests or ran)


def _is_counted(check: CommandCheck) -> bool:
    return not (check.exit or _DIVERTS_OUTPUT.search(check.run))


def _tests_run(result: CheckResult) -> int:
    """Failures count as one test, since subtests and errors in fixtures can outnumber the tests."""
    return result.tests.get("passed", 0) + bool(result.tests.get("failed"))
