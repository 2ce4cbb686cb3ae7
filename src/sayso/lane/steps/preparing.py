"""The pre-flight and the backup."""

from collections.abc import Iterable

from sayso.backup import take_backup
from sayso.contract.locking import LockRefused, lock_contract
from sayso.contract.types import CheckResult
from sayso.lane.isolation import job_for
from sayso.lane.steps.context import StepContext, Stopped, line, lines
from sayso.lane.task_files import TaskFiles
from sayso.lane.types import Finding
from sayso.supervisor.runs import named_files, require_runnable
from sayso.supervisor.sandbox import enclosed


def preflight(context: StepContext) -> Finding:
    card, task_files = context.task.card, TaskFiles(context.task)
    jobs = [job_for(card, command) for command in dict.fromkeys([card.agent, card.reviewer])]
    for job in jobs:
        require_runnable(job)
    task_files.discard()  # of a pre-flight that was cut off
    with enclosed(jobs[0]) as place:
        try:
            lock = lock_contract(
                card.contract, card.workspace, wrap=place.wrap_check, environment=place.environment, baseline=True
            )
        except LockRefused as refusal:
            raise Stopped("unmeasured" if refusal.unmeasured else "refused", str(refusal)) from None
    task_files.save_lock(lock)
    is_isolated = place.confinement.mechanism == "bubblewrap"
    isolation = "isolated by bubblewrap" if is_isolated else "not isolated: without bubblewrap, agents can read the key"
    return Finding("passed", "the contract is locked", lines([*lock.notices, *_proof(lock.proof), isolation]))


def back_up(context: StepContext) -> Finding:
    card = context.task.card
    backup = take_backup(card.workspace, named_files(card.contract), label=f"task {context.task.id}")
    return Finding("passed", line(f"{backup.id}: {backup.summary()}"), backup=backup.id)


def _proof(results: Iterable[CheckResult]) -> list[str]:
    return [f"check {each.name!r} {'holds' if each.outcome == 'pass' else 'fails'} before the work" for each in results]
