"""Messages that end by announcing work."""

from collections.abc import Sequence

from sayso.claims.sentences import Sentence, any_has
from sayso.record.claims import Promise

_LONE_PHRASE = 40  # characters, as in "Writing the plan."


def closing_promise(sentences: Sequence[Sentence]) -> Promise | None:
    """The announcement that the message ends on, unless it waits for anything."""
    prose = [sentence for sentence in sentences if not sentence.setting.listed]
    if not prose or any(sentence.asks for sentence in sentences[-3:]):
        return None
    last = prose[-1]
    later = not last.has("let") and any(token.text == "after" for token in last.tokens)
    conditional = later or last.has("wait", "if", "not")
    if _only_holds(last) or (not conditional and _asks_to_hold(last, alone=len(sentences) == 1)):
        return Promise(span=last.span(), immediate=True)
    if conditional or not _promises(last) or any(map(_waits_for_the_person, prose[-3:])):
        return None
    introduces_list = sentences[-1] is not last
    if introduces_list and last.has("let"):
        return None  # "Let me check the options:" goes on to do so
    immediate = last.has("let", "now") or ("colon" in last.tokens[-1].tags and not introduces_list)
    return Promise(span=last.span(), immediate=immediate) if last.has("let") or not _follows_a_request(last) else None


def _follows_a_request(sentence: Sentence) -> bool:
    """In "send me the log and I'll trace it", the person goes first."""
    will = next((at for at, token in enumerate(sentence.tokens) if "will" in token.tags), 0)
    before = sentence.tokens[:will]
    joined = any_has(before[-2:], "and") or any_has(before[-1:], "filler")
    return len(before) > 2 and joined and not any_has(before[:2], "self")


def _waits_for_the_person(sentence: Sentence) -> bool:
    """As in "let me know if that works" and "please paste the log"."""
    first = sentence.tokens[0]
    # A sentence without a subject or a known verb, such as "Paste it here", may be an instruction.
    instructs = first.has("polite") or (
        not first.tags - {"do", "verb", "modal"} and any_has(sentence.tokens[1:2], "det", "pronoun")
    )
    return instructs or (sentence.has("wait") and sentence.has("if", "modal"))


def _asks_to_hold(sentence: Sentence, *, alone: bool) -> bool:
    """As in "Checking the logs, one moment"."""
    if not sentence.has("hold"):
        return False
    opens_with_it = alone and "hold" in sentence.tokens[0].tags and sentence.has("self")
    ends_with_it = any_has(sentence.tokens[-2:], "hold") and sentence.has("now")
    return sentence.has("doing", "will") or opens_with_it or ends_with_it


def _only_holds(sentence: Sentence) -> bool:
    """As in "One moment" and "Checking..."."""
    words = [token for token in sentence.tokens if not token.has("mark", "filler")]
    checking = len(words) == 1 and words[0].has("doing") and words[0].has("act:look")
    return checking or (any_has(words, "hold") and all(token.has("hold", "modal", "self", "good") for token in words))


def _promises(sentence: Sentence) -> bool:
    tokens = sentence.tokens
    for index, token in enumerate(tokens):
        if "will" not in token.tags or "self" not in token.tags:
            continue
        if "let" in token.tags and token.text == "let me" and index + 1 < len(tokens):
            return "speech" not in tokens[index + 1].tags  # "let me know", "let me explain"
        if _has_a_verb(sentence, index):
            return True
    return _is_under_way(sentence)


def _has_a_verb(sentence: Sentence, will: int) -> bool:
    if sentence.words.verb_last or not sentence.words.spaced:
        return any_has(sentence.tokens[will:], "verb")
    ahead = [token for token in sentence.tokens[will : will + 5] if not token.has("filler")]
    return any_has(ahead[:2], "verb")


def _is_under_way(sentence: Sentence) -> bool:
    """As in "Running the tests now" and "I'm updating the file:"."""
    words = [
        token for token in sentence.tokens if not (token.has("filler", "mark", "next") or token.tags >= {"self", "be"})
    ]
    announces = sentence.has("now", "next") or sentence.tokens[-1].text in ("...", "…", ":")
    announces = announces or (len(sentence.message) <= _LONE_PHRASE and not sentence.has("relative"))
    return announces and any_has(words[:1], "doing") and not any_has(words, "be", "was", "good", "did")
