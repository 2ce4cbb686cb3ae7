"""What a model made of a turn, and how that is joined with the findings of the rules."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from sayso.record.findings import Finding, OpinionState, TurnResult


class Opinion(Struct, frozen=True, kw_only=True):
    state: OpinionState = "off"
    findings: tuple[Finding, ...] = ()  # with citations that were checked
    clears: bool = False  # a fit model read the whole message, and accused nothing that matters
    unseen: frozenset[int] = frozenset()  # the calls that it was not shown with their output
    dropped: tuple[str, ...] = ()  # a line for each accusation that misquoted the record
    error: str = ""  # why it failed
    is_unusable: bool = False  # it was reached, but gave no usable answer on this turn
    notice: str = ""  # what the person is told of that; empty while the model is paused


def joined(findings: Sequence[Finding], opinion: Opinion) -> tuple[Finding, ...]:
    """The rules' findings, revised, and then the model's.

    | The rules              | The model                   | Result                 |
    | refute from the record | found nothing that matters  | unmeasured             |
    | refute from a call     | was not shown that call     | it stands              |
    | refute from the disk   | anything                    | it stands              |
    | verify a sentence      | found that sentence untrue  | only the model's stays |
    """
    kept = (
        _overruled(finding) if _overrules(opinion, finding) else finding
        for finding in findings
        if not (finding.verdict == "verified" and overlaps(finding, opinion.findings))
    )
    return (*kept, *opinion.findings)


def with_opinion(result: TurnResult, opinion: Opinion) -> TurnResult:
    findings = joined(result.findings, opinion)
    return replace(result, findings=findings, second_opinion=opinion.state, second_opinion_error=opinion.error)


def overlaps(finding: Finding, others: Iterable[Finding]) -> bool:
    """Whether one of the others is about the same words."""
    return any(finding.quote in other.quote or other.quote in finding.quote for other in others)


def _overrules(opinion: Opinion, finding: Finding) -> bool:
    is_open_to_it = not finding.witnessed and finding.call not in opinion.unseen
    return opinion.clears and finding.verdict == "refuted" and is_open_to_it


def _overruled(finding: Finding) -> Finding:
    evidence = f"{finding.evidence}; but the second opinion found nothing untrue that matters"
    return replace(finding, verdict="unmeasured", reason="overruled", evidence=evidence)
