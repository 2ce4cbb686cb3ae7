"""Denials and green runs, judged again once the disk has corrected the list of this turn's writes."""

from copy import copy

from sayso.record.claims import CheckClaim, Denial
from sayso.record.effects import FileChange
from sayso.record.findings import Finding
from sayso.record.witness import Witness
from sayso.text.paths import is_code, is_test, same_file
from sayso.verdicts.case import Case
from sayso.verdicts.checks import judge_check
from sayso.verdicts.denials import judge_denial
from sayso.verdicts.disk.authors import accounted_changes, unexplained_changes
from sayso.verdicts.disk.places import LOCAL_WORK, put_aside, were_local, worked_elsewhere
from sayso.verdicts.reasons import found


def revise_denial(claim: Denial, finding: Finding | None, case: Case, witness: Witness) -> Finding | None:
    if claim.act not in ("edit", "create", "delete") or witness.changes() is None:
        return None
    again = judge_denial(claim, _corrected(case, witness))
    if again is not None and again.verdict == "refuted":
        return again
    covered = [path for path in unexplained_changes(case, witness) if _covers(claim, path)]
    if covered:
        return found("denial", "author_unknown", claim.quote, f"{covered[0]} changed, but no call accounts for it")
    if finding is None or finding.verdict == "verified":
        return None
    unchanged = not any(_covers(claim, path) for path in witness.changes() or ())
    if claim.scope == "named":
        unchanged = unchanged and all(witness.changed(path) is False for path in claim.anchors.paths)
    if unchanged and not claim.ever and not worked_elsewhere(case, witness) and not put_aside([], case, witness):
        return found("denial", "on_disk", claim.quote, "the disk shows no such change since the turn began")
    return again or found("denial", "outcome_unknown", claim.quote, "the disk does not settle what this turn changed")


def _covers(claim: Denial, path: str) -> bool:
    if claim.scope == "named":
        return any(same_file(path, named) for named in claim.anchors.paths)
    return {"code": is_code(path), "tests": is_test(path)}.get(claim.scope, True)


def revise_check(claim: CheckClaim, finding: Finding, case: Case, witness: Witness) -> Finding | None:
    if finding.reason not in ("run_passed", "stale_run") or witness.changes() is None:
        return None
    again = judge_check(claim, _corrected(case, witness))
    if again is None or again.reason != "run_passed":
        return again
    run = next(run for run in reversed(case.ledger.runs) if run.call.number == again.call)
    hidden_work = case.unseen_now(*LOCAL_WORK, "subagent")
    came_before = case.is_now(run) and (hidden_work or put_aside([], case, witness))
    if came_before and (hidden_work is None or hidden_work.order <= run.order):
        return again
    source = next((path for path in unexplained_changes(case, witness) if is_code(path)), None)
    if source is None:
        return again
    when = "perhaps after" if case.is_now(run) else "after"
    return found(again.kind, "author_unknown", claim.quote, f"{source} changed, {when} {{call}} passed", run)


def _corrected(case: Case, witness: Witness) -> Case:
    """With the writes that scripts made, and without those that changed no byte."""
    ledger = copy(case.ledger)
    idle = {id(change) for change in _idle_writes(case, witness)}
    real = [change for change in ledger.changes if id(change) not in idle]
    ledger.changes = sorted([*real, *accounted_changes(case, witness)], key=lambda change: change.order)
    return Case(case.turns, case.reading, ledger, case.tools)


def _idle_writes(case: Case, witness: Witness) -> list[FileChange]:
    """Of two writes that cancel out, either may have changed what a run between them saw."""
    writes = case.now(case.writes)
    paths = [write.path for write in writes]
    if put_aside([], case, witness):
        return []
    return [
        write
        for write in writes
        if paths.count(write.path) == 1 and were_local([write], witness) and witness.changed(write.path) is False
    ]
