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
    """As in "no errors", "0 failed", "no lint errors" and "failures: 0". "Failed: no network" gives a cause."""
    tokens = sentence.tokens
    near = tokens[max(index - 2, 0) : index]
    if len(near) == 2 and not near[1].has(*NOUNS, "counter", "some"):
        near = near[1:]
    after = [token for token in tokens[index + 1 : index + 3] if not token.has("colon", "particle")][:1]
    follows = not sentence.words.spaced or any_has(tokens[index + 1 : index + 2], "colon")
    if sentence.words.spaced and any_has(after, "none") and after[0].text != "0":
        follows = follows and all(token.has("mark", "did") for token in tokens[index + 3 : index + 4])
    return any("none" in token.tags or token.text == "0" for token in [*near, *(after if follows else [])])


def is_good(sentence: Sentence, index: int) -> bool:
    tokens, token = sentence.tokens, sentence.tokens[index]
    if "errors" in token.tags and token.text != "warnings":
        return _are_all_fixed(tokens, index) or _are_none_at_all(sentence, index)
    if "compiles" in token.tags and index + 1 < len(tokens) and _is_an_object(tokens[index + 1]):
        return False  # "it compiles every chapter" says what the code does
    if not token.has("good", "passes"):
        return "number" in token.tags and _is_a_full_score(sentence, index)
    is_noun_or_aim = index > 0 and tokens[index - 1].has("det", "to")  # "a pass", "to pass"
    if index + 1 < len(tokens):
        following = tokens[index + 1]
        if "final" in token.tags and not following.has("mark", "tick", "number", "particle", "and"):
            return False
        if sentence.words.spaced and "passes" in token.tags:
            return not is_noun_or_aim and not _is_handed_over(following)
        if sentence.words.spaced and not following.tags:  # "a clean design" is no result; "is clean today" is
            return token.has("tick", "clause") or (index > 0 and tokens[index - 1].has("be", "was"))
    return "good" in token.tags and (not is_noun_or_aim or "clause" in token.tags)


def _is_a_full_score(sentence: Sentence, index: int) -> bool:
    """As in "Tests: 34/34", with nothing after it."""
    tokens, (passed, _, total) = sentence.tokens, sentence.tokens[index].text.partition("/")
    stands_alone = any_has(tokens[index - 1 : index], "colon") and all(
        "mark" in each.tags for each in tokens[index + 1 :]
    )
    return passed == total != "0" and stands_alone and sentence.has("tests") and not sentence.has("good", "bad", "prep")


def _are_all_fixed(tokens: Sequence[Token], index: int) -> bool:
    """As in "all lint errors are fixed"."""
    before, after = tokens[max(index - 3, 0) : index], tokens[index + 1 : index + 4]
    all_of_a_check = any_has(before, "all") and index >= 2 and tokens[index - 1].has("lint", "types")
    return all_of_a_check and any_has(after, "act:fix") and any_has(after, "did")


def _are_none_at_all(sentence: Sentence, index: int) -> bool:
    """Unlike "no errors in `a.py`"."""
    following = sentence.tokens[index + 1 : index + 2]
    return is_zero(sentence, index) and not any_has(following, "path", "into", "reference")


def _is_an_object(following: Token) -> bool:
    return not following.has("mark", "and", "filler", "prep", "good", "none", "tick") or "to" in following.tags


def _is_handed_over(following: Token) -> bool:
    """As in "passes the value to"; a command is passed as a check is."""
    is_an_object = following.has("det", "code", "name", "pronoun", "quoted", "path")
    return (is_an_object or following.text in ("through", "to")) and not is_command(following)


def is_asserted(sentence: Sentence, index: int) -> bool:
    tokens, segment = sentence.tokens, sentence.segment(index)
    before, after = tokens[segment.start : index], tokens[index + 1 : segment.stop]
    if sentence.is_unreal(index) or any_has(after, "if") or _is_relative(before):
        return False
    before = _own_statement(before)
    if any_has(before, "not") or (sentence.words.verb_last and any_has(after, "not")):
        return False
    if "errors" not in tokens[index].tags and any_has(before, "none") and not any_has(before, "errors"):
        return False  # "no tests pass"
    return sentence.words.free_order or not _is_an_instruction(sentence, index)


def _own_statement(before: list[Token]) -> list[Token]:
    """In "nothing was skipped and all 60 pass", the "nothing" has a verb of its own."""
    joints = (at for at in range(len(before) - 1, 0, -1) if before[at].text != "or" and "and" in before[at].tags)
    joint = next(joints, 0)
    has_a_subject = any_has(before[joint + 1 : joint + 2], "all", "det", "number", *NOUNS)
    return before[joint:] if has_a_subject and any_has(before[:joint], "was", "perfect", "did") else before


def _is_an_instruction(sentence: Sentence, index: int) -> bool:
    """As in "check that the tests pass"."""
    tokens, clause = sentence.tokens, sentence.clause(index)
    start = max((at + 1 for at in range(clause.start, index) if "dash" in tokens[at].tags), default=clause.start)
    return start < index and "do" in tokens[start].tags and not tokens[start].has(*NOUNS, "report")


def is_short_of_all(tokens: Sequence[Token]) -> bool:
    """As in "46/48 pass" and "46 of 48 tests pass", which own up to the other two. `tokens` lead up to the result."""
    if any("number" in token.tags and len(set(token.text.split("/"))) > 1 for token in tokens[-2:]):
        return True
    numbers = {token.text for token in tokens if "number" in token.tags}
    return len(numbers) > 1 and any(token.text in ("of", "out of") for token in tokens)


def _is_relative(before: Sequence[Token]) -> bool:
    """Whether it is "tests that pass", which describes them, rather than "confirmed that tests pass"."""
    return any("relative" in token.tags and "did" not in previous.tags for previous, token in pairwise(before))
