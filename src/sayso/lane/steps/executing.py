"""The execution and its verification."""

from pathlib import Path

from msgspec.structs import replace

from sayso.completion import Card, Judgement, Report, judge_card
from sayso.completion.documents import BadDocument, tidied
from sayso.contract import wording
from sayso.contract.evaluation import Evaluation, evaluate
from sayso.contract.locking import Lock
from sayso.guard.settings import settings_from_files
from sayso.lane.isolation import job_for
from sayso.lane.sequence import retries_left
from sayso.lane.steps.approving import require_approved
from sayso.lane.steps.context import StepContext, faults_of, line, lines, require_untouched, run_agent
from sayso.lane.task_files import Attempt, TaskFiles
from sayso.lane.types import Finding, Task
from sayso.supervisor.sandbox import enclosed
from sayso.text.decoding import decode_text
from sayso.text.secrets import mask

_ANSWER_LIMIT = 8000


def execute(context: StepContext) -> Finding:
    """Runs the agent, and records what came of it. Whether that is good enough is for `verify` to say."""
    task, task_files = context.task, TaskFiles(context.task)
    lock = task_files.lock()
    require_approved(context)
    if not task.passed("execution"):
        require_untouched(lock, "between the plan and the execution")
    # The other rails wait for the task's end. The copy shares its leftovers with the lock.
    rails = tuple(rail for rail in lock.contract.rails if rail.after == "turn")
    attempt = replace(lock, contract=replace(lock.contract, rails=rails))
    try:
        result = run_agent(context, "execution", attempt, retries_left(task))
    finally:
        task_files.save_lock(lock)
    answer = decode_text(result.answer)
    overruled = tuple(claim.quote for claim in result.claims if claim.reason == "overruled")
    task_files.save_attempt(Attempt(answer, result.transcript, overruled))
    evidence = [
        *result.notices,
        *(f'{claim.verdict}: "{claim.quote}": {claim.evidence}' for claim in result.claims),
        *(f"{how}: {path}" for path, how in (result.changes or {}).items()),
    ]
    return Finding(
        "passed",
        f"the agent exited with {result.agent_exit}, watched by {', '.join(result.layers)}",
        lines(evidence),
        answer=mask(answer)[-_ANSWER_LIMIT:],
        faults=faults_of(result),
        cause=lines(result.notices) if result.agent_exit else (),
        retries=result.corrections + result.resumes,
    )


def verify(context: StepContext) -> Finding:
    """Runs the checks afresh: this step may come days after the execution, and on another machine."""
    task, task_files = context.task, TaskFiles(context.task)
    lock, attempt = task_files.lock(), task_files.attempt()
    with enclosed(job_for(task.card, task.card.agent)) as place:
        place.protected = tuple(str(Path(task.card.workspace, path)) for path in lock.protected)
        evaluation = evaluate(lock, wrap=place.wrap_check, environment=place.environment)
    task_files.save_lock(lock)
    finding, unplanned = _ruling(context, lock, attempt, evaluation), _unplanned(task, evaluation)
    crash = task.findings("execution")[-1].cause
    outputs = {check.name: wording.output_tail(check.output) for check in evaluation.checks if check.outcome != "pass"}
    evidence = [
        *crash,
        *finding.evidence,
        *(f"output of {name!r}: {each}" for name, output in outputs.items() for each in output),
        *(f"changed, but not named in the plan: {path}" for path in unplanned),
    ]
    cause = [*crash, *wording.shortfalls(evaluation)]
    for name, output in outputs.items():
        cause += [line(f"the output of {name!r} ends:"), *output] if output else []
    return replace(
        finding,
        evidence=lines(evidence),
        unplanned=lines(unplanned),
        cause=() if finding.outcome == "passed" else tuple(cause or finding.evidence),
    )


def _ruling(context: StepContext, lock: Lock, attempt: Attempt, evaluation: Evaluation) -> Finding:
    faults = list(context.task.findings("execution")[-1].faults)
    if not faults:
        try:
            report = Report.parse(attempt.answer)
            return _finding(_judged(context, lock, attempt, report, evaluation), report)
        except BadDocument as error:
            faults.append(str(error))
    return Finding("rejected", line("; ".join(faults)), tuple(wording.shortfalls(evaluation)))


def _judged(context: StepContext, lock: Lock, attempt: Attempt, report: Report, evaluation: Evaluation) -> Judgement:
    card, ours = context.task.card, set(evaluation.written_by_sayso) - _changed(evaluation)
    return judge_card(
        Card(f"Task-Role: implementation\n{card.title}\n\n{card.body}"),
        report,
        workspace=lock.snapshot,
        transcript=attempt.transcript,
        contract=evaluation,
        judge=context.judge,
        declared=settings_from_files(card.workspace).declared,
        overruled=attempt.overruled,
        own_files=[f"{card.workspace}/{path}" for path in ours],
    )


def _finding(decision: Judgement, report: Report) -> Finding:
    if tidied(report).status == "blocked":  # such an agent is not sent back, here as at every other door
        return Finding("stopped", decision.reason, decision.evidence, "blocked")
    if decision.rule == "judge_unavailable":
        return Finding("no_judge", decision.reason, decision.evidence)
    if decision.outcome == "unmeasured":
        return Finding("stopped", decision.reason, decision.evidence, "unmeasured")
    return Finding("passed" if decision.outcome == "accepted" else "rejected", decision.reason, decision.evidence)


def _unplanned(task: Task, evaluation: Evaluation) -> list[str]:
    return sorted(path for path in _changed(evaluation) if path not in task.planned_files)


def _changed(evaluation: Evaluation) -> set[str]:
    return set(evaluation.changes or ())
