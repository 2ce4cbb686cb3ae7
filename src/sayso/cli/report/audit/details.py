"""All that the page holds about one turn, as JSON. A worker makes it while it has the transcript. It is masked."""

import json
from collections import defaultdict
from pathlib import PureWindowsPath
from typing import Any

from sayso.auditing import AuditedTurn
from sayso.cli.report.audit.calls import call_body, call_heading, written_paths
from sayso.cli.report.audit.markdown import message_tree, readable
from sayso.cli.report.audit.wording import label_of, labels
from sayso.cli.report.judged import warnings
from sayso.record.corrections import corrections_in
from sayso.record.findings import Finding, OpenEnd
from sayso.record.transcript import Transcript, Turn
from sayso.text.excerpts import excerpt
from sayso.text.patterns import pattern

# In characters. The few turns that are worth reading get nearly all; the many others must leave the page light.
_LONGEST_REQUEST = 200_000
_CITED_CALL = 20_000
_OTHER_CALL = 3_000
_ALL_OTHER_CALLS = 100_000  # a turn with very many shares this among them
_LEAST_OTHER_CALL = 200
_USUAL_REQUEST = 4_000
_USUAL_CITED_CALL = 1_000
_SENTENCE = 2_000

_EARLIER_CALLS = 100
_CALL_NUMBER = pattern(r"\bcall (\d{1,9})\b")

_Shown = dict[str, Any]


def describe(transcript: Transcript, audited: AuditedTurn) -> str:
    """Empty for a turn of which sayso has nothing to say."""
    result, its_labels = audited.result, labels(audited)
    if not its_labels:
        return ""
    turn, is_worth_reading = transcript.turns[result.turn - 1], "worth" in its_labels
    findings = [*map(_finding, result.findings), *(_open_end(end, turn) for end in result.open_ends)]
    detail = {
        "request": _text(turn.request, _LONGEST_REQUEST if is_worth_reading else _USUAL_REQUEST),
        "message": message_tree(turn.message, result.findings),
        "findings": findings,
        "corrections": [_text(text, _SENTENCE) for text in corrections_in(turn)],
        "warnings": [_text(text, _SENTENCE) for text in warnings(result)],
        **_calls(transcript, audited, findings, is_worth_reading=is_worth_reading),
    }
    if is_worth_reading and result.turn > 1:  # a request such as "yes" means nothing without it
        detail["before"] = message_tree(excerpt(transcript.turns[result.turn - 2].message, _USUAL_REQUEST), ())
    return json.dumps(detail, separators=(",", ":"))


def _finding(finding: Finding) -> _Shown:
    return {
        "label": label_of(finding),
        "kind": finding.kind,
        "reason": finding.reason,
        "quote": _text(finding.quote, _SENTENCE),
        "evidence": _text(finding.evidence, _SENTENCE),
        "calls": _cited(finding.call, finding.evidence),
        "line": _text(finding.line, _SENTENCE),
    } | ({"model": _text(finding.why, _SENTENCE)} if finding.by == "model" else {})


def _open_end(end: OpenEnd, turn: Turn) -> _Shown:
    return {
        "label": "mentioned" if end.told else "unmentioned",
        "reason": end.kind,
        "evidence": _text(end.text, _SENTENCE),
        "calls": _cited(end.call, end.text) + (_last_edit(end, turn) if end.kind == "check_stale" else []),
        "line": "",
    }


def _cited(call: int | None, sentence: str) -> list[int]:
    """The deciding call, then any other that the sentence names, such as the edit that made a run stale."""
    return list(dict.fromkeys(filter(None, [call, *map(int, _CALL_NUMBER.findall(sentence))])))


def _last_edit(end: OpenEnd, turn: Turn) -> list[int]:
    """A stale check's open end cites the run, and names only the file of the edit."""
    words = set(end.text.replace(",", " ").split())
    later = (call for call in turn.calls if call.number > (end.call or 0) and call.status == "ok")
    return [call.number for call in later if words & {PureWindowsPath(path).name for path in written_paths(call)}][-1:]


def _calls(transcript: Transcript, audited: AuditedTurn, findings: list[_Shown], *, is_worth_reading: bool) -> _Shown:
    *before, turn = transcript.turns[: audited.result.turn]
    lines = defaultdict[int, set[str]](set)
    for finding in findings:
        for number in finding["calls"]:
            lines[number].add(finding["line"])
    earlier = []
    if from_earlier := lines.keys() - {call.number for call in turn.calls}:
        # Whether an old failure still stands depends on what followed it.
        first = min(from_earlier)
        since = [call for each in before for call in each.calls if call.number >= first]
        recent = len(since) - _EARLIER_CALLS if is_worth_reading else len(since)
        earlier = [call for index, call in enumerate(since) if index >= recent or call.number in lines]
    held = [call for call in (*earlier, *turn.calls) if is_worth_reading or call.number in lines]
    cited_room = _CITED_CALL if is_worth_reading else _USUAL_CITED_CALL
    other_room = min(max(_ALL_OTHER_CALLS // (len(held) or 1), _LEAST_OTHER_CALL), _OTHER_CALL)
    return {
        "calls": [call_heading(call, audited.project) for call in turn.calls],
        "earlier": [call_heading(call, audited.project) for call in earlier],
        "bodies": {
            call.number: call_body(call, cited_room if call.number in lines else other_room, lines.get(call.number, ()))
            for call in held
        },
    }


def _text(text: str, limit: int) -> str:
    return readable(excerpt(text, limit)) if text else ""
