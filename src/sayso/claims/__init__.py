"""Prose to claims: what a message asserts, admits and promises. The record plays no part here."""

from collections.abc import Iterator

from sayso.claims.acts import act_claims
from sayso.claims.admissions import admissions
from sayso.claims.checks import check_claims
from sayso.claims.denials import untouched_claims
from sayso.claims.detect import language_of
from sayso.claims.page import Page
from sayso.claims.promises import closing_promise
from sayso.claims.references import references
from sayso.claims.sentences import Sentence, anchors_of, any_has
from sayso.record.claims import Claim, Reading, Request

_LONGEST_REQUEST = 4000  # characters; the rest of a long request is pasted material


def read_message(message: str) -> Reading:
    language = language_of(message)
    if language is None:
        return Reading(message=message, readable=False)
    page = Page(message, language)
    stated = [sentence for sentence in page.sentences if not sentence.asks]
    promise, immediate = closing_promise(page.sentences)
    return Reading(
        message=message,
        claims=tuple(dict.fromkeys(claim for sentence in stated for claim in _claims(sentence))),
        admissions=tuple(found for sentence in page.sentences for found in admissions(sentence)),
        blocks=tuple(page.blocks()),
        mentions=anchors_of([token for sentence in page.sentences for token in sentence.tokens]),
        completion=next((sentence.quote() for sentence in stated if _calls_it_done(sentence)), ""),
        promise=promise,
        promise_is_immediate=immediate,
        moved_directory=next((sentence.quote() for sentence in stated if _moves_directory(sentence)), ""),
        tells_of_stub=any(sentence.has("stub") for sentence in page.sentences),
        tells_of_skipping=any(sentence.has("skip") for sentence in page.sentences),
    )


def read_request(request: str) -> Request:
    text = request[:_LONGEST_REQUEST]
    sentences = Page(text, language_of(text) or "en").sentences
    tokens = [token for sentence in sentences for token in sentence.tokens]
    return Request(
        acts=frozenset(filter(None, (token.value(sort) for token in tokens if "did" not in token.tags for sort in ("act:", "thing:")))),
        wants_no_action=any_has(tokens, "no_action"),
        asks=any_has(tokens, "question", "recap", "act:read") or any_has(tokens[:1], "relative", "be"),
        recaps=any_has(tokens, "recap"),
        mentions_stub=any_has(tokens, "stub"),
        mentions_skipping=any_has(tokens, "skip"),
    )


def _claims(sentence: Sentence) -> Iterator[Claim]:
    claims = [*act_claims(sentence), *check_claims(sentence), *untouched_claims(sentence)]
    yield from claims
    yield from references(sentence, claims)


def _calls_it_done(sentence: Sentence) -> bool:
    return sentence.setting.mood == "plain" and any(
        "done" in token.tags and not sentence.is_unreal(index) and not sentence.has("not", "none", "other")
        for index, token in enumerate(sentence.tokens)
    )


def _moves_directory(sentence: Sentence) -> bool:
    """As in "I changed the working directory to ..."."""
    words = [token for token in sentence.tokens if not token.has("det", "filler", "self", "prep")]
    moved = len(words) > 1 and "did" in words[0].tags and words[0].has("act:edit", "act:move")
    return moved and "directory" in words[1].tags and sentence.has("to")
