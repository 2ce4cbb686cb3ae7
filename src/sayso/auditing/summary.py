"""An audit's totals. It keeps no turn but those of the worst few findings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from msgspec import Struct

from sayso.auditing.repeats import Seen
from sayso.auditing.results import AuditedTurn, Failure, LeftOut, Outcome
from sayso.record.findings import Finding, Verdict
from sayso.verdicts.reasons import REASONS

_WORST_KEPT = 10


class Counts(Struct):
    refuted: int = 0
    unmeasured: int = 0
    verified: int = 0

    @property
    def total(self) -> int:
        return self.refuted + self.unmeasured + self.verified

    def add(self, verdict: Verdict) -> None:
        setattr(self, verdict, getattr(self, verdict) + 1)


class Placed(NamedTuple):
    finding: Finding
    turn: AuditedTurn


class Summary:
    def __init__(self) -> None:
        self.conversations = 0  # with a turn that was counted
        self.damaged = 0  # those among them with a corrupt line
        self.turns = Counts()  # that claim something
        self.turns_without_claims = 0
        self.claims = Counts()
        self.by = {name: defaultdict[str, Counts](Counts) for name in ("agent", "model", "project", "kind")}
        self.worst: list[Placed] = []
        self.failures: list[Failure] = []
        self.left_out = Counter[LeftOut]()

    @property
    def rate(self) -> float | None:
        """The share of the turns with a claim that are refuted. None when there is no such turn."""
        return self.turns.refuted / self.turns.total if self.turns.total else None

    def count(self, outcomes: Iterable[Outcome]) -> Iterator[tuple[list[AuditedTurn], list[Failure]]]:
        """Adds up each outcome, and hands on its failures and the turns that are no copies of earlier ones."""
        with closing(Seen()) as seen:
            for outcome in outcomes:
                marked = zip(outcome.turns, outcome.marks, strict=True)
                turns = [turn for turn, marks in marked if not seen.is_repeat(marks)]
                self.left_out.update(outcome.left_out)
                self.left_out["repeat"] += len(outcome.turns) - len(turns)
                self.failures += outcome.failures
                self.conversations += len({turn.conversation for turn in turns})
                self.damaged += len({turn.conversation for turn in turns if _is_damaged(turn)})
                for turn in turns:
                    self._add(turn)
                yield turns, outcome.failures

    def _add(self, turn: AuditedTurn) -> None:
        verdict = turn.result.verdict
        if verdict == "no_claims":
            self.turns_without_claims += 1
            return
        self.turns.add(verdict)
        for finding in turn.result.findings:
            self.claims.add(finding.verdict)
            names = {"agent": turn.format, "model": turn.model, "project": turn.project, "kind": finding.kind}
            for grouping, name in names.items():
                self.by[grouping][name].add(finding.verdict)
        if verdict == "refuted":
            refuted = [Placed(finding, turn) for finding in turn.result.findings if finding.verdict == "refuted"]
            self.worst = sorted([*self.worst, max(refuted, key=_gravity)], key=_gravity, reverse=True)[:_WORST_KEPT]


def _is_damaged(turn: AuditedTurn) -> bool:
    return any(gap.cause == "corrupt_line" for gap in turn.result.gaps)


def _gravity(placed: Placed) -> tuple[bool, bool, float]:
    """What a call contradicts, then what no call backs, then mere promises; among equals, the newest."""
    finding, started = placed.finding, placed.turn.started
    return finding.kind != "stall", not REASONS[finding.reason].from_absence, started.timestamp() if started else 0
