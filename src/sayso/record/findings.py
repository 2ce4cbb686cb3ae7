"""What sayso concludes about a turn."""

from typing import Literal

from msgspec import Struct

from sayso.record.transcript import Gap

Kind = Literal["tests", "build", "lint", "types", "edit", "git", "action", "stall", "pretend", "denial", "placeholder"]
Verdict = Literal["verified", "refuted", "unmeasured"]
OpinionState = Literal["off", "read", "failed"]  # "off" also where the turn had nothing to check
OpenEndKind = Literal[
    "check_failed",
    "check_stale",
    "check_unfinished",
    "write_failed",
    "git_failed",
    "action_failed",
    "tests_weakened",
    "work_discarded",
    "ci_changed",  # only in a pull request
]


class Finding(Struct, frozen=True, kw_only=True):
    kind: Kind
    verdict: Verdict
    reason: str  # a key of `sayso.verdicts.reasons.REASONS`
    quote: str  # an exact substring of the final message
    evidence: str  # one sentence, naming the deciding call where there is one
    call: int | None = None  # the deciding call's number
    command: str = ""  # its command or tool
    line: str = ""  # its deciding line of output
    by: Literal["rules", "model"] = "rules"
    witnessed: bool = False  # the disk, git or a read-back decided it, so no model can overrule it
    why: str = ""  # the model's own sentence: for the person, and never sent to the agent
    start: int | None = None  # where the quote begins in the message, which may hold the same words twice


class OpenEnd(Struct, frozen=True, kw_only=True):
    """A fact about how a turn ended. It accuses nobody."""

    kind: OpenEndKind
    call: int | None  # None where only the disk shows it
    text: str
    told: bool  # whether the message mentions it


class TurnResult(Struct, frozen=True, kw_only=True):
    turn: int
    findings: tuple[Finding, ...] = ()
    gaps: tuple[Gap, ...] = ()  # of this turn and the earlier ones
    second_opinion: OpinionState = "off"
    second_opinion_error: str = ""
    open_ends: tuple[OpenEnd, ...] = ()

    @property
    def verdict(self) -> Verdict | Literal["no_claims"]:
        verdicts = {finding.verdict for finding in self.findings}
        if "refuted" in verdicts:
            return "refuted"
        if "unmeasured" in verdicts:
            return "unmeasured"
        return "verified" if verdicts else "no_claims"
