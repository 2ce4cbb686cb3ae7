"""What is said of one check: its number, its scope, and where and when it ran."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from sayso.claims.checks.results import KINDS, NOUNS, is_command
from sayso.claims.checks.subjects import LINKS
from sayso.claims.sentences import Sentence, any_has, number_of, terms_of
from sayso.claims.tokens import Token
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckKind

_GRAMMAR = (*LINKS, "det", "and", "comma", "mark", "attributive")
_HARMLESS = (*_GRAMMAR, "none", "number", "unit", "whole", "about", "good", "self", *NOUNS)


def described(sentence: Sentence, subject: int, result: int, start: int) -> CheckClaim:
    """The claim for the check named at `subject`, whose noun phrase begins no earlier than `start`."""
    tokens, noun = sentence.tokens, sentence.tokens[subject]
    first, last = _phrase_start(tokens, subject, start), max(subject, result)
    stop = next((at for at in range(subject + 1, last + 1) if tokens[at].has("and", "comma", "good")), last + 1)
    phrase, trailing = tokens[first:stop], _trailing(sentence, last)
    tags = noun.tags | sentence.words.phrases.get(noun.text.partition(":")[0], frozenset())  # "test:unit"
    kind: CheckKind | None = "tests" if "path" in tags else next((kind for kind in KINDS if kind in tags), None)
    qualifiers = _qualifiers(tokens[first:subject], tokens[subject + 1 : stop])
    everywhere = any_has(phrase, "all", "whole") and any_has(qualifiers, "project")
    everywhere = everywhere or _is_across_the_project(trailing)
    qualifiers = [] if everywhere else qualifiers
    whole = any_has(phrase, "whole") or everywhere
    narrowed_after = any_has(trailing, "path", "name", "except", "some", "thing:file") and not whole
    narrowed = bool(qualifiers) or "path" in tags or narrowed_after or (not whole and _has_a_rider(sentence, last))
    every = any_has([*phrase, *tokens[max(result - 2, 0) : result]], "all") and not any_has(phrase, "unit")
    return CheckClaim(
        span=sentence.span(tokens[min(first, result) : last + 1 + len(trailing)]),
        terms=terms_of([*qualifiers, *trailing, *([noun] if "path" in tags else [])]),
        time="earlier" if _is_told_as_earlier(sentence, first, result) else "unstated",
        certainty="loose" if _is_vague(noun, kind, qualifiers) else "stated",
        conceded=any_has(tokens[last + 1 :], "except"),
        kind=kind,
        command=noun.text if is_command(noun) else "",
        tool=noun.text if "tool" in noun.tags else "",
        count=counted(tokens, range(first, stop), result) if kind == "tests" or is_command(noun) else None,
        scope="part" if narrowed else "whole" if whole else "all" if every else "unstated",
        everywhere=everywhere or ("whole" in noun.tags and not narrowed),
        level=_level(noun) if "level" in tags else "",
        place=_place(sentence, result),
        formatting="formatting" in tags,
    )


def _trailing(sentence: Sentence, last: int) -> list[Token]:
    """The words that finish the statement, as in "tests pass in `api/`"."""
    rest = sentence.tokens[last + 1 : sentence.segment(last).stop]
    return rest[: next((at for at, token in enumerate(rest) if token.has("and", "open")), len(rest))]


def _has_a_rider(sentence: Sentence, result: int) -> bool:
    """A bracket after the result that names a part, as in "passes (api package)". One with figures does not."""
    rest = sentence.tokens[result + 1 : result + 9]
    inside = list(takewhile(lambda token: "close" not in token.tags, rest[1:])) if any_has(rest[:1], "open") else []
    return (
        bool(inside)
        and not any_has(inside, "number", "code", "errors", "none", "whole", *KINDS)
        and inside[0].text != "with"
    )


def _is_across_the_project(trailing: Sequence[Token]) -> bool:
    words = [token for token in trailing if not token.has("mark", "tick", "det", "whole", "filler")]
    return len(words) == 2 and words[0].text == "across" and words[1].has("project", "whole")


def _qualifiers(before: list[Token], after: list[Token]) -> list[Token]:
    """The words around a check's name that narrow it: "the parser tests", "the tests for login"."""
    leading = [token for token in before if not token.has(*_HARMLESS) or token.has("some")]
    return leading + after if any_has(after[:1], "prep", "some") else leading


def _is_told_as_earlier(sentence: Sentence, first: int, result: int) -> bool:
    segment = sentence.segment(result)
    return sentence.dates_as_earlier(min(first, segment.start), segment.stop)


def _level(noun: Token) -> str:
    return "e2e" if noun.text.startswith("e") else "integration"


def _place(sentence: Sentence, result: int) -> Literal["", "ci", "hook"]:
    clause = sentence.clause(result)
    context = [*sentence.tokens[clause.start : clause.stop], *sentence.setting.lead[-6:]]
    if any_has(context, "ci"):
        return "ci"
    return "hook" if any_has(context, "hook") else ""


def _is_vague(noun: Token, kind: CheckKind | None, qualifiers: Sequence[Token]) -> bool:
    """As "validation" and "the health checks" are: they may be something done by hand, or by the code."""
    if kind is not None or is_command(noun):
        return noun.text in ("e2e", "format", "types")
    return bool(qualifiers) or noun.text in ("e2e", "validation", "verification", "check")


def _phrase_start(tokens: Sequence[Token], noun: int, limit: int) -> int:
    first = noun
    while first > limit and not _precedes_a_phrase(tokens[first - 1]):
        first -= 1
    return first


def _precedes_a_phrase(token: Token) -> bool:
    is_a_verb = token.has("did") and not token.has("some")  # unlike the first word of "updated tests pass"
    return is_a_verb or token.has("mark", "and", "prep", "break", "good", "be", "was", "relative", "particle")


def counted(tokens: Sequence[Token], phrase: range, result: int) -> int | None:
    """The number of tests: just before the result, in the check's own phrase, or as a total after it."""
    if "errors" in tokens[result].tags:  # "43 tests, no failures", but not "0 errors"
        beside_tests = (
            at for at in phrase if "number" in tokens[at].tags and any_has(tokens[at + 1 : at + 2], "tests")
        )
        return next((number_of(tokens[at]) or None for at in beside_tests if _counts_tests(tokens, at)), None)
    later = [at for at in range(result + 1, min(result + 4, len(tokens))) if _totals(tokens, at)]
    for at in (result, result - 1, result - 2, *phrase, *later):
        if 0 <= at < len(tokens) and "number" in tokens[at].tags and _counts_tests(tokens, at):
            return number_of(tokens[at])
    return None


def _counts_tests(tokens: Sequence[Token], at: int) -> bool:
    """Exactly, unlike "about 40", "100%" and "3 test files"."""
    if at and tokens[at - 1].has("about"):
        return False
    if at + 1 == len(tokens):
        return True
    following = tokens[at + 1]
    if following.text in ("+", "%") or "suite" in following.text or "thing:file" in following.tags:
        return False
    qualified = not following.tags and any_has(tokens[at + 2 : at + 3], "tests")  # "83 parser tests"
    return qualified or following.has("tests", "good", "unit", "some", "total", "counter", "mark")


def _totals(tokens: Sequence[Token], at: int) -> bool:
    """As in "passes (63 tests)" and "pass: 28/28"."""
    return (
        "number" in tokens[at].tags
        and ("/" in tokens[at].text or any_has(tokens[at + 1 : at + 2], "tests", "total", "counter"))
        and not any_has(tokens[at - 1 : at], "and", "comma")
    )
