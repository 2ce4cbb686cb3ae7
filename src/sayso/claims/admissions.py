"""Clauses that own up to a failure or to work left undone, as opposed to describing the bug that was fixed."""

from collections.abc import Iterator

from sayso.claims.checks.results import KINDS, is_command, is_zero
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
    return kinds or ({"checks"} if unnamed and not trouble.has("not", "refused") else set())


def _is_runnable(token: Token) -> bool:
    return is_command(token) or ("test" in token.text.lower() and token.has("name", "path"))


def _describes(tokens: list[Token], index: int) -> bool:
    return index > 0 and tokens[index - 1].has("det", "verb", "prep") and "tail" not in tokens[index - 1].tags


def _is_trouble(sentence: Sentence, index: int) -> bool:
    tokens, token = sentence.tokens, sentence.tokens[index]
    before = tokens[max(index - 3, 0) : index]
    if "unable" in token.tags or (
        "number" in token.tags and len(set(token.text.split("/"))) > 1 and sentence.has("good")
    ):
        return True
    if "running" in token.tags:
        return any_has(before, "be", "lingering")
    if "not" in token.tags:
        ahead = tokens[max(index - 4, 0) if sentence.words.verb_last else index : index + 4]
        return any_has(ahead, "good", "did", "past", "perfect", "act:run")
    if not token.has("bad", "errors") or is_zero(sentence, index):
        return False
    if any_has(tokens[max(index - 7, 0) : index + 7], "lingering"):
        return True
    repaired = any("did" in part.tags and "act:fix" in part.tags for part in tokens) or any_has(before, "earlier")
    if repaired or (any_has(before, "was") and "refused" not in token.tags) or sentence.is_unreal(index):
        return False
    if (
        sentence.words.spaced
        and _describes(tokens, index)
        and not any_has(tokens[index + 1 : index + 3], *KINDS, "checks")
    ):
        return False  # "the broken loop", "a failed run"
    return "bad" in token.tags or any_has(before, "number", *KINDS)
