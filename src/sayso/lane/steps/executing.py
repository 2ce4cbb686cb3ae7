"""The execution and its verification."""

from pathlib import Path

from msgspec.structs import replace

from sayso.completion import Card, Judgement, Report, judge_card
from sayso.completion.documents import BadDocument
from sayso.contract import wording
from sayso.contract.evaluation import Evaluation, evaluate
from sayso.contract.locking import Lock
from sayso.guard.settings import load_settings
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


def execute(setting: StepContext) -> Finding:
    task, task_files = setting.task, TaskFiles(setting.task)
    lock = task_files.lock()
    require_approved(setting)
    if not task.passed("execution"):
        require_untouched(lock, "between the plan and the execution")
    # The other rails wait for the task's end. The copy shares its leftovers with the lock.
    rails = tuple(rail for rail in lock.contract.rails if rail.after == "turn")
    attempt = replace(lock, contract=replace(lock.contract, rails=rails))
    result = run_agent(setting, "execution", attempt, retries_left(task))
    task_files.save_lock(lock)
    answer = decode_text(result.answer)
    task_files.save_attempt(Attempt(answer, result.transcript))
    evidence = [
        *(f"{how}: {path}" for path, how in (result.changes or {}).items()),
        *(f'{claim.verdict}: "{claim.quote}": {claim.evidence}' for claim in result.claims),
        *result.notices,
    ]
    return Finding(
        "passed",
        f"the agent exited with {result.agent_exit}, watched by {', '.join(result.layers)}",
        lines(evidence),
        answer=mask(answer)[-_ANSWER_LIMIT:],
        faults=faults_of(result),
        retries=result.corrections + result.resumes,
    )


def verify(setting: StepContext) -> Finding:
    """Runs the checks afresh: this step may come days after the execution, and on another machine."""
    task, task_files = setting.task, TaskFiles(setting.task)
    lock, attempt = task_files.lock(), task_files.attempt()
    with enclosed(job_for(task.card, task.card.agent)) as place:
        place.protected = tuple(str(Path(task.card.workspace, path)) for path in lock.protected)
        evaluation = evaluate(lock, wrap=place.wrap_check, environment=place.environment)
    task_files.save_lock(lock)
    finding, unplanned = _ruling(setting, lock, attempt, evaluation), _unplanned(task, evaluation)
    failed = (check for check in evaluation.checks if check.outcome == "fail")
    evidence = [
        *(f"changed, but not named in the plan: {path}" for path in unplanned),
        *finding.evidence,
        *(f"output of {check.name!r}: {each}" for check in failed for each in wording.output_tail(check.output)),
    ]
    return replace(finding, evidence=lines(evidence), unplanned=lines(unplanned))


def _ruling(setting: StepContext, lock: Lock, attempt: Attempt, evaluation: Evaluation) -> Finding:
    faults = list(setting.task.findings("execution")[-1].faults)
    if not faults:
        try:
            return _finding(_judged(setting, lock, attempt, evaluation))
        except BadDocument as error:
            faults.append(str(error))
    return Finding("rejected", line("; ".join(faults)), tuple(wording.shortfalls(evaluation)))


def _judged(setting: StepContext, lock: Lock, attempt: Attempt, evaluation: Evaluation) -> Judgement:
    card, ours = setting.task.card, set(evaluation.written_by_sayso) - _changed(evaluation)
    return judge_card(
        Card(f"Task-Role: implementation\n{card.title}\n\n{card.body}"),
        Report.parse(attempt.answer),
        workspace=lock.snapshot,
        transcript=attempt.transcript,
        contract=evaluation,
        judge=setting.judge,
        declared=load_settings(card.workspace).declared,
        own_files=[f"{card.workspace}/{path}" for path in ours],
    )


def _finding(decision: Judgement) -> Finding:
    if decision.rule == "judge_unavailable":
        return Finding("no_judge", decision.reason, decision.evidence)
    if decision.outcome == "unmeasured":
        return Finding("stopped", decision.reason, decision.evidence, "unmeasured")
    return Finding("passed" if decision.outcome == "accepted" else "rejected", decision.reason, decision.evidence)


def _unplanned(task: Task, evaluation: Evaluation) -> list[str]:
    named = (*(task.plan.files if task.plan else ()), *task.card.contract.must_update)
    return sorted(path for path in _changed(evaluation) if path not in named)


def _changed(evaluation: Evaluation) -> set[str]:
    return set(evaluation.changes or ())
