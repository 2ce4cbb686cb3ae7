"""All effects of a conversation up to the turn that is being judged."""

from bisect import bisect_left, bisect_right, insort
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from sayso.effects.declared import Declared
from sayso.effects.links import shown_links
from sayso.effects.runners import read_tallies
from sayso.effects.shell.checks import by_tallies
from sayso.effects.tools import call_effects
from sayso.record.effects import Action, CheckRun, Effect, FileChange, GitAction, Look, Unseen
from sayso.record.transcript import Call, Turn
from sayso.text.paths import base_name, same_file

E = TypeVar("E", bound=Effect)
Order = tuple[int, int]
_ORDER = attrgetter("order")
_NUMBER = attrgetter("call.number")
_JOB_OUTPUT = 60_000  # characters kept of all that a job's reports showed


class Ledger:
    """Fed turn by turn, so that a whole transcript costs each call once. Lists are in the order of the calls."""

    def __init__(self, workspace: str, declared: Declared) -> None:
        self.workspace = workspace
        self.changes: list[FileChange] = []
        self.runs: list[CheckRun] = []
        self.git: list[GitAction] = []
        self.actions: list[Action] = []
        self.looks: list[Look] = []
        self.unseen: list[Unseen] = []
        self._declared = declared
        self._jobs: dict[str, Call] = {}
        self._reported: set[str] = set()  # jobs with news that the lists do not hold yet
        self._logs: dict[str, dict[str, list[Order]]] = {}  # the checks that wrote a log, by its name, then its path
        self._log_reads: dict[int, Call] = {}  # the last call that read a log, by the call that wrote it
        self._conflicts: list[Order] = []  # merges that wait for a commit
        self._aliases: dict[str, tuple[str, ...]] = {}
        self._refused_links: dict[str, str] = {}  # paths by the text that an editor would not write through them
        self._changes_of: dict[str, list[Order]] = {}

    def add(self, turn: Turn) -> None:
        for call in turn.calls:
            launch = self._jobs.get(call.job)
            if launch is None or (call.status == "running" and _is_relaunch(call, launch)):
                if call.job:
                    self._settle(call.job)
                    self._jobs[call.job] = call
                self._enter(call)
            else:
                self._jobs[call.job] = _with_report(launch, call)
                self._reported.add(call.job)
        for job in sorted(self._reported):
            self._settle(job)

    def _enter(self, call: Call) -> None:
        effects = call_effects(call, self.workspace, self._declared)
        checks = {effect.step for effect in effects if isinstance(effect, CheckRun) and not effect.tallies}
        if call.job and checks:
            log = f"{call.job}.output"
            self._logs[log.lower()] = {log: [(call.number, step) for step in sorted(checks)]}
        for effect in effects:
            if isinstance(effect, Look):
                _insert(self.looks, effect)
                self._note_links(effect)
                self._read_log(effect)
            elif isinstance(effect, Action):
                _insert(self.actions, effect)
            elif isinstance(effect, FileChange):
                self._note_links(effect)
                self._enter_change(effect, checks)
            elif isinstance(effect, CheckRun):
                _insert(self.runs, effect)
            elif isinstance(effect, GitAction):
                self._conclude_conflicts(effect)
                _insert(self.git, effect)
            elif isinstance(effect, Unseen):
                _insert(self.unseen, effect)

    def _enter_change(self, change: FileChange, checks: set[int]) -> None:
        if change.added and change.outcome == "failed" and "symlink" in change.line:
            self._refused_links[change.added] = change.path
        elif self._refused_links and (link := self._refused_links.pop(change.added or "", None)):
            self._link(link, change.path)  # the same edit, redone on the link's target
        aliases = self._aliases.get(change.path)
        _insert(self.changes, replace(change, aliases=aliases) if aliases else change)
        self._changes_of.setdefault(change.path, []).append(change.order)
        name = base_name(change.path).lower()
        # `check > log`, or `check | tee log`
        step = change.step - 1 if change.command.startswith("tee ") else change.step
        if step in checks:
            self._logs.setdefault(name, {})[change.path] = [(change.call.number, step)]
        elif change.how == "write":
            self._logs.get(name, {}).pop(change.path, None)

    def _settle(self, job: str) -> None:
        """A background job counts as one call that began at its launch and ended as its last report says."""
        if job not in self._reported:
            return
        self._reported.remove(job)
        call = self._jobs[job]
        for effects in (self.changes, self.runs, self.git, self.actions, self.looks, self.unseen):
            del effects[
                bisect_left(effects, call.number, key=_NUMBER) : bisect_right(effects, call.number, key=_NUMBER)
            ]
        self._enter(call)
        if (reader := self._log_reads.get(call.number)) is not None:
            self._settle_runs([run.order for run in since(self.runs, call.number, call.number)], reader)

    def _conclude_conflicts(self, action: GitAction) -> None:
        """A merge that stopped on conflicts is done once they are committed, or the rebase has gone on to its end."""
        if action.outcome == "failed" and action.verb != "commit" and "CONFLICT" in action.call.output:
            self._conflicts.append(action.order)
        elif action.outcome == "done" and (action.verb == "commit" or "--continue" in action.command):
            for order in self._conflicts:
                for index in _at(self.git, order):
                    self.git[index] = replace(self.git[index], outcome="done", line=action.line)
            self._conflicts.clear()

    def _note_links(self, effect: Effect) -> None:
        for link, target in shown_links(effect, self.workspace):
            self._link(link, target)

    def _link(self, link: str, target: str) -> None:
        for path, other in ((link, target), (target, link)):
            known = self._aliases.get(path, ())
            if other == path or other in known:
                continue
            self._aliases[path] = (*known, other)
            for index in (index for order in self._changes_of.get(path, ()) for index in _at(self.changes, order)):
                if self.changes[index].path == path:
                    self.changes[index] = replace(self.changes[index], aliases=self._aliases[path])

    def _read_log(self, look: Look) -> None:
        """A check whose output went to a file is settled when that file is read."""
        if not self._logs or not look.shows_content:
            return
        orders = [
            order
            for path in look.paths
            for log, written in self._logs.get(base_name(path).lower(), {}).items()
            if same_file(log, path)
            for order in written
            if order[0] < look.call.number
        ]
        if orders:
            self._log_reads.update((number, look.call) for number, _ in orders)
            self._settle_runs(orders, look.call)

    def _settle_runs(self, orders: list[Order], reader: Call) -> None:
        tallies = read_tallies(reader.output)
        indexes = sorted({index for order in orders for index in _at(self.runs, order)})
        kinds = [self.runs[index].kind for index in indexes if self.runs[index].certain]
        for index in indexes:
            run = self.runs[index]
            own = tuple(tally for tally in tallies if tally.kind == run.kind)
            outcome, line = by_tallies(own) if own else ("unknown", "")
            if outcome == "failed" and kinds.count(run.kind) > 1:
                outcome, line, own = "unknown", "", ()  # the log does not say whose failure it is
            if run.outcome in ("unknown", "running") or (own and outcome == run.outcome):
                self.runs[index] = replace(
                    run, outcome=outcome, line=line, tallies=own, certain=run.certain or bool(own)
                )


def since(effects: list[E], first: int, last: int | None = None) -> list[E]:
    """Of one of the ledger's lists, the effects of the calls from number `first` on, without a pass over the others."""
    end = None if last is None else bisect_right(effects, last, key=_NUMBER)
    return effects[bisect_left(effects, first, key=_NUMBER) : end]


def _is_relaunch(call: Call, launch: Call) -> bool:
    """Some hosts use a job's id again. A command that reads the job's output file is a report."""
    return call.tool == launch.tool and f"{call.job}.output" not in str(call.arguments)


def _with_report(launch: Call, report: Call) -> Call:
    """Reports repeat one another, and a summary that was read twice must not count twice."""
    settled = launch.status != "running" and report.status in ("running", "unknown")
    seen, new = launch.output, report.output.strip()
    if new not in seen:
        seen = "\n".join([*_before_overlap(seen, new), new])[-_JOB_OUTPUT:]
    return replace(
        launch,
        output=seen,
        status=launch.status if settled else report.status,
        exit_code=launch.exit_code if settled else report.exit_code,
        truncated=True,  # nothing says that all of its output was fetched
    )


def _before_overlap(seen: str, new: str) -> list[str]:
    """What was seen so far, less its last lines if the new report shows them again."""
    again = new.split("\n")
    kept, repeated = seen.rsplit("\n", len(again)), set(again)
    while kept and kept[-1] in repeated:
        kept.pop()
    return kept


def _insert(effects: list[E], effect: E) -> None:
    if effects and effects[-1].call.number >= effect.call.number and effects[-1].order > effect.order:
        insort(effects, effect, key=_ORDER)
    else:
        effects.append(effect)


def _at(effects: list[E], order: Order) -> range:
    return range(bisect_left(effects, order, key=_ORDER), bisect_right(effects, order, key=_ORDER))
