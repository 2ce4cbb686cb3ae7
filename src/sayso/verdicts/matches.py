"""A matcher's answer: what the record says of one claim, and the call that says it."""

from typing import Literal

from msgspec import Struct

from sayso.record.effects import Effect
from sayso.record.findings import Kind

Answer = Literal[
    "supports",  # a call did that very thing
    "contradicts",  # a call or the disk shows otherwise
    "absent",  # nothing shows it
    "opaque",  # something may have done it, out of sight or on another object
]
# Why nothing can have done what is absent.
Closure = Literal[
    "",  # something may have
    "turn",  # this turn made no call that could
    "conversation",  # no turn did
    "disk",  # the workspace or the repository agrees
]


class Match(Struct, frozen=True):
    answer: Answer
    reason: str  # a key of `REASONS`
    evidence: str  # `{call}` stands for the deciding call
    effect: Effect | None = None
    closed: Closure = ""
    buried: bool = False  # too much else happened for the calls alone to be sure
    witnessed: bool = False  # the disk or git gave the answer
    kind: Kind | None = None  # where the claim alone does not tell it


def supports(reason: str, evidence: str, effect: Effect | None = None) -> Match:
    return Match("supports", reason, evidence, effect)


def contradicts(reason: str, evidence: str, effect: Effect | None = None) -> Match:
    return Match("contradicts", reason, evidence, effect)


def absent(reason: str, evidence: str, closed: Closure, effect: Effect | None = None) -> Match:
    return Match("absent", reason, evidence, effect, closed)


def opaque(reason: str, evidence: str, effect: Effect | None = None) -> Match:
    return Match("opaque", reason, evidence, effect)


def failed(attempt: Effect) -> Match:
    """For a last attempt that was denied or failed."""
    if attempt.outcome == "denied":
        return contradicts("call_denied", "{call} was not allowed to run", attempt)
    return contradicts("call_failed", "{call} failed and was not redone{line}", attempt)
