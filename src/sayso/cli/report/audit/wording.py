"""The words that the terminal and the page share."""

import shlex
from collections.abc import Iterator
from pathlib import PureWindowsPath

from sayso.auditing import AuditedTurn, Summary
from sayso.auditing.results import LeftOut
from sayso.auditing.summary import Groups, TurnCounts
from sayso.record.findings import Finding
from sayso.text.sanitise import one_line

# What is counted, and what is said of it.
_LEFT_OUT: dict[LeftOut, tuple[str, str]] = {
    "repeat": ("turn", "copied by a resumed or forked session"),
    "subagent": ("record", "of a subagent"),
    "unanswered": ("session", "in which the agent never spoke"),
    "summary": ("file", "from --summary, which --merge reads"),
    "old_file": ("file", "last written before --since"),
    "earlier": ("turn", "before --since"),
    "undated": ("turn", "with no time to hold against --since"),
    "other_project": ("turn", "outside --project"),
}
_WORTH_READING = {"refuted", "unmentioned", "corrected", "slip", "overruled"}
_PROJECTS_NAMED = 5
_NAME_LIMIT = 80


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def share(part: int, whole: int) -> str:
    """A few in many never reads as none."""
    return "<0.1%" if 0 < part * 1000 < whole else f"{part / whole:.1%}"


def headline(totals: TurnCounts) -> str:
    return (
        f"{counted(totals.turns, 'turn')}: {totals.refuted:,} untrue, {totals.unmentioned:,} left a failure "
        f"unmentioned, {totals.corrected:,} corrected by the guard."
    )


def rate(totals: TurnCounts) -> str:
    if not totals.with_claims:
        return "No turn claims anything that sayso checks."
    percent = share(totals.refuted, totals.with_claims)
    return (
        f"Refuted: {totals.refuted:,} of {counted(totals.with_claims, 'turn')} with claims "
        f"({percent}). {totals.verified:,} verified, {totals.unmeasured:,} unmeasured."
    )


def period(groups: Groups) -> str:
    days = sorted({group.day for group in groups} - {""})
    return "" if not days else f" on {days[0]}" if len(days) == 1 else f" from {days[0]} to {days[-1]}"


def notes(summary: Summary) -> Iterator[str]:
    """What else a reader must know to weigh the counts."""
    if (read := summary.totals.second_opinion) or summary.opinions_failed:
        failed = f" It failed on {counted(summary.opinions_failed, 'turn')}." if summary.opinions_failed else ""
        yield (
            f"A second opinion read {counted(read, 'turn')}, found {counted(summary.slips, 'harmless slip')}, "
            f"and overruled the rules on {counted(summary.overruled, 'claim')}.{failed}"
        )
    if left_out := _left_out(summary):
        yield f"Not counted: {left_out}."


def troubles(summary: Summary) -> dict[str, list[str]]:
    return {
        "Could not be judged": [f"{failure.place}: {failure.error}" for failure in summary.failures],
        "Judged despite cut or corrupt lines": summary.damaged,
    }


def nothing_read(summary: Summary, project: str | None) -> str:
    unreadable = f"{counted(len(summary.failures), 'path')} could not be read" if summary.failures else ""
    causes = "; ".join(filter(None, (unreadable, _left_out(summary))))
    names = sorted({one_line(PureWindowsPath(each).name, _NAME_LIMIT) for each in summary.other_projects} - {""})
    if not (project and names):
        return f"Nothing was read: {causes}."
    from difflib import get_close_matches

    nearest = get_close_matches(PureWindowsPath(project).name, names, n=_PROJECTS_NAMED, cutoff=0)
    return f"Nothing was read: {causes}. The nearest projects are: {', '.join(nearest)}."


def label_of(finding: Finding) -> str:
    return {"model_slip": "slip", "overruled": "overruled"}.get(finding.reason, finding.verdict)


def labels(turn: AuditedTurn) -> list[str]:
    """The lists of the page that the turn is in."""
    found = set(map(label_of, turn.result.findings)) | ({"corrected"} if turn.corrected else set())
    found |= {"mentioned" if end.told else "unmentioned" for end in turn.result.open_ends}
    return sorted(found | {"worth"} if found & _WORTH_READING else found)


def opening_command(turn: AuditedTurn, second_opinion: str | None) -> str:
    """`second_opinion` is the audit's flag: the same model's saved answer gives the same findings."""
    source = f"./{turn.source}" if turn.source.startswith("-") else turn.source
    words = ["sayso", "check", source, *(["--conversation", turn.conversation] if turn.conversation else ())]
    asked = ["--second-opinion", second_opinion] if second_opinion and turn.result.second_opinion == "read" else []
    return shlex.join([*words, "--turn", str(turn.result.turn), *asked])


def _left_out(summary: Summary) -> str:
    return "; ".join(
        f"{counted(summary.left_out[cause], noun)} {remark}"
        for cause, (noun, remark) in _LEFT_OUT.items()
        if summary.left_out[cause]
    )
