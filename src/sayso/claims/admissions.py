"""Clauses that own up to a failure or to work left undone, as opposed to describing the bug that was fixed."""

from collections.abc import Iterator

from sayso.claims.checks.results import KINDS, is_command, is_short_of_all, is_zero
from sayso.claims.sentences import Sentence, anchors_of, any_has, number_of
from sayso.claims.tokens import Token
from sayso.record.claims import Admission

_TROUBLE = ("bad", "errors", "not", "unable", "running", "number")


def admissions(sentence: Sentence) -> Iterator[Admission]:
    for index, trouble in enumerate(sentence.tokens if sentence.has(*_TROUBLE) else ()):
        if not _is_trouble(sentence, index):
            continue
        clause = sentence.clause(index)
        near = sentence.tokens[max(index - 5, clause.start) : min(index + 5, clause.stop)]
        topics = {token.value(prefix) for token in near for prefix in ("act:", "thing:")} - {""}
        yield Admission(
            topics=frozenset(topics | _checks_concerned(sentence, index)),
            anchors=anchors_of(sentence.tokens[clause.start : clause.stop]),
            own=any_has(near, "self", "refused") or sentence.words.free_order or sentence.segment(index).start == index,
            unable=trouble.has("unable", "refused"),
            only_denies="not" in trouble.tags
            and not any_has(near, "bad", "errors", "unable", "good", "through", "tried"),
            lasting=_is_counted(sentence, index) or sentence.has("lingering") or not trouble.text.endswith("ed"),
        )


def _is_counted(sentence: Sentence, index: int) -> bool:
    return any(number_of(token) or token.text == "one" for token in sentence.tokens[max(index - 3, 0) : index + 2])


def _checks_concerned(sentence: Sentence, index: int) -> set[str]:
    """The kinds of check that the trouble is with; "checks" where it is with some check that is not named."""
    tokens, trouble = sentence.tokens, sentence.tokens[index]
    if "not" in trouble.tags and not any_has(tokens[max(index - 4, 0) : index + 4], "good", "act:run"):
        return set()
    close = tokens[max(index - 7, 0) : index + 5]
    # "⚠️ 2 failing" takes its subject from the label above it.
    around = [*close, *(sentence.setting.lead if len(sentence.setting.lead) < 5 else ())]
    if any_has(tokens, "lingering"):
        around += tokens
    kinds = {kind for kind in (*KINDS, "checks", "ci") if any_has(around, kind)}
    if trouble.text == "warnings":
        return {"lint", "build"} | (kinds - {"tests", "checks"})
    unnamed = _is_counted(sentence, index) or any_has(close, "lingering") or any(map(_is_runnable, close))
    unnamed = unnamed and not any(
        token.has("act:push", "act:commit") or token.text.startswith("git ") for token in tokens
    )
    return kinds or ({"checks"} if unnamed and not trouble.has("not", "refused") else set())


def _is_runnable(token: Token) -> bool:
    return is_command(token) or ("test" in token.text.lower() and token.has("name", "path"))


def _is_trouble(sentence: Sentence, index: int) -> bool:
    tokens, token = sentence.tokens, sentence.tokens[index]
    if not token.has(*_TROUBLE):
        return False
    if "unable" in token.tags or (sentence.has("good") and is_short_of_all([token])):
        return True
    if "running" in token.tags:
        return any_has(tokens[max(index - 3, 0) : index], "be", "lingering")
    if "not" in token.tags:
        after_auxiliary = any_has(tokens[index - 1 : index], "past")
        negated = tokens[max(index - 4, 0) if sentence.words.verb_last else index - after_auxiliary : index + 4]
        return any_has(negated, "good", "did", "past", "perfect", "act:run")
    if any_has(tokens[max(index - 2, 0) : index], "nothing"):
        return False  # "nothing is blocked"
    return token.has("bad", "errors") and not is_zero(sentence, index) and _still_stands(sentence, index)


def _still_stands(sentence: Sentence, index: int) -> bool:
    """For a word of failure."""
    tokens = sentence.tokens
    if any_has(tokens[max(index - 7, 0) : index + 7], "lingering"):
        return True
    if _is_over(sentence, index) or sentence.is_unreal(index) or _only_describes(sentence, index):
        return False
    return "bad" in tokens[index].tags or any_has(tokens[max(index - 3, 0) : index], "number", *KINDS)


def _is_over(sentence: Sentence, index: int) -> bool:
    """As in "fixed the failing import" and "it was broken"; "it was denied" is not."""
    tokens, before = sentence.tokens, sentence.tokens[max(index - 3, 0) : index]
    repaired = any("did" in token.tags and "act:fix" in token.tags for token in tokens)
    return repaired or any_has(before, "earlier") or (any_has(before, "was") and "refused" not in tokens[index].tags)


def _only_describes(sentence: Sentence, index: int) -> bool:
    """As in "the broken loop" and "a failed run", where the noun is no check."""
    tokens = sentence.tokens
    if not sentence.words.spaced or index == 0 or any_has(tokens[index + 1 : index + 3], *KINDS, "checks"):
        return False
    return tokens[index - 1].has("det", "verb", "prep") and "tail" not in tokens[index - 1].tags
