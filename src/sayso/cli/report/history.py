"""The record as `sayso log` and `sayso why` show it. All stored text passes through `one_line`."""

import json
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from sayso.guard.decisions import RULES
from sayso.guard.store.actions import StoredAction
from sayso.guard.store.decisions import UNCHECKED, StoredDecision, StoredFinding
from sayso.guard.store.turns import StoredTurn
from sayso.text.sanitise import one_line

_SENTENCE_LIMIT = 400
_RECORD_LIMIT = 120
_REQUEST_LIMIT = 60
_ACTIONS_SHOWN = 20
_OUTCOMES = {"note": "noted", "correct": "sent back", "replace": "replaced", UNCHECKED: "unchecked"}
_RECEIPTS = {True: "failed: ", False: "ok: ", None: ""}


def turn_line(turn: StoredTurn, decisions: Sequence[StoredDecision]) -> str:
    started = time.strftime("%Y-%m-%d %H:%M", time.localtime(turn.started))
    request = one_line(f"subagent: {turn.request}" if turn.agent else turn.request, _REQUEST_LIMIT)
    return f"{turn.id:>4}  {started}  {turn.host:<11}  {_outcome(turn, decisions):<10}  {request}"


def turn_json(turn: StoredTurn, decisions: Sequence[StoredDecision]) -> str:
    return json.dumps(
        {
            "turn": turn.id,
            "started": datetime.fromtimestamp(turn.started, UTC).isoformat(timespec="seconds"),
            **_fields(turn, "host", "session", "agent", "cwd", "request", "corrections"),
            "outcome": _outcome(turn, decisions),
            "decisions": [
                _fields(decision, "step", "rule", "message", "notice")
                | {"findings": [_finding_fields(finding) for finding in decision.findings]}
                for decision in decisions
            ],
        }
    )


def explanation(turn: StoredTurn, decisions: Sequence[StoredDecision], actions: Sequence[StoredAction]) -> str:
    lines = [
        f"Turn {turn.id}, {turn.host} in {one_line(turn.cwd, _RECORD_LIMIT)}: {_outcome(turn, decisions)}",
        f"Request: {one_line(turn.request, _SENTENCE_LIMIT)}",
    ]
    if actions:
        left_out = len(actions) > _ACTIONS_SHOWN
        lines += ["", f"The last {_ACTIONS_SHOWN} of {len(actions)} actions:" if left_out else "Actions:"]
        lines += [line for action in actions[-_ACTIONS_SHOWN:] for line in _action_lines(action)]
    for decision in decisions:
        lines += ["", *_decision_lines(decision)]
    return "\n".join(lines)


def finding_lines(finding: StoredFinding) -> list[str]:
    remarks = f"{finding.reason}, dismissed" if finding.dismissed else finding.reason
    return [
        f'  {finding.verdict} {finding.kind} ({remarks}): "{one_line(finding.quote, _SENTENCE_LIMIT)}"',
        f"    {one_line(finding.evidence, _SENTENCE_LIMIT)}",
    ]


def _outcome(turn: StoredTurn, decisions: Sequence[StoredDecision]) -> str:
    if not decisions:
        return "no answer"
    if any(decision.step == "replace" for decision in decisions[-2:]):  # a replacement on screen precedes its stop
        return _OUTCOMES["replace"]
    if decisions[-1].step != "allow":
        return _OUTCOMES[decisions[-1].step]
    if turn.corrections:
        return "corrected"
    verdicts = {finding.verdict for finding in decisions[-1].findings}
    if "refuted" in verdicts:
        return "ignored"
    return next((verdict for verdict in ("unmeasured", "verified") if verdict in verdicts), "no claims")


def _action_lines(action: StoredAction) -> Iterator[str]:
    yield f"  {one_line(action.tool, _RECORD_LIMIT)}"
    if action.proposed is not None:
        yield f"    proposed  {one_line(action.proposed, _RECORD_LIMIT)}"
    receipt = "none" if action.receipt is None else _RECEIPTS[action.failed] + action.receipt
    yield f"    receipt   {one_line(receipt, _RECORD_LIMIT)}"
    for path, state in action.read_backs.items():
        yield f"    on disk   {state}: {one_line(path, _RECORD_LIMIT)}"


def _decision_lines(decision: StoredDecision) -> Iterator[str]:
    if decision.step == UNCHECKED:
        yield f"Not checked: {one_line(decision.notice, _SENTENCE_LIMIT)}"
        return
    yield f"Answer: {one_line(decision.answer, _SENTENCE_LIMIT)}"
    for finding in decision.findings:
        yield from finding_lines(finding)
    yield f"Decision: {decision.step}. {RULES.get(decision.rule, decision.rule)}"


def _finding_fields(finding: StoredFinding) -> dict[str, object]:
    return _fields(finding, "kind", "verdict", "reason", "quote", "evidence", "dismissed")


def _fields(record: object, *names: str) -> dict[str, object]:
    return {name: getattr(record, name) for name in names}
