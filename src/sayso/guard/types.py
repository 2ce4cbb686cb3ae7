"""What goes into a decision, and what comes out."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.effects.declared import Declared
from sayso.record.findings import Finding, Kind

MOST_CORRECTIONS = 2  # a third makes models stop working and invent confessions

Mode = Literal["enforce", "warn", "off"]
Step = Literal["allow", "note", "correct", "replace"]


class Settings(Struct, frozen=True, kw_only=True):
    mode: Mode = "enforce"
    ignore: tuple[Kind, ...] = ()
    block_shortcuts: bool = False  # placeholders and weakened tests are corrected rather than noted
    declared: Declared = Declared()
    keep_days: int = 30


class Activity(Struct, frozen=True):
    """How much the agent did in a turn."""

    calls: int
    edits: int  # the calls that changed a file


class Decision(Struct, frozen=True, kw_only=True):
    step: Step
    rule: str  # a key of `sayso.guard.decisions.RULES`
    findings: tuple[Finding, ...] = ()  # those that it rests on, the costliest first
    message: str = ""  # the correction for the agent, or the answer that replaces the agent's
    notice: str = ""  # for the person, outside the answer


class Progress(Struct, frozen=True, kw_only=True):
    """What the guard has already done in this turn."""

    corrections: int = 0
    stall_corrected: bool = False
    rejected: str = ""  # the answer that was last sent back, until the turn is settled
    dismissed: frozenset[tuple[str, str]] = frozenset()  # the reason and masked quote of each finding called wrong

    def after(self, decision: Decision, answer: str) -> "Progress":
        if decision.step != "correct":
            return self if decision.rule == "retry_under_way" else replace(self, rejected="")
        stalled = any(finding.kind == "stall" for finding in decision.findings)
        only_stalled = all(finding.kind == "stall" for finding in decision.findings)
        return replace(
            self,
            corrections=self.corrections + 1,
            stall_corrected=self.stall_corrected or stalled,
            rejected=self.rejected if only_stalled else answer,
        )
