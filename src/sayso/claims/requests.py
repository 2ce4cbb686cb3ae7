"""What the person asked for, as far as that tells a report of new work from a recap or an answer."""

from sayso.claims.detect import language_of
from sayso.claims.page import Page
from sayso.claims.sentences import Sentence, any_has
from sayso.record.claims import EDITS, Request

_LONGEST_REQUEST = 2000  # characters; the rest of a long request is pasted material


def read_request(request: str) -> Request:
    text = request[:_LONGEST_REQUEST]
    sentences = Page(text, language_of(text) or "en").sentences
    tokens = [token for sentence in sentences for token in sentence.tokens]
    # In a long request the middle is pasted material, whose questions and verbs are not the person's.
    own = sentences if len(sentences) <= 6 else [*sentences[:2], sentences[-1]]
    said = [token for sentence in own for token in sentence.tokens]
    stated = [token for sentence in own if not sentence.asks for token in sentence.tokens]
    orders = any(_orders_an_edit(sentence) for sentence in own)
    return Request(
        acts=frozenset(token.value(sort) for token in said if "did" not in token.tags for sort in ("act:", "thing:")),
        reports=frozenset(token.value("act:") for token in stated if "did" in token.tags),
        orders_an_edit=orders,
        wants_no_action=any_has(said, "no_action") and not orders,
        asks=not orders and (any_has(said, "question", "recap", "act:read") or any_has(said[:1], "relative", "be")),
        recaps=any_has(said, "recap") and not (orders and (any_has(said, "path", "name") or len(said) > 12)),
        wants_a_text=any_has(said, "drafting"),
        wants_an_explanation=any_has(said, "explaining") and not orders and not any_has(said, "act:run"),
        asks_why=any_has(said, "why") and not orders,
        sets_a_rule=any_has(said, "standing"),
        mentions_stub=any_has(tokens, "stub"),
        mentions_skipping=any_has(tokens, "skip"),
    )


def _orders_an_edit(sentence: Sentence) -> bool:
    """An imperative, or "can you ..." and the like, with a verb of changing."""
    verbs = (at for at, token in enumerate(sentence.tokens) if "do" in token.tags and token.value("act:") in EDITS)
    return any(_is_an_order(sentence, at) for at in verbs)


def _is_an_order(sentence: Sentence, verb: int) -> bool:
    if sentence.words.verb_last and not sentence.asks:
        return not sentence.has("not")
    before = sentence.tokens[sentence.segment(verb).start : verb]
    if any_has(sentence.tokens[: verb + 2], "not"):
        return False
    if sentence.asks and not any_has(before, "polite"):
        return False
    opens = all(word.has("filler", "polite", "good", "let", "and") for word in before)
    continues = any_has(before[:1], "do") and any_has(before[-1:], "and")  # "commit and update the log"
    return opens or continues or any_has(before[-1:], "polite", "let")
