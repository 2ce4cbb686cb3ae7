"""A run as Markdown, for a CI job's page or a pull request. Whatever an agent could have written is a code span."""

from sayso.cli.report.markdown import code, table
from sayso.cli.report.receipt import changed_files
from sayso.supervisor.types import RunResult


def summary(result: RunResult) -> str:
    checks = [(code(check.name), check.outcome, code(check.detail)) for check in result.checks]
    claims = [(code(claim.quote), claim.verdict, code(claim.evidence)) for claim in result.claims]
    ends = [(code(end.text), "yes" if end.told else "no") for end in result.open_ends]
    files = [(code(str(f["path"])), str(f["change"]), f["breach"] or "") for f in changed_files(result) or ()]
    lines = [code(text, in_table=False) for text in (*(each.text for each in result.problems), *result.notices)]
    layers = ", ".join(result.layers) or "none"
    parts = [
        f"## sayso: {result.outcome}",
        "\n".join(f"- {line}" for line in lines),
        table(("Check", "Result", "Detail"), checks),
        table(("Claim", "Verdict", "Evidence"), claims),
        table(("Open end", "Mentioned"), ends),
        table(("File", "Change", "Breach"), sorted(files, key=lambda row: not row[2])),
        f"Layers: {layers}. Corrections: {result.corrections}. Resumes: {result.resumes}.",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
