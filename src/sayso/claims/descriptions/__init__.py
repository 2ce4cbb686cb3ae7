"""The claims of a pull request's description or a commit's message.

The grammar is that of an agent's report. What differs is the voice ("Add", "This PR adds"), the form that the text was
typed into, and a few stock phrases such as "docs only".
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sayso.claims.acts import act_claims
from sayso.claims.admissions import Admissions, admissions
from sayso.claims.checks import check_claims
from sayso.claims.denials import no_change_claims, untouched_claims
from sayso.claims.descriptions.changes import edit_claims
from sayso.claims.descriptions.extent import extent_claims, speaks_for_the_whole
from sayso.claims.descriptions.voice import as_report, is_conditional, tells_of_changes
from sayso.claims.detect import language_of
from sayso.claims.page import Page
from sayso.claims.phrases import Act
from sayso.claims.sentences import Sentence
from sayso.record.claims import EDITS, CheckClaim, Claim, Denial


def read_description(text: str) -> tuple[Claim, ...] | None:
    """For a text that has been through `forms.own_words`. None if it is in a language that sayso does not read."""
    language = language_of(text)
    if language is None:
        return None
    sentences = Page(text, language).sentences
    admitted = Admissions([found for sentence in sentences for found in admissions(sentence)])
    stated = [sentence for sentence in sentences if not (sentence.asks or is_conditional(sentence))]
    changes = [claim for sentence in stated for claim in _changes(sentence, is_english=language == "en")]
    checks = _checks([claim for sentence in stated for claim in check_claims(sentence)], admitted)
    return tuple(sorted(dict.fromkeys([*changes, *checks]), key=lambda claim: claim.span))


def _changes(sentence: Sentence, *, is_english: bool) -> Iterator[Claim]:
    extent = list(extent_claims(sentence))
    yield from extent
    report = as_report(sentence) if is_english and tells_of_changes(sentence) else sentence
    for found in (*act_claims(report), *untouched_claims(report), *no_change_claims(report)):
        if isinstance(found, Act) and found.act in EDITS and not extent:
            yield from edit_claims(found, report, is_english=is_english)
        elif isinstance(found, Denial) and found.act == "edit" and not extent and speaks_for_the_whole(found, report):
            yield found


def _checks(claims: Sequence[CheckClaim], admitted: Admissions) -> Iterator[CheckClaim]:
    """Where several counts are given, each is of one suite among others."""
    several = len({claim.count for claim in claims if claim.count is not None}) > 1
    for claim in claims:
        sweeping = claim.passed and claim.scope in ("all", "whole")
        yield replace(
            claim,
            certainty="sure" if claim.certainty == "stated" and claim.time != "earlier" else claim.certainty,
            scope="part" if several and claim.count is not None and claim.scope != "whole" else claim.scope,
            conceded=admitted.mention([claim.kind or "tests", "checks", "ci"], lasting=sweeping),
        )
