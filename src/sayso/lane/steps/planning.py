"""The plan and its review. Both are read-only review cards, and go through the completion gate."""

import os
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso.completion import Card, Judgement, Report, judge_card
from sayso.completion.documents import BadDocument, embedded_json
from sayso.contract.globs import compile_scope
from sayso.contract.locking import Lock
from sayso.contract.scope import OBJECTIONS
from sayso.contract.types import Contract, Globs
from sayso.guard.settings import settings_from_files
from sayso.lane.steps.context import StepContext, Stopped, faults_of, line, lines, require_untouched, run_agent
from sayso.lane.task_files import TaskFiles
from sayso.lane.types import Finding, Plan, StepName
from sayso.text.decoding import decode_text

_PLAN_LINES = 3
_LONGEST_LINE = 500
_MOST_FILES = 200
_LONGEST_REVIEW = 20_000  # characters
_HANDS_OFF = Contract(scope=Globs(write=()), allow_no_change=True)


class _Planned(Struct):
    plan: tuple[str, ...]
    files: tuple[str, ...] = ()


class _Delivered(NamedTuple):
    answer: str
    report: Report
    decision: Judgement


class _SentBack(Exception):
    def __init__(self, reason: str, *evidence: str) -> None:
        self.finding = Finding("rejected", line(reason), lines(evidence))


def plan(context: StepContext) -> Finding:
    lock = TaskFiles(context.task).lock()
    try:
        answer, report, decision = _delivered(context, "plan", lock)
        if decision.verdict == "BLOCK":
            raise Stopped("blocked", f"the planner says BLOCK: {report.summary}", report.findings)
        planned = _plan_in(answer, lock)
    except _SentBack as rejection:
        return rejection.finding
    evidence = [*planned.lines, f"will change: {', '.join(planned.files) or 'nothing'}"]
    return Finding("passed", line(report.summary), lines(evidence), plan=planned)


def review(context: StepContext) -> Finding:
    try:
        _, report, decision = _delivered(context, "review", TaskFiles(context.task).lock())
    except _SentBack as rejection:
        return rejection.finding
    if decision.verdict == "BLOCK":
        raise Stopped("blocked", f"the review says BLOCK: {report.summary}", report.findings)
    whole = "\n".join([f"SHIP: {report.summary}", *report.findings])
    if len(whole) > _LONGEST_REVIEW:  # it is never cut, since its end may be a warning to the approver
        return Finding("rejected", f"the review must have at most {_LONGEST_REVIEW} characters, findings included")
    return Finding("passed", line(f"SHIP: {report.summary}"), lines(report.findings), review=whole)


def _delivered(context: StepContext, name: StepName, lock: Lock) -> _Delivered:
    workspace = context.task.card.workspace
    hands_off = replace(lock, contract=_HANDS_OFF, scope=compile_scope(_HANDS_OFF, workspace), proof=())
    result = run_agent(context, name, hands_off, retries=0)
    require_untouched(lock, f"before the end of the read-only {name}")
    if faults := faults_of(result):
        raise _SentBack("; ".join(faults), *result.notices)
    answer = decode_text(result.answer)
    try:
        report = Report.parse(answer)
    except BadDocument as error:
        raise _SentBack(str(error)) from None
    if name == "plan" and report.status.strip().lower() == "completed":
        report = replace(report, findings=_planned(answer).plan)
    decision = judge_card(
        Card("Task-Role: review"),
        report,
        workspace=lock.snapshot,
        transcript=result.transcript,
        declared=settings_from_files(workspace).declared,
    )
    if decision.outcome != "accepted":
        raise _SentBack(decision.reason, *decision.evidence)
    return _Delivered(answer, report, decision)


def _planned(answer: str) -> _Planned:
    try:
        return msgspec.convert(embedded_json(answer.replace("\r\n", "\n")), _Planned)
    except ValueError as error:
        raise _SentBack(f"`plan` and `files` must be lists of strings: {error}") from None


def _plan_in(answer: str, lock: Lock) -> Plan:
    """Nothing is cut short or masked, since the approver must see all that the agent will be told to do."""
    planned, scope = _planned(answer), lock.scope
    steps = [part.strip() for entry in planned.plan for part in entry.splitlines() if part.strip()]
    if len(steps) != _PLAN_LINES or max(map(len, steps)) > _LONGEST_LINE:
        raise _SentBack(f"the plan must have {_PLAN_LINES} lines, of at most {_LONGEST_LINE} characters each")
    named = [path.strip() for path in planned.files if path.strip()]
    if len(named) > _MOST_FILES or not (named or lock.contract.allow_no_change or not scope.write):
        raise _SentBack(f"the plan must name the files that it will change, {_MOST_FILES} at most")
    for path in named:
        if objection := scope.objection(path):
            raise _SentBack(f"the plan names {path}, which {OBJECTIONS[objection]}")
    files = (os.path.relpath(Path(scope.root, path), scope.root) for path in named)
    return Plan(tuple(steps), tuple(dict.fromkeys(files)))
