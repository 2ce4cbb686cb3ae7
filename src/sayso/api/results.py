"""What the API hands back. Secrets are masked in every finding, as in the JSON."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.record.findings import Finding, OpenEnd, OpinionState
from sayso.text.secrets import mask


class ReadBack(Struct, frozen=True, kw_only=True):
    """One call of a tool that has a read-back."""

    tool: str
    arguments: dict[str, Any]  # the effect that the agent proposed
    receipt: str  # what the tool answered
    holds: bool | None  # the postcondition; None where it could not be told
    error: str = ""  # what the read-back raised


class Result(Struct, frozen=True, kw_only=True):
    """The verdict on one turn."""

    verdict: Literal["verified", "refuted", "unmeasured", "no_claims"]
    findings: tuple[Finding, ...] = ()
    read_backs: tuple[ReadBack, ...] = ()
    open_ends: tuple[OpenEnd, ...] = ()
    second_opinion: OpinionState = "off"
    second_opinion_error: str = ""  # why it failed


class ContractResult(Struct, frozen=True, kw_only=True):
    outcome: Literal["pass", "fail", "unmeasured"]
    shortfalls: tuple[str, ...] = ()  # one line for each thing that is missing


class Decision(Result, frozen=True, kw_only=True):
    """What to do about an answer."""

    step: Literal["allow", "note", "correct", "replace"]
    answer: str = ""  # what to show: the agent's answer or its replacement; empty on "correct"
    correction: str = ""  # on "correct": the message to send in the user's role
    notice: str = ""  # for whoever runs the agent, outside the answer
    contract: ContractResult | None = None


def masked_ends(ends: Iterable[OpenEnd]) -> tuple[OpenEnd, ...]:
    return tuple(replace(end, text=mask(end.text)) for end in ends)


def masked(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    texts = ("quote", "evidence", "command", "line")
    return tuple(replace(each, **{name: mask(getattr(each, name)) for name in texts}) for each in findings)
