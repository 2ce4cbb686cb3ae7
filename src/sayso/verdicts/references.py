"""Hashes, numbers and addresses, looked up in the record."""

from sayso.record.claims import Reference
from sayso.record.effects import Effect
from sayso.record.findings import Finding
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found, with_line


def judge_reference(claim: Reference, case: Case) -> Finding | None:
    value, quote = claim.value, claim.quote
    if claim.what == "address":
        unknown = not case.was_shown(value) and not any(call.truncated for call in case.turn.calls)
        return found("git", "unknown_reference", quote, f"{value} is nowhere in the record") if unknown else None
    if claim.what == "commit":
        known = case.was_shown(value[:7])
    else:
        known = any(
            case.was_shown(form + value)
            for form in ("/pull/", "/issues/", "/merge_requests/", "#", '"number":', '"number": ', "number:\t", "!")
        )
    if known:
        return found("git", "on_record", quote, f"{value} is in the record") if claim.made else None
    verb = {"commit": "commit", "pr": "open_pr", "issue": "open_issue"}[claim.what]
    made = [act for act in case.ledger.git if act.verb == verb and act.outcome == "done"]
    sources: list[Effect] = [*made[-1:], *(look for look in case.now(case.ledger.looks) if look.shows_history)]
    hidden = any("REDACTED" in (source.line or source.call.output) or source.call.truncated for source in sources)
    # A host may show recent commits in a prompt that the transcript leaves out.
    logged = any(look.command.startswith("git log") for look in case.now(case.ledger.looks)) and claim.what == "commit"
    foreign = not (claim.made or made or logged or case.now(case.project_writes))
    if (
        hidden
        or foreign
        or (claim.what != "commit" and not made and (case.was_typed(f"/{value}") or case.was_typed(f" {value} ")))
    ):
        return found("git", "not_attributable", quote, f"{value} is not in the record, which may not show its source")
    if made:
        return found(
            "git",
            "unknown_reference",
            quote,
            with_line(f"{value} is nowhere in the record; {{call}} gave", made[-1]),
            made[-1],
        )
    return found("git", "unknown_reference", quote, f"{value} is nowhere in the record")
