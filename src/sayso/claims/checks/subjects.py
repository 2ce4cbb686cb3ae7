"""Which checks a result is about."""

from collections.abc import Iterator

from sayso.claims.checks.results import KINDS, NOUNS, is_command
from sayso.claims.sentences import Sentence, any_has
from sayso.claims.tokens import Token
from sayso.text.paths import is_code, is_test

# Words that can stand between a check and its result.
LINKS = (
    *("be", "was", "filler", "all", "perfect", "colon"),
    *("total", "tick", "ornament", "counter", "particle", "yields"),
)
_MAY_FOLLOW_A_CHECK = (
    *LINKS,
    *("aside", "purpose", "earlier", "ever", "mark", "and", "prep"),
    *("good", "tail", "errors", "number", "code", "did", "self"),
)
_NAME_NOTHING = (*LINKS, "number", "pronoun", "none", "tail", "good", "act:run")


def is_subject(sentence: Sentence, index: int) -> bool:
    """A check's name that heads its phrase: not the "test" of "test data"."""
    tokens, token = sentence.tokens, sentence.tokens[index]
    if not (token.has(*NOUNS) or is_command(token) or _names_check(sentence, token)):
        return False
    if index + 1 == len(tokens) or not sentence.words.spaced or "code" in token.tags:
        return True
    following = tokens[index + 1]
    if following.has(*KINDS) or (token.has("ci", "hook") and following.has("checks", "hook")):
        return False
    return following.has(*_MAY_FOLLOW_A_CHECK)


def _names_check(sentence: Sentence, token: Token) -> bool:
    """A test file, or a script such as `test:unit`."""
    if "path" in token.tags:
        return is_test(token.text) and is_code(token.text)
    if "code" not in token.tags and ":" not in token.text:
        return False
    return not sentence.words.phrases.get(token.text.partition(":")[0], frozenset()).isdisjoint(KINDS)


def subjects_before(sentence: Sentence, start: int, index: int) -> list[int]:
    """The subject of the result at `index`, and the others that "and" or commas list with it."""
    result = sentence.tokens[index]
    if "clause" in result.tags or ("errors" in result.tags and result.has(*KINDS)):
        return [index]  # "compiles" and "type errors" name their own check
    return _listed_before(sentence, start, index)


def _listed_before(sentence: Sentence, start: int, index: int) -> list[int]:
    tokens = sentence.tokens
    subjects: list[int] = []
    other_noun = False  # passed since the last subject or "and"; the result is then about that noun
    for at in _backwards_outside_brackets(tokens, start, index):
        token = tokens[at]
        if is_subject(sentence, at) and (
            not other_noun or (not subjects and tokens[at + 1].has("prep", "colon", "act:run"))
        ):
            named_before = "checks" in token.tags and at > start and tokens[at - 1].has(*KINDS, "code")  # "lint checks"
            subjects += [] if named_before else [at]
            other_noun = False
        elif token.has("and", "comma") and sentence.words.spaced:
            if other_noun and not subjects and not any_has(tokens[at:index], "dash"):
                break
            other_noun = False
        elif token.has("bad", "relative") or (subjects and _opens_the_list(token)):
            has_an_object = "did" in token.tags and token.value("act:") != "run"  # "added tests and lint passes"
            return subjects[:-1] if has_an_object and len(subjects) > 1 else subjects
        elif sentence.words.spaced and not token.has(*_NAME_NOTHING):
            other_noun = True
    return subjects


def _backwards_outside_brackets(tokens: list[Token], start: int, index: int) -> Iterator[int]:
    depth = 0
    for at in range(index - 1 - (index > 0 and "open" in tokens[index - 1].tags), start - 1, -1):
        depth += ("close" in tokens[at].tags) - ("open" in tokens[at].tags)
        if not depth and "open" not in tokens[at].tags:
            yield at


def _opens_the_list(token: Token) -> bool:
    return token.has("verb", "prep", "colon", "be", "was") and not token.has("some")


def subjects_after(sentence: Sentence, index: int) -> list[int]:
    """As in "✅ Tests", "clean build" and "All green: 84 tests"."""
    tokens, result = sentence.tokens, sentence.tokens[index]
    opens = index == 0 or tokens[index - 1].has("number", "all", "mark", "and", "self", "filler")
    only_a_bullet = "tick" in result.tags and any_has(tokens[index + 1 :], "good", "bad", "did", "errors")
    if not opens or only_a_bullet or "errors" in result.tags:
        return []
    for at in range(index + 1, min(index + 6, len(tokens))):
        if is_subject(sentence, at):
            return [] if any_has(tokens[at + 1 : at + 2], "did", "be") else [at]
        passes_the = tokens[at].text == "the" and "passes" in result.tags
        if not (passes_the or tokens[at].has("number", "all", "colon", "unit", "whole", "tail")):
            break
    return []
