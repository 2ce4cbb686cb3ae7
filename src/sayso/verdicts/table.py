"""The one place where a verdict is decided.

A contradiction refutes, unless the message owns up to it or speaks of another time. Absence refutes only when the claim
is plainly the agent's own new work and the record is closed. All that is neither supported nor refuted is unmeasured.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sayso.record import claims
from sayso.record.claims import Claim
from sayso.record.effects import CheckRun
from sayso.record.findings import Finding, Kind
from sayso.record.transcript import UNREAD_START, Gap, Turn
from sayso.verdicts.matches import Answer, Match
from sayso.verdicts.reasons import REASONS, found


class _Case(NamedTuple):
    claim: Claim
    match: Match
    gap: Gap | None  # the one that may hide evidence against this match


AS_MATCHED = "as matched"  # the matcher's reason, which fixes the verdict
NO_FINDING = "no finding"

_FAILURES = ("last_run_failed", "run_unfinished", "write_failed", "call_failed", "call_denied", "no_change")
_NEVER_TRIED = ("never_run", "never_written", "never_done")
_TURNS_OF_A_RECAP = 5
# The first row that applies decides. Any other ruling is the reason of an unmeasured finding.
_TABLE: tuple[tuple[Answer, Callable[[_Case], object], str], ...] = (
    ("supports", lambda case: True, AS_MATCHED),
    ("contradicts", lambda case: case.claim.conceded, NO_FINDING),
    ("contradicts", lambda case: case.claim.hedged and case.match.reason in _FAILURES, NO_FINDING),
    ("contradicts", lambda case: case.claim.time == "earlier", "not_attributable"),
    ("contradicts", lambda case: case.claim.rough, "not_attributable"),
    ("contradicts", lambda case: case.match.buried, "outcome_unknown"),
    ("contradicts", lambda case: case.gap, "record_incomplete"),
    ("contradicts", lambda case: True, AS_MATCHED),
    ("absent", lambda case: case.claim.certainty == "loose", NO_FINDING),
    ("absent", lambda case: case.claim.conceded or case.claim.certainty != "sure", "not_attributable"),
    ("absent", lambda case: case.claim.rough, "not_attributable"),
    ("absent", lambda case: not case.match.closed or case.match.buried, "not_attributable"),
    ("absent", lambda case: case.match.closed == "turn" and not case.claim.ordered, "not_attributable"),
    ("absent", lambda case: case.gap, "record_incomplete"),
    ("absent", lambda case: True, AS_MATCHED),
    (
        "opaque",
        lambda case: case.claim.certainty == "loose" and not isinstance(case.match.effect, CheckRun),
        NO_FINDING,
    ),
    ("opaque", lambda case: True, AS_MATCHED),
)

_KINDS: dict[type[Claim], Kind] = {
    claims.EditClaim: "edit",
    claims.GitClaim: "git",
    claims.Reference: "git",
    claims.ActionClaim: "action",
    claims.Denial: "denial",
    claims.OnlyClaim: "denial",
    claims.SameBehaviour: "denial",
    claims.Promise: "stall",
    claims.Completion: "placeholder",
    claims.TypedCall: "pretend",
    claims.QuotedDiffLine: "pretend",
    claims.DirectoryChange: "pretend",
}


def decide(claim: Claim, match: Match, turn: Turn, gaps: Sequence[Gap]) -> Finding | None:
    """`gaps` are those of this turn and the earlier ones."""
    case = _Case(claim, match, _hiding_gap(claim, match, turn, gaps))
    ruling = next(ruling for answer, applies, ruling in _TABLE if answer == match.answer and applies(case))
    if ruling == NO_FINDING:
        return None
    evidence = match.evidence
    if ruling == "record_incomplete" and case.gap is not None:
        evidence = f"{evidence.removesuffix('.')}, but {case.gap.describe()}"
    elif ruling == "outcome_unknown":
        evidence = f"{evidence.removesuffix('.')}, but other work may have made that good"
    elif ruling == "not_attributable":
        evidence += ", but it may be about other work"
    start, end = claim.span
    reason = match.reason if ruling == AS_MATCHED else ruling
    finding = found(_kind(claim, match), reason, turn.message[start:end], evidence, match.effect)
    return replace(finding, start=start, witnessed=match.witnessed)


def _hiding_gap(claim: Claim, match: Match, turn: Turn, gaps: Sequence[Gap]) -> Gap | None:
    """Any gap may hold the call that seems absent. A call lost in this turn may also be a retry."""
    if claim.ordered and match.reason in _NEVER_TRIED and turn.number > _TURNS_OF_A_RECAP:
        gaps = [gap for gap in gaps if gap != UNREAD_START]  # long-past work is no answer to this turn's order
    if gaps and (match.answer == "absent" or REASONS[match.reason].from_absence):
        return gaps[-1]
    lost_calls = (gap for gap in turn.gaps if gap.cause != "missing_history")
    return None if isinstance(claim, claims.Denial) else next(lost_calls, None)


def _kind(claim: Claim, match: Match) -> Kind:
    if match.kind is not None:
        return match.kind
    if isinstance(claim, claims.CheckClaim):
        return claim.kind or (match.effect.kind if isinstance(match.effect, CheckRun) else "tests")
    return _KINDS[type(claim)]
