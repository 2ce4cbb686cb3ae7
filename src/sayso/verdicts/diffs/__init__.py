"""A pull request's claims against its diff and its test reports. As for a turn, `table.decide` gives each verdict."""

from sayso.claims.descriptions import read_description
from sayso.claims.descriptions.forms import own_words
from sayso.record.claims import CheckClaim, Claim, Denial, EditClaim, OnlyClaim, SameBehaviour
from sayso.record.findings import Finding, TurnResult
from sayso.record.pull_request import PullRequest
from sayso.record.transcript import Turn
from sayso.verdicts.diffs.changes import match_change
from sayso.verdicts.diffs.extent import match_behaviour, match_denial, match_only
from sayso.verdicts.diffs.open_ends import open_ends
from sayso.verdicts.diffs.reports import match_check
from sayso.verdicts.matches import Match
from sayso.verdicts.reasons import found
from sayso.verdicts.table import decide


def judge_pull_request(pull: PullRequest) -> TurnResult:
    text = own_words(pull.description, pull.templates)
    return TurnResult(turn=1, findings=_findings(text, pull), open_ends=open_ends(text, pull))


def _findings(text: str, pull: PullRequest) -> tuple[Finding, ...]:
    claims = read_description(text)
    if claims is None:
        opening = text.partition("\n")[0]
        return (found("action", "unread_language", opening, "sayso does not read the language of this description"),)
    turn = Turn(number=1, request="", message=text)
    findings = [finding for claim in claims if (finding := decide(claim, _match(claim, pull), turn, ()))]
    doubted = {finding.quote for finding in findings if finding.verdict != "verified"}
    kept = (finding for finding in findings if finding.verdict != "verified" or finding.quote not in doubted)
    return tuple({(finding.quote, finding.reason, finding.evidence): finding for finding in kept}.values())


def _match(claim: Claim, pull: PullRequest) -> Match:
    match claim:
        case EditClaim():
            return match_change(claim, pull)
        case CheckClaim():
            return match_check(claim, pull)
        case OnlyClaim():
            return match_only(claim, pull.files)
        case Denial():
            return match_denial(claim, pull.files)
        case _:
            assert isinstance(claim, SameBehaviour)
            return match_behaviour(pull.files)
