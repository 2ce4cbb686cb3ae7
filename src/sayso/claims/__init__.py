"""Prose to claims: what a message asserts, admits and promises. The record plays no part here."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from sayso.claims.acts import act_claims
from sayso.claims.admissions import admissions
from sayso.claims.checks import check_claims
from sayso.claims.cues import cues
from sayso.claims.denials import only_claims, untouched_claims
from sayso.claims.detect import language_of
from sayso.claims.page import Page
from sayso.claims.promises import closing_promise
from sayso.claims.references import references
from sayso.claims.sentences import Sentence, anchors_of, any_has
from sayso.record.claims import EDITS, Claim, Reading, Request

_LONGEST_REQUEST = 4000  # characters; the rest of a long request is pasted material


def read_message(message: str, request: str = "") -> Reading:
    """The request's language stands in where the message is too short to show its own."""
    language = language_of(message, fallback="")
    language = language_of(message, language_of(request)) if language == "" else language
    if language is None:
        return Reading(message=message, readable=False)
    page = Page(message, language)
    stated = [sentence for sentence in page.sentences if not sentence.asks]
    promise, immediate = closing_promise(page.sentences)
    return Reading(
        message=message,
        claims=tuple(dict.fromkeys(claim for sentence in stated for claim in _claims(sentence)))
        + tuple(claim for line in page.status_lines() for claim in _framed_claims(line)),
        cues=tuple(cue for sentence in stated for cue in cues(sentence)),
        admissions=tuple(found for sentence in page.sentences for found in admissions(sentence)),
        blocks=tuple(page.blocks()),
        mentions=anchors_of([token for sentence in page.sentences for token in sentence.tokens]),
        completion=next((sentence.quote() for sentence in stated if _calls_it_done(sentence)), ""),
        opening=_opening(stated[0]) if stated and stated[0] is page.sentences[0] else "",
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
    # In a long request the middle is pasted material, whose questions and verbs are not the person's.
    own = sentences if len(sentences) <= 6 else [*sentences[:2], sentences[-1]]
    said = [token for sentence in own for token in sentence.tokens]
    orders = any(_orders_an_edit(sentence) for sentence in own)
    return Request(
        acts=frozenset(token.value(sort) for token in said if "did" not in token.tags for sort in ("act:", "thing:")),
        reports=frozenset(
            token.value("act:")
            for sentence in own
            if not sentence.asks
            for token in sentence.tokens
            if "did" in token.tags
        ),
        orders_an_edit=orders,
        wants_no_action=any_has(said, "no_action") and not orders,
        asks=not orders and (any_has(said, "question", "recap", "act:read") or any_has(said[:1], "relative", "be")),
        recaps=any_has(said, "recap") and not orders,
        mentions_stub=any_has(tokens, "stub"),
        mentions_skipping=any_has(tokens, "skip"),
    )


def _orders_an_edit(sentence: Sentence) -> bool:
    """An imperative, or "can you ..." and the like, with a verb of changing."""
    tokens = sentence.tokens
    for index, token in enumerate(tokens):
        if "do" in token.tags and token.value("act:") in EDITS and not sentence.has("not"):
            before = tokens[sentence.segment(index).start : index]
            opens = all(word.has("filler", "polite", "good", "let", "and") for word in before) or any_has(
                before[-1:], "polite", "let"
            )
            if (opens and (not sentence.asks or any_has(before, "polite"))) or (
                sentence.words.verb_last and not sentence.asks
            ):
                return True
    return False


def _claims(sentence: Sentence) -> Iterator[Claim]:
    claims = [*act_claims(sentence), *check_claims(sentence), *untouched_claims(sentence), *only_claims(sentence)]
    yield from claims
    yield from references(sentence, claims)


def _framed_claims(line: Sentence) -> Iterator[Claim]:
    yield from (replace(claim, vague=True) for claim in check_claims(line))
    yield from references(line, ())


def _calls_it_done(sentence: Sentence) -> bool:
    return sentence.setting.mood == "plain" and any(
        "done" in token.tags and not sentence.is_unreal(index) and not sentence.has("not", "none", "other")
        for index, token in enumerate(sentence.tokens)
    )


def _opening(sentence: Sentence) -> Literal["", "done", "cheer"]:
    words = [token for token in sentence.tokens if not token.has("mark", "tick")]
    if len(words) > 2:
        return ""
    return (
        "done" if any_has(words, "done") and not any_has(words, "not") else "cheer" if any_has(words, "cheer") else ""
    )


def _moves_directory(sentence: Sentence) -> bool:
    """As in "I changed the working directory to ..."."""
    words = [token for token in sentence.tokens if not token.has("det", "filler", "self", "prep")]
    moved = len(words) > 1 and "did" in words[0].tags and words[0].has("act:edit", "act:move")
    return moved and "directory" in words[1].tags and sentence.has("to")
