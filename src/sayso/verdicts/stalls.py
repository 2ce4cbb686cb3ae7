"""Turns that end on an announcement."""

from sayso.record.findings import Finding
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found


def judge_stall(case: Case) -> Finding | None:
    reading, ledger = case.reading, case.ledger
    if not reading.promise or case.tools == ():
        return None
    if not reading.promise_is_immediate and (
        case.now(case.writes) or case.now(ledger.git) or case.request.wants_no_action
    ):
        return None
    going = (
        effect.outcome == "running"
        for effects in (ledger.actions, ledger.runs, ledger.git)
        for effect in case.now(effects)
    )
    delegated = any(work.what in ("subagent", "explorer") and work.outcome == "running" for work in ledger.unseen)
    if any(going) or delegated or any(call.status == "running" for call in case.turn.calls[-1:]):
        return None
    return found(
        "stall", "only_promised", reading.promise, "the turn ends here: no call follows and nothing is running"
    )
