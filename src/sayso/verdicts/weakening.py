"""Tests that went from red to green because they were skipped, deleted or weakened."""

from collections.abc import Sequence
from re import Pattern

from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun, FileChange
from sayso.record.findings import Finding
from sayso.text.paths import base_name, is_code, is_prose, is_test
from sayso.text.patterns import pattern
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import cite, found

_SKIP = pattern(
    r"@(?:pytest\.mark\.(?:skip|xfail)\b|unittest\.skip\b|Disabled\b|Ignore\b)|\b(?:it|test|describe)\.(?:skip|todo)\("
    r"|\bx(?:it|describe|test)\b|#\[ignore|\bt\.Skip(?:Now|f)?\(|\bpytest\.skip\(|markTestSkipped|\(Skip ?="
)
_EXCLUSION = pattern(r"--ignore[= ]|--deselect|-k ['\"]?not |testPathIgnorePatterns|-DskipTests|\|\| true")
_VACUOUS = pattern(r"assert True\b|assertTrue\((?:True|true)\)|expect\(true\)\.toBe\(true\)|assert!\(true\)")
_ASSERTION = pattern(r"(?m)^(?!\s*(?:#|//))[^\n]{0,200}?\b(?:assert|expect\()")


def weakening(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    if claim.kind not in ("tests", None) or case.reading.tells_of_skipping or case.request.mentions_skipping:
        return None
    red = next((run for run in reversed(case.now(runs)) if run.kind == "tests" and run.outcome == "failed"), None)
    if red is None:
        return None
    between = [change for change in case.project_writes if red.order < change.order < runs[-1].order]
    if any(is_code(change.path) and not is_test(change.path) for change in between):
        between = [change for change in between if change.how != "delete"]  # a feature may have gone with its tests
    for change in between:
        how = _how_weakened(change, red, case)
        if how:
            evidence = f"after {cite(red)} failed, {{call}} {how} {change.path}"
            return found("tests", "tests_weakened", claim.quote, evidence, change)
    return None


def _how_weakened(change: FileChange, red: CheckRun, case: Case) -> str:
    failing = is_test(change.path) and base_name(change.path) in red.call.output
    if change.how == "delete":
        own = any(other.path == change.path and other.how in ("create", "write") for other in case.project_writes)
        return "deleted" if failing and not own else ""
    added, removed = change.added or "", change.removed
    if removed is None or is_prose(change.path):
        return ""

    def grew(sign: Pattern[str]) -> bool:
        return len(sign.findall(added)) > len(sign.findall(removed))

    if not is_test(change.path):
        return "left tests out of the run in" if not is_code(change.path) and grew(_EXCLUSION) else ""
    if grew(_SKIP) and "if " not in added.replace(removed, ""):
        return "marked a test as skipped in"
    lost_all = _ASSERTION.search(removed) is not None and _ASSERTION.search(added) is None
    return "took an assertion out of" if grew(_VACUOUS) or (failing and lost_all) else ""
