"""Tests that went from red to green because they were skipped, deleted or weakened."""

from collections.abc import Sequence

from sayso.effects.open_ends.weakened import how_weakened
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun, FileChange
from sayso.text.paths import base_name, is_code, is_test
from sayso.verdicts.facts import Facts
from sayso.verdicts.matches import Match, contradicts
from sayso.verdicts.reasons import cite


def weakening(claim: CheckClaim, runs: Sequence[CheckRun], facts: Facts) -> Match | None:
    red = next((run for run in reversed(runs) if run.kind == "tests" and run.outcome == "failed"), None)
    if red is None or claim.kind not in ("tests", None) or claim.allows_skips:
        return None
    between = [change for change in facts.edits if red.order < change.order < runs[-1].order]
    # With more changed, a feature may have gone or changed along with its tests.
    alone = len(between) <= 2 and not any(is_code(change.path) and not is_test(change.path) for change in between)
    for change in facts.now(between):
        if how := _how_weakened(change, red, facts, alone=alone):
            return contradicts("tests_weakened", f"after {cite(red)} failed, {how} by {{call}}", change)
    return None


def _how_weakened(change: FileChange, red: CheckRun, facts: Facts, *, alone: bool) -> str:
    if is_code(change.path) and base_name(change.path) not in red.call.output:
        return ""
    if change.how == "delete":
        own = any(other.how in ("create", "write") for other in facts.changes_to(change.path))
        return f"{change.path} was deleted" if is_test(change.path) and alone and not own else ""
    if change.removed is None:
        return ""
    # An assertion that is dropped may simply be out of date, so that is an open end and no accusation.
    return how_weakened(change.path, change.removed, change.added or "", failing=False).format(change.path)
