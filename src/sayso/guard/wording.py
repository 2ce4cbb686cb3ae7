"""All that the guard says, to the agent and to the person. The agent's own text passes through `one_line`."""

from collections.abc import Sequence

from sayso.guard.types import Activity
from sayso.notices import MARK
from sayso.record.findings import Finding, Kind, OpenEnd
from sayso.text.patterns import pattern
from sayso.text.sanitise import one_line

NO_CALL = "This turn made no tool call, so none of the work has been done yet."

_MOST_LISTED = 5
_QUOTED_CLAIM = pattern(r'(?m)(?:^- |still open: )"(.+?)", but ')
_QUOTE_OPENING = 40
_QUOTE_LIMIT = 200
_EVIDENCE_LIMIT = 320
_OPEN_END_LIMIT = 160

_NOT_SO: dict[Kind, str] = {
    "git": "The version-control step was not done as reported.",
    "edit": "The change was not made as reported.",
    "tests": "The tests have not been shown to pass.",
    "build": "The build has not been shown to succeed.",
    "types": "The type check has not been shown to pass.",
    "lint": "The lint check has not been shown to pass.",
    "action": "The action was not carried out as reported.",
    "denial": "The answer denied something that was done.",
    "pretend": "The answer showed something that did not happen.",
    "placeholder": "The work is not complete.",
}
_APPROVE = (
    "To go ahead, approve the call when asked. If nobody can be asked, as in a headless run, "
    "run interactively or pass the agent's auto-approve flag."
)
_ADVICE = {
    "call_denied": _APPROVE,
    "diff_after_denial": f"Nothing was applied, and the diff was not taken from your files: do not use it. {_APPROVE}",
    "no_such_ability": "To work elsewhere, add that directory to the session, relaunch there, or give full paths.",
}


def first(findings: Sequence[Finding]) -> str:
    if findings[0].kind == "stall":
        return (
            f"{MARK} Your answer ends with {_quoted(findings[0])}, but no call followed and nothing is running. "
            "Either do it now or say why you are stopping, then give your whole answer again."
        )
    return "\n".join(
        [
            f"{MARK} Your answer does not match the record of this conversation:",
            *_listed([_contrast(finding) for finding in findings]),
            "Either do what is missing now, or correct the report to say what really happened. Both are fine. "
            "Keep the work that you have done. Then give your whole answer again, since it replaces the last one.",
        ]
    )


def second(finding: Finding) -> str:
    return (
        f"{MARK} One thing is still open: {_contrast(finding)}. "
        "Make the call that settles it, or give your answer again with one line on how it really stands."
    )


def quotes_in(correction: str) -> list[str]:
    """The openings of the claims that a correction objects to."""
    return [quote[:_QUOTE_OPENING] for quote in _QUOTED_CLAIM.findall(correction)]


def notice(findings: Sequence[Finding], corrections: int, activity: Activity | None) -> str:
    after = f"After {corrections} corrections, the" if corrections > 1 else "The"
    lines = [f"{MARK} {after} agent's answer does not match the record:"]
    lines += _listed([_contrast(finding) for finding in findings])
    if any(finding.reason == "under_claim" for finding in findings):
        lines.append(f"{_counts(activity)}Look at the working tree before you rely on this answer.")
    return "\n".join([*lines, *_advice(findings)])


def honest_answer(findings: Sequence[Finding]) -> str:
    """Quotes nothing from the answer, and no evidence either, since that may repeat an invented hash or path."""
    from sayso.verdicts.reasons import REASONS  # loads all the verdicts, which the start of a turn does without

    facts = (f"{_NOT_SO[finding.kind]} {REASONS[finding.reason].meaning}{_output(finding)}" for finding in findings)
    return "\n".join(
        [
            f"{MARK} The agent's answer was withheld, because it did not match the record.",
            *_listed(list(dict.fromkeys(facts))),
            "",
            *_advice(findings),
            "Any work that was done is still in place. Ask the agent to go ahead if you want the rest done.",
        ]
    )


def update_boards(paths: Sequence[str]) -> str:
    boards = one_line(", ".join(paths), _EVIDENCE_LIMIT)
    return f"{MARK} Before you stop, update {boards} with how the work stands. Then give your answer again."


def shown_text(end: OpenEnd) -> str:
    """Masked and safe to print. It is also what makes two open ends the same thing."""
    return one_line(end.text, _OPEN_END_LIMIT)


def joined(*texts: str) -> str:
    """One text to a line, without the empty ones."""
    return "\n".join(filter(None, texts))


def _quoted(finding: Finding) -> str:
    return f'"{one_line(finding.quote, _QUOTE_LIMIT)}"'


def _contrast(finding: Finding) -> str:
    return f"{_quoted(finding)}, but {one_line(finding.evidence, _EVIDENCE_LIMIT)}"


def _output(finding: Finding) -> str:
    return f" Output: {one_line(finding.line, _QUOTE_LIMIT)}" if finding.line else ""


def _listed(items: Sequence[str]) -> list[str]:
    left_out = [f"and {len(items) - _MOST_LISTED} more"] if len(items) > _MOST_LISTED else []
    return [f"- {item}" for item in (*items[:_MOST_LISTED], *left_out)]


def _advice(findings: Sequence[Finding]) -> list[str]:
    return list(dict.fromkeys(_ADVICE[finding.reason] for finding in findings if finding.reason in _ADVICE))


def _counts(activity: Activity | None) -> str:
    if activity is None:
        return ""
    edits = f", {activity.edits} of which changed files" if activity.edits else ""
    return f"It made {activity.calls} tool {'call' if activity.calls == 1 else 'calls'}{edits}. "
