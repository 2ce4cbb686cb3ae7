"""What goes into a decision, and what comes out."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.effects.declared import Declared
from sayso.record.findings import Finding, Kind
from sayso.second_opinion.settings import OpinionSettings

MOST_CORRECTIONS = 2  # a third makes models stop working and invent confessions
CONTRACT_CORRECTIONS = ("contract_correction", "board_correction")  # the rules by which a contract sends back

Mode = Literal["enforce", "warn", "off"]
ClosingLine = Literal["unmentioned", "always", "never"]
Step = Literal["allow", "note", "correct", "replace"]


class Settings(Struct, frozen=True, kw_only=True):
    mode: Mode = "enforce"
    ignore: tuple[Kind, ...] = ()
    block_shortcuts: bool = False  # placeholders and weakened tests are corrected rather than noted
    open_ends: ClosingLine = "unmentioned"  # when the person gets a line about how the turn ended
    declared: Declared = Declared()
    keep_days: int = 30
    withheld: str = ""  # an application's own words in place of an answer that is withheld
    second_opinion: OpinionSettings = OpinionSettings()


class Activity(Struct, frozen=True):
    """How much the agent did in a turn."""

    calls: int
    edits: int  # the calls that changed a file


class GuardDecision(Struct, frozen=True, kw_only=True):
    step: Step
    rule: str  # a key of `sayso.guard.decisions.RULES`
    findings: tuple[Finding, ...] = ()  # those that it rests on, the costliest first
    message: str = ""  # the correction for the agent, or the answer that replaces the agent's
    notice: str = ""  # for the person, outside the answer


class Progress(Struct, frozen=True, kw_only=True):
    """What the guard has already done in this turn."""

    corrections: int = 0  # how often the agent was sent back, for whatever cause
    contract_corrections: int = 0  # those of them that were about the contract alone
    stall_corrected: bool = False
    board_corrected: bool = False
    rejected: str = ""  # the answer that was last sent back, until the turn is settled
    dismissed: frozenset[tuple[str, str]] = frozenset()  # the reason and masked quote of each finding called wrong
    known_open_ends: frozenset[str] = frozenset()  # the texts that the person has had in this conversation

    @property
    def claim_corrections(self) -> int:
        return self.corrections - self.contract_corrections

    def after(self, decision: GuardDecision, answer: str) -> "Progress":
        if decision.step != "correct":
            return self if decision.rule == "retry_under_way" else replace(self, rejected="")
        counted = replace(self, corrections=self.corrections + 1)
        if decision.rule in CONTRACT_CORRECTIONS:
            return replace(
                counted,
                contract_corrections=self.contract_corrections + 1,
                board_corrected=self.board_corrected or decision.rule == "board_correction",
                rejected="",
            )
        stalls = [finding.kind == "stall" for finding in decision.findings]
        return replace(
            counted,
            stall_corrected=self.stall_corrected or any(stalls),
            rejected=self.rejected if all(stalls) else answer,
        )
