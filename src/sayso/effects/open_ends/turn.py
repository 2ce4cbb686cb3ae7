"""The effects of one turn, and a fact that is drawn from them."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct

from sayso.effects.ledger import Ledger, since
from sayso.record.effects import CheckRun, Effect, FileChange
from sayso.record.findings import OpenEndKind
from sayso.record.transcript import Turn
from sayso.text.paths import base_name, is_scratch

E = TypeVar("E", bound=Effect)
MAY_HAVE_WORKED = ("done", "unknown", "running")
_MOST_NAMED = 3


class Fact(Struct, frozen=True, kw_only=True):
    """An open end, with the words by which a message might refer to it."""

    kind: OpenEndKind
    call: int | None
    text: str
    topic: str = ""  # a kind of check, or a git verb
    names: tuple[str, ...] = ()  # files, tests, programs and tools
    count: int | None = None  # of failures


class TurnEffects:
    """What the agent and its subagents did in the turn, without what the person ran."""

    def __init__(self, turn: Turn, ledger: Ledger) -> None:
        self.ledger = ledger
        self.request = turn.request
        self.first_call = turn.calls[0].number if turn.calls else 0
        self.runs = [run for run in self._own(ledger.runs, turn) if not run.echoed]
        self.git = self._own(ledger.git, turn)
        self.actions = self._own(ledger.actions, turn)
        self.unseen = self._own(ledger.unseen, turn)
        self.looks = self._own(ledger.looks, turn)
        self.changes = self._own(ledger.changes, turn)
        self.edits = [change for change in self.changes if change.outcome == "done" and self.in_project(change)]

    def _own(self, effects: list[E], turn: Turn) -> list[E]:
        found = since(effects, self.first_call) if turn.calls else []
        return [effect for effect in found if effect.call.actor != "user"]

    def in_project(self, change: FileChange) -> bool:
        real = change.certain and not change.no_op and change.how != "touch"
        return real and not is_scratch(change.path, self.ledger.workspace)

    def may_have_run_unseen(self, run: CheckRun, after: tuple[int, int]) -> bool:
        """A script or a subagent that names the check may have run it again."""
        words = {run.kind.removesuffix("s"), run.runner.rpartition(" ")[2], "check", "verify"}
        later = (hidden for hidden in self.unseen if hidden.order > after and hidden.what not in ("program", "tool"))
        return any(word in hidden.text for hidden in later for word in words)


def run_names(run: CheckRun) -> tuple[str, ...]:
    return (*run.runner.split()[-1:], *(tally.runner for tally in run.tallies))


def listed(paths: Iterable[str]) -> str:
    """ "a.py, b.py, c.py and 2 more" """
    names = list(dict.fromkeys(map(base_name, paths)))
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
