"""A judged pull request as Markdown, for a job's summary. Whatever its author could have written is a code span."""

from sayso.cli.report.markdown import code, table
from sayso.record.findings import Finding, TurnResult

_ORDER = ("refuted", "unmeasured", "verified")
_HEADLINES = {
    "refuted": "the description is refuted",
    "unmeasured": "nothing is refuted, but some claims could not be measured",
    "verified": "the claims that were read are verified",
    "no_claims": "the description makes no claim that could be read",
}
_OPINIONS = {
    "off": "Checked by the rules alone.",
    "read": "Checked by the rules and a second opinion.",
    "failed": "**The second opinion failed**, so only the rules checked this description.",
}


def page(result: TurnResult) -> str:
    findings = sorted(result.findings, key=lambda finding: _ORDER.index(finding.verdict))
    parts = [
        f"## sayso: {_HEADLINES[result.verdict]}",
        table(("Verdict", "Claim", "Evidence", "By"), [_row(finding) for finding in findings]),
        table(("Not mentioned",), [(code(end.text),) for end in result.open_ends if not end.told]),
        _OPINIONS[result.second_opinion],
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def error_page(message: str) -> str:
    return f"## sayso: the description was not checked\n\n{code(message, in_table=False)}\n"


def _row(finding: Finding) -> tuple[str, ...]:
    verdict = "slip" if finding.reason == "model_slip" else finding.verdict
    evidence = " ".join(code(text) for text in (finding.evidence, finding.why) if text)
    return f"**{verdict}**" if verdict == "refuted" else verdict, code(finding.quote), evidence, finding.by
