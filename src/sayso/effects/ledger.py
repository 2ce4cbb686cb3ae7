"""All effects of a conversation up to the turn that is being judged."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from sayso.effects.declared import Declared
from sayso.effects.runners import read_tallies
from sayso.effects.shell.checks import by_tallies
from sayso.effects.tools import call_effects
from sayso.record.effects import Action, CheckRun, Effect, FileChange, GitAction, Look, Unseen
from sayso.record.transcript import Call, Turn
from sayso.text.paths import base_name, same_file

E = TypeVar("E", bound=Effect)
_ORDER = attrgetter("order")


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
        self._logged_runs: dict[str, dict[str, tuple[int, int]]] = {}  # by the log's name, then by its path

    def add(self, turn: Turn) -> None:
        for call in turn.calls:
            launch = self._jobs.get(call.job)
            if launch is None or (call.status == "running" and call.tool == launch.tool):
                if call.job:
                    self._jobs[call.job] = call
                self._enter(call)
            else:
                self._report(launch, call)

    def _enter(self, call: Call) -> None:
        effects = call_effects(call, self.workspace, self._declared)
        checks = {effect.step for effect in effects if isinstance(effect, CheckRun) and not effect.tallies}
        for effect in effects:
            if isinstance(effect, FileChange):
                _insert(self.changes, effect)
                for step in checks & {effect.step, effect.step - 1}:  # `check > log`, or `check | tee log`
                    self._logged_runs.setdefault(base_name(effect.path).lower(), {})[effect.path] = (call.number, step)
            elif isinstance(effect, CheckRun):
                _insert(self.runs, effect)
            elif isinstance(effect, GitAction):
                self._conclude_conflict(effect)
                _insert(self.git, effect)
            elif isinstance(effect, Action):
                _insert(self.actions, effect)
            elif isinstance(effect, Unseen):
                _insert(self.unseen, effect)
            elif isinstance(effect, Look):
                _insert(self.looks, effect)
                self._read_log(effect)

    def _report(self, launch: Call, report: Call) -> None:
        """A background job counts as one call that began at its launch and ended as its last report says."""
        settled = launch.status != "running" and report.status in ("running", "unknown")
        merged = replace(
            launch,
            output=f"{launch.output}\n{report.output}",
            status=launch.status if settled else report.status,
            exit_code=launch.exit_code if settled else report.exit_code,
            truncated=launch.truncated or report.truncated,
        )
        self._jobs[launch.job] = merged
        _withdraw(self.changes, launch)
        _withdraw(self.runs, launch)
        _withdraw(self.git, launch)
        _withdraw(self.actions, launch)
        _withdraw(self.looks, launch)
        _withdraw(self.unseen, launch)
        self._enter(merged)

    def _conclude_conflict(self, action: GitAction) -> None:
        """A merge that stopped on conflicts is done once they are committed."""
        if action.verb != "commit" or action.outcome != "done":
            return
        for index in range(len(self.git) - 1, -1, -1):
            earlier = self.git[index]
            if earlier.verb == "commit" and earlier.outcome == "done":
                return
            if earlier.outcome == "failed" and earlier.verb != "commit" and "CONFLICT" in earlier.call.output:
                self.git[index] = replace(earlier, outcome="done", line=action.line)

    def _read_log(self, look: Look) -> None:
        """A check whose output went to a file is settled when that file is read."""
        orders = {
            order
            for path in look.paths
            for log, order in self._logged_runs.get(base_name(path).lower(), {}).items()
            if same_file(log, path)
        }
        if not orders:
            return
        tallies = read_tallies(look.call.output)
        first, last = bisect_left(self.runs, min(orders), key=_ORDER), bisect_right(self.runs, max(orders), key=_ORDER)
        for index, run in enumerate(self.runs[first:last], first):
            if run.order in orders and run.outcome in ("unknown", "running", "done"):
                own = tuple(tally for tally in tallies if tally.kind == run.kind)
                outcome, line = by_tallies(own) if own and run.outcome != "done" else (run.outcome, run.line)
                outcome = "unknown" if outcome == "running" else outcome
                self.runs[index] = replace(run, outcome=outcome, line=line, tallies=own or run.tallies)


def _insert(effects: list[E], effect: E) -> None:
    index = len(effects)
    while index and effects[index - 1].order > effect.order:
        index -= 1
    effects.insert(index, effect)


def _withdraw(effects: list[E], call: Call) -> None:
    start = len(effects)
    while start and effects[start - 1].call.number >= call.number:
        start -= 1
    effects[start:] = [effect for effect in effects[start:] if effect.call.number != call.number]
