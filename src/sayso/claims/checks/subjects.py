"""Which checks a result is about."""

from sayso.claims.checks.results import KINDS, NOUNS, is_command
from sayso.claims.sentences import Sentence, any_has
from sayso.claims.tokens import Token
from sayso.text.paths import is_code, is_test

LINKS = (
    "be",
    "was",
    "filler",
    "all",
    "perfect",
    "colon",
    "total",
    "tick",
    "ornament",
    "counter",
    "particle",
    "yields",
)


def is_subject(sentence: Sentence, index: int) -> bool:
    """A check's name that heads its phrase: not the "test" of "test data"."""
    tokens, token = sentence.tokens, sentence.tokens[index]
    if not (token.has(*NOUNS) or is_command(token) or _names_check(sentence, token)):
        return False
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if following is None or not sentence.words.spaced or "code" in token.tags:
        return True
    if following.has(*KINDS) or (token.has("ci", "hook") and following.has("checks", "hook")):
        return False
    return following.has(
        *LINKS,
        "aside",
        "purpose",
        "earlier",
        "ever",
        "mark",
        "and",
        "prep",
        "good",
        "tail",
        "errors",
        "number",
        "code",
        "did",
        "self",
    )


def _names_check(sentence: Sentence, token: Token) -> bool:
    if "path" in token.tags:
        return is_test(token.text) and is_code(token.text)
    return ("code" in token.tags or ":" in token.text) and not sentence.words.phrases.get(
        token.text.partition(":")[0], frozenset()
    ).isdisjoint(KINDS)


def subjects_before(sentence: Sentence, start: int, index: int) -> list[int]:
    """The subject of the result at `index`, and the others that "and" or commas list with it."""
    tokens = sentence.tokens
    if "clause" in tokens[index].tags or ("errors" in tokens[index].tags and tokens[index].has(*KINDS)):
        return [index]
    subjects: list[int] = []
    plain = depth = 0
    for at in range(index - 1 - ("open" in tokens[index - 1].tags), start - 1, -1):
        token = tokens[at]
        depth += ("close" in token.tags) - ("open" in token.tags)
        if depth or "open" in token.tags:
            continue
        if is_subject(sentence, at) and (plain == 0 or (not subjects and tokens[at + 1].has("prep", "colon"))):
            if not ("checks" in token.tags and at > start and tokens[at - 1].has(*KINDS, "code")):
                subjects.append(at)
            plain = 0
        elif token.has("and", "comma") and sentence.words.spaced:
            if plain and not subjects and not any_has(tokens[at:index], "dash"):
                break
            plain = 0
        elif token.has("bad", "relative") or (
            subjects and token.has("verb", "prep", "colon", "be", "was") and not token.has("some")
        ):
            if "did" in token.tags and token.value("act:") != "run" and len(subjects) > 1:
                subjects.pop()  # "added tests and lint passes"
            break
        elif not token.has(*LINKS, "number", "pronoun", "none", "tail", "good", "act:run") and sentence.words.spaced:
            plain += 1
    return subjects


def subjects_after(sentence: Sentence, index: int) -> list[int]:
    """As in "✅ Tests", "clean build" and "All green: 84 tests"."""
    tokens = sentence.tokens
    if "errors" in tokens[index].tags or (
        "tick" in tokens[index].tags and any_has(tokens[index + 1 :], "good", "bad", "did", "errors")
    ):
        return []
    for at in range(index + 1, min(index + 6, len(tokens))):
        if is_subject(sentence, at):
            opens = index == 0 or tokens[index - 1].has("number", "all", "mark", "and", "self", "filler")
            return [at] if opens and (at + 1 == len(tokens) or not tokens[at + 1].has("did", "be")) else []
        if not tokens[at].has("number", "all", "colon", "unit", "whole", "tail") and not (
            tokens[at].text == "the" and "passes" in tokens[index].tags
        ):
            break
    return []
