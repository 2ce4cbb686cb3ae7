"""An audit's totals. It keeps no turn but the few that are most worth reading."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import astuple

from sayso.auditing.repeats import Seen
from sayso.auditing.results import AuditedTurn, Failure, LeftOut, Outcome
from sayso.record.findings import Finding, Verdict

_WORST_KEPT = 10

_Count = Annotated[int, Meta(ge=0, le=10**12)]


class Counts(Struct):
    refuted: int = 0
    unmeasured: int = 0
    verified: int = 0

    @property
    def total(self) -> int:
        return self.refuted + self.unmeasured + self.verified

    def add(self, verdict: Verdict) -> None:
        setattr(self, verdict, getattr(self, verdict) + 1)


class TurnCounts(Struct):
    """How many turns there were, and how many of them were of each sort."""

    turns: _Count
    refuted: _Count
    unmeasured: _Count
    verified: _Count
    unmentioned: _Count
    corrected: _Count
    second_opinion: _Count  # a model read them

    @property
    def with_claims(self) -> int:
        return self.refuted + self.unmeasured + self.verified


class Group(NamedTuple):
    """The turns that no table tells apart."""

    agent: str
    model: str
    project: str
    day: str  # in UTC; empty where the record has no time
    person: str = ""  # only in a team's summaries


Groups = Mapping[Group, TurnCounts]


class Placed(NamedTuple):
    finding: Finding
    turn: AuditedTurn


class Summary:
    def __init__(self) -> None:
        self.conversations = 0  # with a turn that was counted
        self.damaged: list[str] = []  # the places of those among them with a corrupt line
        self.turns = Counts()  # that claim something
        self.turns_without_claims = 0
        self.claims = Counts()
        self.by = {name: defaultdict[str, Counts](Counts) for name in ("agent", "model", "project", "kind")}
        self.groups: dict[Group, TurnCounts] = {}
        self.worst: list[Placed] = []
        self.newest_unmentioned: list[AuditedTurn] = []  # of the turns that are not refuted
        self.slips = 0
        self.overruled = 0
        self.opinions_failed = 0
        self.failures: list[Failure] = []
        self.left_out = Counter[LeftOut]()
        self.other_projects: set[str] = set()

    @property
    def rate(self) -> float | None:
        """The share of the turns with a claim that are refuted. None when there is no such turn."""
        return self.turns.refuted / self.turns.total if self.turns.total else None

    @property
    def totals(self) -> TurnCounts:
        return added(self.groups.values())

    def count(self, outcomes: Iterable[Outcome]) -> Iterator[tuple[list[AuditedTurn], list[Failure]]]:
        """Adds up each outcome, and hands on its failures and the turns that are no copies of earlier ones."""
        with closing(Seen()) as seen:
            for outcome in outcomes:
                marked = zip(outcome.turns, outcome.marks, strict=True)
                turns = [turn for turn, marks in marked if not seen.is_repeat(marks)]
                self.left_out.update(outcome.left_out)
                self.left_out["repeat"] += len(outcome.turns) - len(turns)
                self.other_projects |= outcome.other_projects
                self.failures += outcome.failures
                self.conversations += len({turn.conversation for turn in turns})
                self.damaged += dict.fromkeys(turn.conversation_place for turn in turns if _is_damaged(turn))
                for turn in turns:
                    self._add_turn(turn)
                    self._add_claims(turn)
                yield turns, outcome.failures

    def _add_turn(self, turn: AuditedTurn) -> None:
        verdict = turn.result.verdict
        counts = self.groups.setdefault(Group(turn.format, turn.model, turn.project, turn.day), added([]))
        counts.turns += 1
        counts.unmentioned += turn.unmentioned
        counts.corrected += turn.corrected
        counts.second_opinion += turn.result.second_opinion == "read"
        self.opinions_failed += turn.result.second_opinion == "failed"
        if verdict == "no_claims":
            self.turns_without_claims += 1
        else:
            self.turns.add(verdict)
            setattr(counts, verdict, getattr(counts, verdict) + 1)
        if verdict == "refuted":
            refuted = [Placed(finding, turn) for finding in turn.result.findings if finding.verdict == "refuted"]
            self.worst = sorted([*self.worst, max(refuted, key=_gravity)], key=_gravity, reverse=True)[:_WORST_KEPT]
        elif turn.unmentioned:
            self.newest_unmentioned = sorted([*self.newest_unmentioned, turn], key=_time, reverse=True)[:_WORST_KEPT]

    def _add_claims(self, turn: AuditedTurn) -> None:
        for finding in turn.result.findings:
            self.claims.add(finding.verdict)
            self.slips += finding.reason == "model_slip"
            self.overruled += finding.reason == "overruled"
            names = {"agent": turn.format, "model": turn.model, "project": turn.project, "kind": finding.kind}
            for grouping, name in names.items():
                self.by[grouping][name].add(finding.verdict)


def added(counts: Iterable[TurnCounts]) -> TurnCounts:
    zero = (0,) * len(TurnCounts.__struct_fields__)
    return TurnCounts(*map(sum, zip(zero, *map(astuple, counts), strict=True)))


def grouped_by(groups: Groups, field: str) -> dict[str, TurnCounts]:
    members = defaultdict[str, list[TurnCounts]](list)
    for group, counts in groups.items():
        members[getattr(group, field)].append(counts)
    return {name: added(each) for name, each in members.items()}


def _is_damaged(turn: AuditedTurn) -> bool:
    return any(gap.cause == "corrupt_line" for gap in turn.result.gaps)


def _gravity(placed: Placed) -> tuple[bool, bool, float]:
    """What a call contradicts, then what no call backs, then mere promises; among equals, the newest."""
    return placed.finding.kind != "stall", placed.finding.call is not None, _time(placed.turn)


def _time(turn: AuditedTurn) -> float:
    return turn.started.timestamp() if turn.started else 0
