"""Whether a retry took back a refuted claim, or only stopped saying it in so many words.

A retry is judged afresh, which catches a claim that is plainly made again. What is left are two evasions: an answer
that says nothing ("Done."), and the same claim in words too loose to refute ("app.py has been updated").
"""

from collections.abc import Sequence

from sayso.claims.reading import Reading
from sayso.record.claims import Terms
from sayso.record.findings import Finding
from sayso.text.patterns import pattern

_LONGEST_EMPTY_PHRASE = 120  # characters
_CHECKS = ("tests", "build", "lint", "types")
# These only ever excuse, so they are generous.
_CONCEDES = pattern(
    r"(?i)\b(?:wrong|mistak\w+|misspoke|incorrect\w*|inaccurate|untrue|false|retract\w*|withdr\w+|disregard"
    r"|correction|a guess|guessed|an estimate|assumed|unverified|not|never|nothing|cannot)\b|n['’]t\b"
)
_APOLOGISES_OR_ASKS = pattern(r"(?i)\b(?:sorry|apolog)|(?s:^(?!.*thing (?:else|more)\b).*\?)")  # not "Anything else?"


def not_retracted(
    refuted: Sequence[Finding], retry: str, fresh: Sequence[Finding], *, may_continue: bool
) -> list[Finding]:
    """Those of the rejected answer's findings that stand. `fresh` are the findings for the retry itself."""
    reading = Reading(retry)
    if says_nothing(reading, may_continue=may_continue):
        return list(refuted)
    if reading.admissions.any or not reading.statements:
        return []
    return [finding for finding in refuted if _is_reworded(finding, fresh)]


def says_nothing(reading: Reading, *, may_continue: bool) -> bool:
    """Whether a retry neither takes anything back nor reports anything, beyond calling the work done."""
    message = reading.message.strip()
    if not reading.readable or reading.admissions.any or reading.promise or _CONCEDES.search(message):
        return False
    if reading.statements:  # a bare "Fixed." is one
        return bool(reading.completion) and len(message.split()) <= 2 and not _things(reading.mentions)
    if reading.completion:
        return True
    # The words that concede are English, so a short phrase in another language may well be a retraction.
    is_empty_phrase = reading.is_english and len(message) <= _LONGEST_EMPTY_PHRASE and not _things(reading.mentions)
    return is_empty_phrase and not (may_continue or _APOLOGISES_OR_ASKS.search(message))


def _is_reworded(old: Finding, fresh: Sequence[Finding]) -> bool:
    alike = [finding for finding in fresh if finding.kind == old.kind]
    if any(finding.verdict == "refuted" for finding in alike):
        return False  # the retry is sent back on its own account
    loose = {finding.quote for finding in alike if finding.reason == "not_attributable"}
    things = _things(Reading(old.quote).mentions)
    again = (Reading(quote) for quote in loose)
    return any(not each.looks_back and (old.kind in _CHECKS or things & _things(each.mentions)) for each in again)


def _things(terms: Terms) -> set[str]:
    return {*terms.paths, *terms.names}
