"""What the person asked for, as far as that tells a report of new work from a recap, a review or an answer."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from sayso.claims.checks import check_claims
from sayso.claims.detect import language_of
from sayso.claims.page import Page
from sayso.claims.sentences import Sentence, any_has
from sayso.record.claims import EDITS

_LONGEST_REQUEST = 1200  # characters; the rest of a long request is pasted material
_OPENS_A_QUESTION = ("relative", "be", "was", "past", "perfect")


class Request(Struct, frozen=True, kw_only=True):
    orders: frozenset[str]  # acts; "edit" stands for every sort of change, and "pr" for opening a pull request
    reports: frozenset[str]  # acts that it mentions as done; "checks" where it says that some passed
    urges: bool  # it orders, agrees to or politely asks for something
    asks: bool  # a question, or a wish for a summary or review, with no change ordered
    recaps: bool  # it wants an account of earlier work
    wants_no_action: bool
    wants_a_text: bool  # a draft or translation, whose "I" is not the agent
    wants_an_explanation: bool  # of how something works
    sets_a_rule: bool  # "from now on"
    mentions_stub: bool
    mentions_skipping: bool


def read_request(request: str, offer: str = "") -> Request:
    """`offer` is the agent's previous message: a plain "yes" orders what its closing question proposed."""
    sentences = _sentences(request[:_LONGEST_REQUEST])
    tokens = [token for sentence in sentences for token in sentence.tokens]
    # In a long request the middle is pasted material, whose questions and verbs are not the person's.
    own = sentences if len(sentences) <= 6 else [*sentences[:2], sentences[-1]]
    said = [token for sentence in own for token in sentence.tokens]
    orders = {act for sentence in own for act in _acts(sentence, _ordered_verbs(sentence))}
    if any_has(said, "assent") and all(token.has("assent", "polite", "good", "mark") for token in said):
        orders |= _proposed(offer)
    edits = "edit" in orders
    reports = {token.value("act:") for each in own if not each.asks for token in each.tokens if "did" in token.tags}
    passed = any(claim.passed for each in sentences if not each.asks for claim in check_claims(each))
    questions = any_has(said, "question") or any_has(said[:1], *_OPENS_A_QUESTION)
    return Request(
        orders=frozenset(orders),
        reports=frozenset(reports | ({"checks"} if passed else set())),
        urges=bool(orders) or any_has(tokens, "assent", "polite", "let"),
        asks=not edits and (any_has(said, "recap", "act:read") or (questions and orders <= {"look"})),
        recaps=any_has(said, "recap") and not (edits and (any_has(said, "path", "name") or len(said) > 12)),
        wants_no_action=any_has(said, "no_action") and not edits,
        wants_a_text=any_has(said, "drafting"),
        wants_an_explanation=any_has(said, "explaining") and not edits and not any_has(said, "act:run"),
        sets_a_rule=any_has(said, "standing"),
        mentions_stub=any_has(tokens, "stub"),
        mentions_skipping=any_has(tokens, "skip"),
    )


def _sentences(text: str) -> list[Sentence]:
    return Page(text, language_of(text) or "en").sentences


def _proposed(offer: str) -> set[str]:
    closing = [sentence for sentence in _sentences(offer[-300:])[-1:] if sentence.asks]
    return {
        act
        for sentence in closing
        if not any(token.text == "or" for token in sentence.tokens)
        for act in _acts(sentence, [at for at, token in enumerate(sentence.tokens) if "do" in token.tags])
    }


def _acts(sentence: Sentence, verbs: Sequence[int]) -> Iterator[str]:
    for at in verbs:
        act, rest = sentence.tokens[at].value("act:"), sentence.tokens[at + 1 : at + 4]
        thing = next((token.value("thing:") for token in rest if token.value("thing:")), "")
        if act in ("create", "edit", "open") and thing in ("pr", "issue", "branch", "commit", "tag"):
            yield thing
        elif act != "create" or not any_has(sentence.tokens[at + 1 : at + 6], "forge_text", "recap"):  # wants a text
            yield "edit" if act in EDITS else act


def _ordered_verbs(sentence: Sentence) -> list[int]:
    return [at for at, token in enumerate(sentence.tokens) if "do" in token.tags and _is_an_order(sentence, at)]


def _is_an_order(sentence: Sentence, verb: int) -> bool:
    """An imperative, or a verb after "can you" and the like."""
    if sentence.words.verb_last and not sentence.asks:
        return not sentence.has("not")
    before = sentence.tokens[sentence.segment(verb).start : verb]
    if any_has(sentence.tokens[: verb + 2], "not"):
        return False
    if sentence.asks and not any_has(before, "polite"):
        return False
    opens = all(word.has("filler", "polite", "good", "let", "and", "assent") for word in before)
    continues = any_has(before[:3], "do") and any_has(before[-2:], "and")  # "commit and then update the log"
    return opens or continues or any_has(before[-1:], "polite", "let")
