"""The whole of a run: pre-flight, lock, backup, the agent and its resumes, the verdict."""

import os
import shlex
import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from sayso import home
from sayso.approval import AutoApprove, Confirmer, Request
from sayso.backup import BackupError, expire_backups, mark_end, take_backup
from sayso.contract import wording
from sayso.contract.evaluation import Evaluation, evaluate
from sayso.contract.locking import LOOKING_SECONDS, Lock, LockRefused, lock_contract, recover_killed_run, release
from sayso.contract.rails import run_rails
from sayso.contract.types import Contract, Moment
from sayso.errors import SaysoError
from sayso.guard.session import Review
from sayso.guard.settings import load_settings
from sayso.guard.types import MOST_CORRECTIONS
from sayso.hosts.headless import Agent, recognise
from sayso.hosts.install.command import require_startable
from sayso.notices import MARK
from sayso.supervisor import problems
from sayso.supervisor.attempts import Launcher
from sayso.supervisor.confine import Confinement
from sayso.supervisor.hooks import Hooks
from sayso.supervisor.process import Exit
from sayso.supervisor.questions import Asker
from sayso.supervisor.run_guard import RunContract, RunGuard
from sayso.supervisor.sandbox import enclosed
from sayso.supervisor.types import Job, Observer, Outcome, Problem, RunResult
from sayso.text.sanitise import one_line
from sayso.workspace import Snapshot, discard_snapshot, prune_snapshots, take_snapshot, witness

_LINE_LIMIT = 600


def supervise(
    job: Job, confirmer: Confirmer, observer: Observer | None = None, *, stop: Callable[[], bool] = lambda: False
) -> RunResult:
    """Raises `SaysoError` for a job that cannot be started.

    The run ends as `interrupted` on `KeyboardInterrupt`, or when `stop` says so while the agent works.
    """
    job = replace(job, workspace=os.path.realpath(job.workspace))
    began = time.monotonic()
    with ExitStack() as cleanup:
        run = _Run(job, confirmer, observer or Observer(), stop, cleanup)
        try:
            run.carry_out()
        except KeyboardInterrupt:
            run.result.problems = [Problem("interrupted", "agent", "the run was interrupted")]
        except LockRefused as refusal:
            run.result.checks = refusal.results
            outcome: Outcome = "unmeasured" if refusal.unmeasured else "refused"
            run.result.problems = [Problem(outcome, "lock", one_line(str(refusal), 4 * _LINE_LIMIT))]
    run.result.seconds = round(time.monotonic() - began, 3)
    return run.result


class _Run:
    def __init__(
        self, job: Job, confirmer: Confirmer, observer: Observer, stop: Callable[[], bool], cleanup: ExitStack
    ) -> None:
        require_runnable(job)
        self._job, self._observer, self._stop, self._cleanup = job, observer, stop, cleanup
        self._confirmer, self._asker = confirmer, Asker(confirmer)
        self._contract = job.contract.contract if isinstance(job.contract, Lock) else job.contract
        self._agent = recognise(job.command)
        settings = load_settings(job.workspace)
        self._settings = replace(settings, second_opinion=settings.second_opinion.choosing(job.second_opinion))
        self._sandbox = cleanup.enter_context(enclosed(job))
        self._lock: Lock | None = None
        self._snapshot: Snapshot | None = None
        budget = self._contract.resumes if self._contract else MOST_CORRECTIONS
        self._budget = budget if job.retries is None else job.retries
        self.result = RunResult(
            command=job.command,
            workspace=job.workspace,
            started=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            contract=self._contract,
            host=self._agent.host.name if self._agent else None,
        )

    def carry_out(self) -> None:
        followed = self._agent_to_follow()
        if self._contract and (refusal := self._refusal(self._contract, is_followed=followed is not None)):
            self.result.problems.append(Problem("refused", "approval", refusal))
            return
        launcher = Launcher(self._job, self._sandbox, self._confinement(), self._observer, self._stop)
        self._fix_the_starting_point()
        guard = RunGuard(
            self._job.workspace,
            self._snapshot,
            self._settings,
            budget=self._budget,
            contract=RunContract(partial(self._evaluate, self._lock)) if self._lock else None,
            warn=self._notice,
            host=self.result.host,
        )
        if self._settings.second_opinion.barred and self._job.second_opinion not in (None, "off"):
            self._notice("the project's settings switch the second opinion off")
        briefing = wording.briefing(self._contract) if self._contract else ""
        if followed:
            self._follow(followed, launcher, guard, briefing)
        else:
            self._judge(launcher.plain(self._agent, briefing), guard, can_resume=False)
        self._run_rails("run")

    def _agent_to_follow(self) -> Agent | None:
        if self._agent is None:
            return None
        if option := self._agent.blinded_by():
            self._notice(f"with {option}, the agent's calls cannot be followed; only the disk is evidence")
            return None
        require_startable()
        return self._agent

    def _refusal(self, contract: Contract, *, is_followed: bool) -> str:
        if self._needs_hooks() and not is_followed:
            return problems.CANNOT_ASK
        detail = "\n".join([shlex.join(self._job.command), f"in {self._job.workspace}", *wording.terms(contract)])
        if contract.confirm.run and not self._asker.allows(Request("Run this agent?", detail)):
            return "the run was not approved"
        return ""

    def _needs_hooks(self) -> bool:
        asks = self._contract is not None and (self._contract.confirm.shell or self._contract.confirm.overwrite)
        return asks and not isinstance(self._confirmer, AutoApprove)

    def _confinement(self) -> Confinement:
        """The agent's. The checks keep theirs where the agent must do without."""
        confinement = self._sandbox.confinement
        if self._agent and self._agent.has_own_sandbox():
            confinement = confinement.for_sandboxed_program()
        if confinement.mechanism:
            self.result.layers.append(confinement.mechanism)
        elif confinement.obstacle:
            self._notice(
                f"the agent is not confined, so a write outside the workspace goes unseen ({confinement.obstacle})"
            )
        return confinement

    def _fix_the_starting_point(self) -> None:
        job, sandbox = self._job, self._sandbox
        prune_snapshots(_snapshots())  # of runs that were killed
        self._notice(*recover_killed_run(job.workspace))
        if isinstance(job.contract, Contract):
            self._observer.progress("locking the contract")
            wrap, environment = sandbox.wrap_check, sandbox.environment
            self._lock = lock_contract(
                job.contract, job.workspace, wrap=wrap, environment=environment, snapshots=_snapshots(), baseline=True
            )
            self._cleanup.callback(release, self._lock)
            self._notice(*self._lock.notices)
        else:
            self._lock = job.contract
        if self._lock:
            self._lock = replace(self._lock, byproducts=(*self._lock.byproducts, *self._logs()))
            sandbox.protected = tuple(str(Path(job.workspace, path)) for path in self._lock.protected)
        if job.back_up:
            backup = take_backup(job.workspace, named_files(self._contract), by_run=True)
            with suppress(BackupError):  # an old, damaged backup is no reason to refuse the run
                expire_backups(job.workspace, self._settings.keep_days)
            self.result.backup = backup.id
            self._cleanup.callback(self._report_losses, backup.id)
            self._observer.progress(one_line(f"backup {backup.id}: {backup.summary()}", _LINE_LIMIT))
        self._snapshot = self._lock.snapshot if self._lock else self._own_snapshot()
        if self._snapshot:
            self.result.layers.append("snapshot")

    def _report_losses(self, backup_id: str) -> None:
        try:
            self._notice(*mark_end(self._job.workspace, backup_id))
        except BackupError as error:
            self._notice(str(error))

    def _logs(self) -> list[str]:
        return [os.path.relpath(os.path.realpath(path), self._job.workspace) for path in self._job.logs]

    def _own_snapshot(self) -> Snapshot | None:
        snapshot = take_snapshot(self._job.workspace, _snapshots(), LOOKING_SECONDS)
        if isinstance(snapshot, Snapshot):
            self._cleanup.callback(discard_snapshot, snapshot.location)
            return snapshot
        self._notice(f"no snapshot was taken, because {snapshot.reason}")
        return None

    def _follow(self, agent: Agent, launcher: Launcher, guard: RunGuard, briefing: str) -> None:
        hooks = Hooks(
            agent.host.name,
            guard=guard,
            lock=self._lock,
            briefing=briefing,
            asker=self._asker,
            observer=self._observer,
            warn=self._notice,
        )
        ended = launcher.followed(agent, hooks, self._job.stdin)
        while True:
            is_heard = hooks.agent_ended()
            if guard.answer and agent.prints_text() and not ended.code:
                # Some hosts also print their remarks, and the answers that were sent back.
                ended = Exit(0, f"{guard.answer}\n".encode(errors="replace"))
            can_resume = bool(is_heard and guard.origin and not ended.code and not self._asker.went_unanswered)
            can_resume = can_resume and agent.can_resume()
            feedback = self._judge(ended, guard, can_resume=can_resume)
            if not (feedback and guard.origin):
                break
            self.result.resumes += 1
            self._observer.progress(f"resuming the agent: {self.result.problems[0].text}")
            guard.forget_answer()
            ended = launcher.followed(agent.resume(guard.origin.session), hooks, feedback.encode(errors="replace"))
        if is_heard:
            self.result.layers.insert(0, "hooks")
        elif not ended.code:
            self._notice(f"{agent.program} ran none of sayso's hooks; only the disk is evidence")
            if self._needs_hooks():
                self.result.problems.append(Problem("refused", "approval", problems.WAS_NOT_ASKED))

    def _judge(self, ended: Exit, guard: RunGuard, *, can_resume: bool) -> str:
        """Puts the state of things into the result, and returns what the agent would be resumed with."""
        result = self.result
        result.agent_exit, result.corrections = ended.code, guard.session.progress.corrections - result.resumes
        review = guard.conclude(ended.output.decode(errors="replace"), can_resume=can_resume)
        evaluation = review.evaluation
        if self._lock is None:
            self._look_for_changes()
        self._take_answer(ended, review)
        result.transcript = guard.transcript
        result.problems = [
            *([Problem("refused", "approval", problems.NOBODY_THERE)] if self._asker.went_unanswered else []),
            *problems.of_agent(ended.code),
            *(problems.of_contract(evaluation) if evaluation else []),
            *(problems.of_claims(review.decision) if self._settings.mode == "enforce" else []),
            *(problem for problem in result.problems if problem.about == "rail"),
        ]
        self._run_rails("turn")
        return review.decision.message if review.decision.step == "correct" else ""

    def _take_answer(self, ended: Exit, review: Review) -> None:
        result, decision = self.result, review.decision
        result.claims, result.open_ends = review.findings, review.result.open_ends
        result.second_opinion = review.result.second_opinion
        if review.line:
            self._notice(review.line.removeprefix(f"{MARK} "))
        result.answer_replaced = decision.step == "replace"
        result.answer = f"{decision.message}\n".encode() if result.answer_replaced else ended.output
        if self._settings.mode == "warn":
            for problem in problems.of_claims(decision):
                self._notice(problem.text)

    def _look_for_changes(self) -> None:
        found = witness(self._job.workspace, self._snapshot, budget_seconds=LOOKING_SECONDS).changes()
        logs = self._logs()
        self.result.changes = found and {path: change for path, change in found.items() if path not in logs}

    def _evaluate(self, lock: Lock) -> Evaluation:
        result = self.result
        self._observer.progress("checking the contract")
        evaluation = evaluate(lock, wrap=self._sandbox.wrap_check, environment=self._sandbox.environment)
        result.checks, result.changes, result.breaches = evaluation.checks, evaluation.changes, evaluation.breaches
        self._notice(*wording.notices(evaluation))
        return evaluation

    def _run_rails(self, moment: Moment) -> None:
        for failure in run_rails(self._lock, moment, self.result.outcome) if self._lock else ():
            self.result.problems.append(Problem("rejected", "rail", one_line(failure, _LINE_LIMIT)))

    def _notice(self, *texts: str) -> None:
        for text in texts:
            if (line := one_line(text, _LINE_LIMIT)) not in self.result.notices:
                self.result.notices.append(line)
                self._observer.notice(line)


def _snapshots() -> str:
    with suppress(OSError):  # taking the snapshot then fails, and says why
        home.folder("runs")
    return str(Path(home.home(), "runs"))


def require_runnable(job: Job) -> None:
    if not job.command:
        raise SaysoError("name the agent's command after --, as in: sayso run -- claude -p 'Fix the bug'")
    if not Path(job.workspace).is_dir():
        raise SaysoError(f"the workspace {job.workspace} is not a folder")
    program = job.command[0]
    if not shutil.which(str(Path(job.workspace, program)) if "/" in program else program):
        raise SaysoError(f"cannot run {program!r}: there is no such program, or it is not executable")
    if missing := next((path for path in job.writable if not Path(path).exists()), None):
        raise SaysoError(f"cannot make {missing} writable: it does not exist")


def named_files(contract: Contract | None) -> list[str]:
    """Globs for what a backup must hold even if it is ignored."""
    if contract is None:
        return []
    # A `!` in `protect` frees a file for writing, so it must not take that file out of the backup.
    protected = (glob for glob in contract.scope.protect if not glob.startswith("!"))
    return [*(contract.scope.write or ()), *protected, *contract.must_update]
