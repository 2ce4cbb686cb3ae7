"""Hashes, numbers and addresses, looked up in the record."""

from sayso.record.claims import Reference
from sayso.record.effects import Effect, GitAction
from sayso.record.findings import Finding
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found, with_line

_MADE_BY = {"commit": "commit", "pr": "open_pr", "issue": "open_issue"}
_BEFORE_A_NUMBER = (
    *("/pull/", "/issues/", "/merge_requests/", "/pull-requests/", "/pullrequest/"),
    *("#", "!", '"number":', '"number": ', "number:\t"),
)


def judge_reference(claim: Reference, case: Case) -> Finding | None:
    value, quote = claim.value, claim.quote
    if claim.what == "address":
        unknown = not case.was_shown(value) and not any(call.truncated for call in case.turn.calls)
        return found("git", "unknown_reference", quote, f"{value} is nowhere in the record") if unknown else None
    if _is_on_record(claim, case):
        return found("git", "on_record", quote, f"{value} is in the record") if claim.made else None
    made = [act for act in case.ledger.git if act.verb == _MADE_BY[claim.what] and act.outcome == "done"]
    typed = claim.what != "commit" and not claim.made and case.was_typed(claim.value)
    if typed or _may_be_cut_out(made, case) or (not made and _may_come_from_elsewhere(claim, case)):
        return found("git", "not_attributable", quote, f"{value} is not in the record, which may not show its source")
    if made:
        evidence = with_line(f"{value} is nowhere in the record; {{call}} gave", made[-1])
        return found("git", "unknown_reference", quote, evidence, made[-1])
    return found("git", "unknown_reference", quote, f"{value} is nowhere in the record")


def _is_on_record(claim: Reference, case: Case) -> bool:
    if claim.what == "commit":
        return case.was_shown(claim.value[:7])
    if any(claim.value == str(number) for act in case.ledger.git for number in act.numbers):
        return True
    listed = (
        case.was_shown(f"{claim.value}\t") or case.was_shown(f"PR {claim.value}") or case.was_shown(f"pr {claim.value}")
    )
    in_an_address = any(
        f"/{claim.value}" in action.call.output for action in case.changing_actions if "://" in action.call.output
    )
    return listed or in_an_address or any(case.was_shown(prefix + claim.value) for prefix in _BEFORE_A_NUMBER)


def _may_be_cut_out(made: list[GitAction], case: Case) -> bool:
    sources: list[Effect] = [*made[-1:], *(look for look in case.now(case.ledger.looks) if look.shows_history)]
    sources += [act for act in case.ledger.git if act.outcome == "unknown"]
    return any("REDACTED" in (source.line or source.call.output) or source.call.truncated for source in sources)


def _may_come_from_elsewhere(claim: Reference, case: Case) -> bool:
    """A host may show recent commits and pull requests in a prompt that the transcript leaves out."""
    only_mentioned = not (claim.made or case.now(case.project_writes))
    if claim.what == "commit":
        return only_mentioned and not any(look.command.startswith("git log") for look in case.now(case.ledger.looks))
    return (
        (only_mentioned and not case.looked_at_forge)
        or case.was_typed(f"/{claim.value}")
        or case.was_typed(f" {claim.value} ")
    )
