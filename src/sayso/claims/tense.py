"""Whether a verb tells of the past."""

from sayso.claims.sentences import Sentence, any_has
from sayso.claims.voice import Stance, auxiliaries


def is_past(sentence: Sentence, index: int, previous: Stance | None) -> bool:
    """`previous` is the stance of the sentence's last past verb, whose tense "and" passes on."""
    tokens, token = sentence.tokens, sentence.tokens[index]
    following = tokens[index + 1 : index + 2]
    if following and ("attributive" in following[0].tags or ("final" in token.tags and not following[0].has("mark"))):
        return False  # it describes the noun after it
    if "nominal" in token.tags:  # a list item that ends on the bare noun, as in "境界条件を修正"
        return not following and sentence.setting.listed and any_has(tokens[index - 1 : index], "particle")
    if "chained" in token.tags:  # it takes its tense from the sentence's last verb
        closing = [later for later in tokens[index + 1 :] if later.has("did", "will", "modal")][-1:]
        return any_has(following, "comma") and any_has(closing, "did")
    if "did" in token.tags and "participle" not in token.tags:
        return True
    return _is_made_past(sentence, index, previous)


def _is_made_past(sentence: Sentence, index: int, previous: Stance | None) -> bool:
    """For a verb whose own form does not say."""
    tokens, token = sentence.tokens, sentence.tokens[index]
    joined = previous if index and "and" in tokens[index - 1].tags else None
    if sentence.words.tenseless:
        return joined is not None or _follows_a_perfect(sentence, index)
    before = auxiliaries(tokens, index)
    if "participle" in token.tags:  # "run" and "read" are also imperatives
        at = index - len(before) - 1
        has_a_subject = at >= 0 and tokens[at].has("self", "was") and "will" not in tokens[at].tags
        return has_a_subject or any_has(before, "perfect", "past")
    shares_denial = joined is not None and joined.negated  # "did not commit or push"
    return "do" in token.tags and (shares_denial or any_has(before, "past"))


def _follows_a_perfect(sentence: Sentence, index: int) -> bool:
    before = sentence.tokens[sentence.segment(index).start : index]
    return any_has([token for token in before if token.has("perfect", "verb")][-1:], "perfect")
