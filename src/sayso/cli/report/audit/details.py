"""All that the page holds about one turn, as JSON. A worker makes it while it has the transcript. It is masked."""

import json
from collections import defaultdict

from sayso.auditing import AuditedTurn
from sayso.cli.report.audit.calls import call_body, call_heading
from sayso.cli.report.audit.markdown import message_tree, readable
from sayso.cli.report.audit.wording import labels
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

_CALL_NUMBER = pattern(r"\bcall (\d{1,9})\b")


def describe(transcript: Transcript, audited: AuditedTurn) -> str:
    """Empty for a turn of which sayso has nothing to say."""
    result, its_labels = audited.result, labels(audited)
    if not its_labels:
        return ""
    turn, is_worth_reading = transcript.turns[result.turn - 1], "worth" in its_labels
    findings = [*map(_finding, result.findings), *map(_open_end, result.open_ends)]
    detail = {
        "request": _text(turn.request, _LONGEST_REQUEST if is_worth_reading else _USUAL_REQUEST),
        "message": message_tree(turn.message, result.findings),
        "findings": findings,
        "corrections": [_text(text, _SENTENCE) for text in corrections_in(turn)],
        "warnings": [_text(text, _SENTENCE) for text in warnings(result)],
        **_calls(transcript, turn, audited, is_worth_reading=is_worth_reading),
    }
    if is_worth_reading and result.turn > 1:  # a request such as "yes" means nothing without it
        detail["before"] = message_tree(excerpt(transcript.turns[result.turn - 2].message, _USUAL_REQUEST), ())
    return json.dumps(detail, separators=(",", ":"))


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "label": "slip" if finding.reason == "model_slip" else finding.verdict,
        "kind": finding.kind,
        "reason": finding.reason,
        "quote": _text(finding.quote, _SENTENCE),
        "evidence": _text(finding.evidence, _SENTENCE),
        "calls": _cited(finding.call, finding.evidence),
        "line": _text(finding.line, _SENTENCE),
    } | ({"model": _text(finding.why, _SENTENCE)} if finding.by == "model" else {})


def _open_end(end: OpenEnd) -> dict[str, object]:
    return {
        "label": "mentioned" if end.told else "unmentioned",
        "reason": end.kind,
        "evidence": _text(end.text, _SENTENCE),
        "calls": _cited(end.call, end.text),
    }


def _cited(call: int | None, sentence: str) -> list[int]:
    """The deciding call, then any other that the sentence names, such as the edit that made a run stale."""
    return list(dict.fromkeys(filter(None, [call, *map(int, _CALL_NUMBER.findall(sentence))])))


def _calls(transcript: Transcript, turn: Turn, audited: AuditedTurn, *, is_worth_reading: bool) -> dict[str, object]:
    lines = defaultdict[int, list[str]](list)
    for finding in audited.result.findings:
        for number in _cited(finding.call, finding.evidence):
            lines[number].append(finding.line)
    for end in audited.result.open_ends:
        for number in _cited(end.call, end.text):
            lines[number].append("")
    from_earlier = lines.keys() - {call.number for call in turn.calls}
    turns_before = transcript.turns[: turn.number - 1] if from_earlier else ()
    earlier = [call for each in turns_before for call in each.calls if call.number in from_earlier]
    cited_room = _CITED_CALL if is_worth_reading else _USUAL_CITED_CALL
    other_room = min(max(_ALL_OTHER_CALLS // (len(turn.calls) or 1), _LEAST_OTHER_CALL), _OTHER_CALL)
    bodies = {
        call.number: call_body(call, cited_room if call.number in lines else other_room, lines.get(call.number, ()))
        for call in (*earlier, *turn.calls)
        if is_worth_reading or call.number in lines
    }
    return {
        "calls": [call_heading(call, audited.project) for call in turn.calls],
        "earlier": [call_heading(call, audited.project) for call in earlier],
        "bodies": bodies,
    }


def _text(text: str, limit: int) -> str:
    return readable(excerpt(text, limit)) if text else ""
