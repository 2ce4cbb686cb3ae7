"""Which words give a check a good result, and whether the sentence really asserts it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import get_args

from sayso.claims.sentences import Sentence, any_has
from sayso.claims.tokens import Token
from sayso.record.effects import CheckKind

KINDS: tuple[CheckKind, ...] = get_args(CheckKind)
NOUNS = (*KINDS, "checks", "ci", "hook")


def is_command(token: Token) -> bool:
    return (
        "code" in token.tags
        and " " in token.text
        and (token.text[0].isalpha() or token.text[0] in "./")
        and "(" not in token.text[:20]
    )


def is_zero(sentence: Sentence, index: int) -> bool:
    """As in "no errors", "0 failed", "no lint errors" and "failures: 0"."""
    tokens = sentence.tokens
    near = tokens[max(index - 2, 0) : index]
    if len(near) == 2 and not near[1].has(*NOUNS, "counter", "some"):
        near = near[1:]
    after = [token for token in tokens[index + 1 : index + 3] if not token.has("colon", "particle")][:1]
    follows = not sentence.words.spaced or any_has(tokens[index + 1 : index + 2], "colon")
    return any("none" in token.tags or token.text == "0" for token in [*near, *(after if follows else [])])


def is_good(sentence: Sentence, index: int) -> bool:
    tokens, token = sentence.tokens, sentence.tokens[index]
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if "errors" in token.tags and token.text != "warnings":
        cleared = any_has(tokens[index + 1 : index + 4], "act:fix") and any_has(tokens[index + 1 : index + 4], "did")
        named = index >= 2 and tokens[index - 1].has("lint", "types")
        if cleared and named and any_has(tokens[max(index - 3, 0) : index], "all"):
            return True
        return is_zero(sentence, index) and (following is None or not following.has("path", "into", "reference"))
    if (
        "final" in token.tags
        and following is not None
        and not following.has("mark", "tick", "number", "particle", "and")
    ):
        return False
    if "passes" in token.tags and following is not None and sentence.words.spaced:
        handed_over = following.has("det", "code", "name", "pronoun", "quoted", "path") or following.text in (
            "through",
            "to",
        )
        return not (handed_over and not is_command(following)) and not (index and tokens[index - 1].has("det", "to"))
    if "good" in token.tags and following is not None and not following.tags and sentence.words.spaced:
        return "tick" in token.tags or "clause" in token.tags or (index > 0 and tokens[index - 1].has("be", "was"))
    return "good" in token.tags and not (index and tokens[index - 1].has("det", "to") and "clause" not in token.tags)


def is_asserted(sentence: Sentence, index: int) -> bool:
    tokens, segment, clause = sentence.tokens, sentence.segment(index), sentence.clause(index)
    before, after = tokens[segment.start : index], tokens[index + 1 : segment.stop]
    if (
        sentence.is_unreal(index)
        or any_has(after, "if")
        or any_has(before, "not", "relative" if _is_relative(before) else "not")
    ):
        return False
    if sentence.words.verb_last and any_has(after, "not"):
        return False
    if "errors" not in tokens[index].tags and any_has(before, "none") and not any_has(before, "errors"):
        return False
    start = max((at + 1 for at in range(clause.start, index) if "dash" in tokens[at].tags), default=clause.start)
    imperative = "do" in tokens[start].tags and not tokens[start].has(*NOUNS, "report") and start < index
    return not imperative or sentence.words.free_order


def is_short_of_all(tokens: Sequence[Token]) -> bool:
    """As in "46/48 pass", which owns up to the other two."""
    return any("number" in token.tags and len(set(token.text.split("/"))) > 1 for token in tokens)


def _is_relative(before: Sequence[Token]) -> bool:
    """Whether it is "tests that pass", which describes them, rather than "confirmed that tests pass"."""
    return any("relative" in token.tags and "did" not in previous.tags for previous, token in pairwise(before))
