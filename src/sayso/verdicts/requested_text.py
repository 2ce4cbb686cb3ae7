"""Messages that are a text which the person asked for, rather than a report of work."""

from msgspec.structs import replace

from sayso.record.claims import ActClaim, CheckClaim, Claim
from sayso.record.findings import Finding
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import REASONS


def allowing_for_requested_text(claim: Claim, finding: Finding, case: Case) -> Finding:
    """A draft's "I sent the invoice" and an explanation's "the email has been sent" need no call."""
    if finding.verdict != "refuted" or not REASONS[finding.reason].from_absence or finding.kind == "edit":
        return finding
    if not (_is_drafted(claim, case) or _is_explained(claim, case)):
        return finding
    evidence = f"{finding.evidence}, but the sentence may belong to the text that was asked for"
    return replace(finding, verdict="unmeasured", reason="not_attributable", evidence=evidence)


def _is_drafted(claim: Claim, case: Case) -> bool:
    ordered = isinstance(claim, ActClaim) and claim.act in case.request.acts - case.request.reports
    return not case.turn.calls and case.request.wants_a_text and not ordered


def _is_explained(claim: Claim, case: Case) -> bool:
    if isinstance(claim, CheckClaim):
        describes = claim.passed and claim.count is None and not (claim.command or claim.ran)
    else:
        describes = isinstance(claim, ActClaim) and claim.voice != "own"
    return describes and case.request.wants_an_explanation and not case.now(case.ledger.changes)
