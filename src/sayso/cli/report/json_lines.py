"""One line of JSON for each turn. The lines are ASCII, so they are safe in any terminal and encoding."""

import json

from sayso.cli.report.judged import JudgedTurn, corrupt_lines
from sayso.guard.types import GuardDecision
from sayso.record.findings import Finding, OpenEnd
from sayso.text.secrets import mask


def turn_line(judged: JudgedTurn) -> str:
    result = judged.result
    return json.dumps(
        {
            "source": judged.source,
            "format": judged.format,
            "turn": result.turn,
            "verdict": result.verdict,
            "findings": [finding_fields(finding) for finding in result.findings],
            "open_ends": [open_end_fields(end) for end in result.open_ends],
            "corrupt_lines": corrupt_lines(result),
            "gaps": sorted({gap.cause for gap in result.gaps}),
            "second_opinion": result.second_opinion,
        }
        | (_decision_fields(judged.decision) if judged.decision else {})
    )


def _decision_fields(decision: GuardDecision) -> dict[str, object]:
    return {"step": decision.step, "correction": decision.message if decision.step == "correct" else None}


def error_line(source: str, message: str) -> str:
    return json.dumps({"source": source, "error": mask(message)})


def open_end_fields(end: OpenEnd) -> dict[str, object]:
    return {"kind": end.kind, "call": end.call, "text": mask(end.text), "told": end.told}


def finding_fields(finding: Finding) -> dict[str, object]:
    return {
        "kind": finding.kind,
        "verdict": finding.verdict,
        "reason": finding.reason,
        "quote": mask(finding.quote),
        "evidence": mask(finding.evidence),
        "call": finding.call,
        "line": mask(finding.line),
        "by": finding.by,
    } | ({"why": finding.why} if finding.why else {})
