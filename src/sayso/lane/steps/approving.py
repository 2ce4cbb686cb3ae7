"""The approval. Only a signed decision on exactly what is about to run lets a task with an approver through."""

import json
import time

import msgspec

from sayso.contract import wording
from sayso.lane.approval import named
from sayso.lane.prompts import plan_text
from sayso.lane.steps.context import StepContext, Stopped, line, lines
from sayso.lane.task_files import TaskFiles
from sayso.lane.types import Finding, Task

CANCELLED_IN_WAIT = "it was cancelled before the execution"


def ask(context: StepContext) -> Finding:
    """Opens the request unless it is open, and reads its decision. It never waits: the task is woken to look again."""
    task = context.task
    if not _needs_approver(task):
        return Finding("passed", "approved in advance, with --yolo")
    proposal = proposal_for(task)
    named.open_request(context.engine, proposal, context.approval_seconds)
    decision = named.decision(context.engine, proposal)
    moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(decision.at))
    evidence = lines(filter(None, [decision.note, decision.problem, f"request {proposal.digest()}"]))
    if decision.outcome == "waiting":
        return Finding("waiting", line(f"{decision.approver} is asked to approve, until {moment}"), evidence)
    if decision.outcome == "approved":
        return Finding("passed", line(f"{decision.approver} approved at {moment}"), evidence)
    if decision.outcome == "rejected":
        raise Stopped("declined", f"{decision.approver} rejected it at {moment}", evidence)
    if decision.problem == named.WITHDRAWN:
        raise Stopped("cancelled", CANCELLED_IN_WAIT)
    raise Stopped("declined", f"the request to {decision.approver} expired at {moment}", evidence)


def require_approved(context: StepContext) -> None:
    """Checks the signature before each execution, since anyone with the database could mark the approval as passed."""
    task = context.task
    if _needs_approver(task) and named.decision(context.engine, proposal_for(task)).outcome != "approved":
        raise Stopped("refused", "no signed approval covers this plan, contract and command")


def proposal_for(task: Task) -> named.Proposal:
    """What the approver signs. Any change to what this gives for a stored task voids that task's approval."""
    card, review = task.card, task.passed("review")
    scope = card.contract.scope
    protected = (f"!{glob}" for glob in scope.protect)
    return named.Proposal(
        task_id=task.id,
        approver=card.approver,
        title=card.title,
        instructions=card.body,
        workspace=card.workspace,
        production=card.production,
        command=card.agent,
        contract=json.dumps(msgspec.to_builtins(card.contract), indent=2, ensure_ascii=False),
        plan=plan_text(task),
        scope=(*(scope.write or ()), *card.contract.must_update, *card.writable, *protected),
        checks=tuple(f"{check.name}: {wording.describe(check)}" for check in card.contract.checks),
        review=(review.review or "\n".join([review.summary, *review.evidence])) if review else "",
    )


def _needs_approver(task: Task) -> bool:
    TaskFiles(task).lock()  # refuses a card that has changed
    return task.card.production or bool(task.card.approver)
