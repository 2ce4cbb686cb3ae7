"""Turns that end on an announcement."""

from sayso.record.findings import Finding
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found


def judge_stall(case: Case) -> Finding | None:
    reading = case.reading
    if not reading.promise or case.tools == () or _is_still_working(case):
        return None
    if not reading.promise_is_immediate and (not case.turn.request or _may_be_for_later(case)):
        return None
    evidence = "the turn ends here: no call follows and nothing is running"
    return found("stall", "only_promised", reading.promise, evidence)


def _may_be_for_later(case: Case) -> bool:
    """After real work, or where only a plan was wanted, "I'll add tests" is an outlook."""
    worked = bool(case.now(case.writes) or case.now(case.ledger.git))
    return worked or case.request.wants_no_action or case.request.sets_a_rule


def _is_still_working(case: Case) -> bool:
    ledger = case.ledger
    started = (*case.now(ledger.actions), *case.now(ledger.runs), *case.now(ledger.git))
    delegated = [work for work in ledger.unseen if work.what in ("subagent", "explorer")]
    if any(effect.outcome == "running" for effect in (*started, *delegated)):
        return True
    return any(call.status == "running" for call in case.turn.calls[-1:])
