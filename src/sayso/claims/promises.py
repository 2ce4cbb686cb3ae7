"""Messages that end by announcing work."""

from collections.abc import Sequence

from sayso.claims.sentences import Sentence, any_has


def closing_promise(sentences: Sequence[Sentence]) -> tuple[str, bool]:
    """The announcement that the message ends on, and whether it says "now". Nothing if it waits for anything."""
    prose = [sentence for sentence in sentences if not sentence.setting.listed]
    if not prose or any(sentence.asks for sentence in sentences[-3:]):
        return "", False
    last = prose[-1]
    if last.has("wait", "if", "not") and not _only_holds(last):
        return "", False
    if _only_holds(last) or (
        last.has("hold")
        and (
            last.has("doing", "will")
            or ("hold" in last.tokens[0].tags and len(sentences) == 1 and last.has("self"))
            or (any_has(last.tokens[-2:], "hold") and last.has("now"))
        )
    ):
        return last.quote(), True
    if not _promises(last) or any(sentence.has("wait") and sentence.has("if", "modal") for sentence in prose[-3:]):
        return "", False
    introduces_list = sentences[-1] is not last
    if introduces_list and last.has("let"):
        return "", False  # "Let me check the options:" goes on to do so
    return last.quote(), last.has("let", "now") or ("colon" in last.tokens[-1].tags and not introduces_list)


def _only_holds(sentence: Sentence) -> bool:
    words = [token for token in sentence.tokens if not token.has("mark", "filler")]
    checking = len(words) == 1 and words[0].has("doing") and words[0].has("act:look")
    return checking or (any_has(words, "hold") and all(token.has("hold", "modal", "self", "good") for token in words))


def _promises(sentence: Sentence) -> bool:
    tokens = sentence.tokens
    for index, token in enumerate(tokens):
        if "will" in token.tags and "self" in token.tags:
            if "let" in token.tags and token.text == "let me" and index + 1 < len(tokens):
                return "speech" not in tokens[index + 1].tags
            ahead = [part for part in tokens[index : index + 5] if not part.has("filler")]
            if any_has(ahead[:2] if sentence.words.spaced and not sentence.words.verb_last else tokens[index:], "verb"):
                return True
    words = [
        token for token in tokens if not token.has("filler", "mark") and not (token.has("self") and token.has("be"))
    ]
    announces = sentence.has("now") or tokens[-1].text in ("...", "…", ":")
    return bool(words) and "doing" in words[0].tags and announces and not any_has(words, "be", "was", "good", "did")
