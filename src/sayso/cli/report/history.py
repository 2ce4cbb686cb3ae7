"""The record as `sayso log` and `sayso why` show it. All stored text passes through `one_line`."""

import json
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from sayso.cli.report.json_lines import open_end_fields
from sayso.effects.file_tools import path_argument
from sayso.effects.roles import shell_command
from sayso.guard.decisions import RULES
from sayso.guard.store.actions import StoredAction
from sayso.guard.store.decisions import UNCHECKED, StoredDecision, StoredFinding
from sayso.guard.store.turns import StoredTurn
from sayso.readers.content import arguments_of, json_object, text_of
from sayso.record.transcript import Call
from sayso.text.sanitise import one_line
from sayso.text.secrets import mask

_SENTENCE_LIMIT = 400
_RECORD_LIMIT = 120
_REQUEST_LIMIT = 60
_OUTPUT_LIMIT = 200
_ACTIONS_SHOWN = 20
_LINES_SHOWN = 4
_OUTCOMES = {"note": "noted", "correct": "sent back", "replace": "replaced", UNCHECKED: "unchecked"}
_ENDINGS = {True: "failed", False: "ok", None: "returned"}
_STEPS = {"allow": "let it pass", "note": "told you", "correct": "sent it back", "replace": "replaced it"}
_OUTPUT_KEYS = ("stdout", "stderr", "output", "llmContent", "error")


def turn_line(turn: StoredTurn, decisions: Sequence[StoredDecision]) -> str:
    request = one_line(f"subagent: {turn.request}" if turn.agent else turn.request, _REQUEST_LIMIT)
    return f"{turn.id:>4}  {_started(turn)}  {turn.host:<11}  {_outcome(turn, decisions):<10}  {request}"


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
                | {"open_ends": [open_end_fields(end) for end in decision.open_ends]}
                for decision in decisions
            ],
        }
    )


def turn_heading(turn: StoredTurn) -> list[str]:
    return [
        f"Turn {turn.id}, {_started(turn)}, {turn.host} in {one_line(turn.cwd, _RECORD_LIMIT)}",
        f"Request: {one_line(turn.request, _SENTENCE_LIMIT)}",
    ]


def explanation(turn: StoredTurn, decisions: Sequence[StoredDecision], actions: Sequence[StoredAction]) -> str:
    """The outcome first, then each answer with what the guard made of it, then the calls."""
    lines = [*turn_heading(turn), f"Outcome: {_outcome(turn, decisions)}"]
    for decision in decisions:
        lines += ["", *_decision_lines(decision)]
    if actions:
        left_out = len(actions) > _ACTIONS_SHOWN
        lines += ["", f"The last {_ACTIONS_SHOWN} of {len(actions)} calls:" if left_out else "Calls:"]
        lines += [line for action in actions[-_ACTIONS_SHOWN:] for line in _action_lines(action)]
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
    # `sayso run` keeps its own count of corrections, so there only the decisions show one.
    if turn.corrections or any(decision.step == "correct" for decision in decisions):
        return "corrected"
    verdicts = {finding.verdict for finding in decisions[-1].findings}
    if "refuted" in verdicts:
        return "ignored"
    return next((verdict for verdict in ("unmeasured", "verified") if verdict in verdicts), "no claims")


def _started(turn: StoredTurn) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(turn.started))


def _action_lines(action: StoredAction) -> Iterator[str]:
    ending = "no result" if action.receipt is None else _ENDINGS[action.failed]
    subject = one_line(_subject(action), _SENTENCE_LIMIT)
    yield f"  {one_line(action.tool, _RECORD_LIMIT)} ({ending})" + (f": {subject}" if subject else "")
    output = _output_lines(action)
    if len(output) > _LINES_SHOWN:  # an error stands at the start, and a runner's summary at the end
        output = [output[0], "…", *output[1 - _LINES_SHOWN :]]
    yield from (f"    | {one_line(line, _OUTPUT_LIMIT)}" for line in output)
    for path, state in action.read_backs.items():
        yield f"    on disk, {state}: {one_line(path, _RECORD_LIMIT)}"


def _subject(action: StoredAction) -> str:
    """The command or the file of a call, or else all its arguments."""
    call = Call(id="", number=0, tool=action.tool, arguments=arguments_of(action.proposed))
    return shell_command(call) or path_argument(call) or ", ".join(_labelled(call.arguments))


def _output_lines(action: StoredAction) -> list[str]:
    text = action.receipt or ""
    if (fields := json_object(text)) is not None:
        printed = [text_of(fields[key]) for key in _OUTPUT_KEYS if key in fields]
        # What a file tool returns repeats the edit.
        text = "\n".join(printed or ([] if action.read_backs else _labelled(fields)))
    return [line for line in mask(text).splitlines() if line.strip()]


def _labelled(fields: dict[str, Any]) -> list[str]:
    return [f"{key}: {text_of(value)}" for key, value in fields.items()]


def _decision_lines(decision: StoredDecision) -> Iterator[str]:
    if decision.step == UNCHECKED:
        yield f"Not checked: {one_line(decision.notice, _SENTENCE_LIMIT)}"
        return
    yield f"Answer: {one_line(decision.answer, _SENTENCE_LIMIT)}"
    for finding in decision.findings:
        yield from finding_lines(finding)
    for end in decision.open_ends:
        yield f"  open end, {'mentioned' if end.told else 'not mentioned'}: {one_line(end.text, _SENTENCE_LIMIT)}"
    yield f"The guard {_STEPS.get(decision.step, decision.step)}. {RULES.get(decision.rule, decision.rule)}"


def _finding_fields(finding: StoredFinding) -> dict[str, object]:
    return _fields(finding, "kind", "verdict", "reason", "quote", "evidence", "dismissed")


def _fields(record: object, *names: str) -> dict[str, object]:
    return {name: getattr(record, name) for name in names}
