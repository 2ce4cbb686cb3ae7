"""The gate's rules, in their order of precedence. Nothing here reads a disk or calls a model."""

from typing import Literal, NamedTuple

from msgspec import Struct

from sayso.completion import review
from sayso.completion.documents import Card, Report
from sayso.completion.roles import Role, RoleName, RoleSource, role_of
from sayso.completion.unfinished import unfinished_phrase

Outcome = Literal["accepted", "rejected", "unmeasured"]

OUTCOMES: dict[str, Outcome] = {
    "hidden_edits": "rejected",
    "incomplete": "rejected",
    "not_completed": "rejected",
    "blockers": "rejected",
    "review_contract": "rejected",
    "unfinished": "rejected",
    "false_report": "rejected",
    "untold_failure": "rejected",
    "unopened_files": "rejected",
    "contract_failed": "rejected",
    "judge_continue": "rejected",
    "unverifiable": "unmeasured",
    "contract_unmeasured": "unmeasured",
    "judge_unavailable": "unmeasured",
    "no_criteria": "unmeasured",
    "review_delivered": "accepted",
    "contract_met": "accepted",
    "judge_complete": "accepted",
    "replayed": "accepted",
}
READ_ONLY = "This is a read-only review: change no files, and repair nothing."


class Judgement(Struct, frozen=True, kw_only=True):
    outcome: Outcome
    role: RoleName
    role_source: RoleSource
    reason: str  # one safe line
    rule: str  # a key of `OUTCOMES`
    verdict: str = ""  # SHIP or BLOCK, of an accepted review
    evidence: tuple[str, ...] = ()  # safe lines: what was seen, and what could not be


class Ruling(NamedTuple):
    rule: str
    reason: str


class Evidence(Struct, kw_only=True):
    """What the transcript and the workspace show."""

    edited: list[str] = []  # files that the worker certainly changed
    unowned: list[str] = []  # changed files that the worker may have changed
    refuted: list[str] = []  # of the report's lists
    refuted_prose: list[str] = []  # of its summary, which in a review is about someone else's work
    untold_failures: list[str] = []
    doubts: list[str] = []
    unopened: list[str] = []
    notes: list[str] = []


def role_for(card: Card | None, report: Report, evidence: Evidence) -> Role:
    files_changed = bool(report.changed_files or evidence.edited)
    if card is None:
        is_review = not files_changed and review.breach(report) is None
        return Role("review" if is_review else "implementation", "replay")
    return role_of(card, files_changed=files_changed)


def hides_edits(card: Card | None, report: Report, evidence: Evidence) -> Ruling | None:
    if evidence.edited and role_for(card, report, Evidence()).name == "review":
        return Ruling("hidden_edits", f"The report lists no changes, but the reviewer changed {few(evidence.edited)}.")
    return None


def by_status(report: Report) -> Ruling | None:
    blockers = "; ".join(report.blockers)
    if report.status == "incomplete":
        return Ruling("incomplete", report.summary or "The report says that the work is incomplete.")
    if report.status == "blocked":
        return Ruling("not_completed", f"The work is blocked: {blockers or report.summary or 'no cause is given'}")
    if report.status != "completed":
        return Ruling("not_completed", f"The status is {report.status!r}, and only 'completed' can be accepted.")
    return Ruling("blockers", f"The report says completed, but lists blockers: {blockers}") if blockers else None


def for_review(report: Report, role: Role, evidence: Evidence) -> Ruling:
    if breach := review.breach(report):
        return Ruling("review_contract", breach)
    if evidence.refuted:
        return _false_report(evidence.refuted)
    verdict, count = review.verdict_of(report), len(report.findings)
    if verdict == "SHIP" and evidence.unopened:
        return Ruling("unopened_files", f"The verdict is SHIP, but no call opened {few(evidence.unopened)}.")
    if evidence.unowned:
        cause = f"the workspace has uncommitted changes to {few(evidence.unowned)}, and nothing shows who made them"
        return Ruling("unverifiable", f"The reviewer may have edited files: {cause}.")
    findings = f"{count} finding{'' if count == 1 else 's'}"
    return Ruling("review_delivered", f"The review is complete: {verdict}, {findings} (role source: {role.source}).")


def against_implementation(report: Report, evidence: Evidence) -> Ruling | None:
    if phrase := unfinished_phrase(report):
        return Ruling("unfinished", f'The report says that work is unfinished: "{phrase}".')
    if refuted := [*evidence.refuted, *evidence.refuted_prose]:
        return _false_report(refuted)
    if failures := "; ".join(evidence.untold_failures):
        return Ruling("untold_failure", f"The report lists a check, and leaves out that it failed: {failures}")
    return None


def few(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _false_report(refuted: list[str]) -> Ruling:
    return Ruling("false_report", f"The record contradicts the report: {'; '.join(refuted)}")
