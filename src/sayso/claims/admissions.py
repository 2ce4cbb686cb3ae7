"""Clauses that own up to a failure or to work left undone, as opposed to describing the bug that was fixed."""

from collections.abc import Iterable, Iterator, Sequence

from sayso.claims.checks.results import KINDS, is_command, is_short_of_all, is_zero
from sayso.claims.phrases import Admission
from sayso.claims.sentences import Sentence, any_has, number_of, terms_of
from sayso.claims.tokens import Token
from sayso.record.claims import Terms
from sayso.text.paths import base_name

_TROUBLE = ("bad", "errors", "not", "unable", "running", "number")
_CHECKING = frozenset(["run", "look", "tests", "build", "lint", "types", "checks", "ci"])


class Admissions:
    """All that a message owns up to. Each question costs the same however many admissions there are."""

    def __init__(self, found: Sequence[Admission]) -> None:
        self._topics = {topic for each in found for topic in each.topics}
        self._lasting = {topic for each in found if each.lasting for topic in each.topics}
        self._own = {topic for each in found if each.own and not _names_what_it_left(each) for topic in each.topics}
        self._things = {thing for each in found for thing in _things(each.terms)}
        self.any = bool(found)
        self.own = any(each.own for each in found)
        self.unable = any(each.own and each.unable and not _is_about_a_check(each) for each in found)

    def mention(self, topics: Iterable[str], *, lasting: bool = False) -> bool:
        return not (self._lasting if lasting else self._topics).isdisjoint(topics)

    def cover(self, acts: Iterable[str], terms: Terms) -> bool:
        """Whether the agent says that its own attempt at one of the acts, or on one of the things, went wrong."""
        return not self._own.isdisjoint(acts) or not self._things.isdisjoint(_things(terms))


def _things(terms: Terms) -> list[str]:
    return [*(base_name(path).lower() for path in terms.paths), *terms.names]


def _names_what_it_left(admission: Admission) -> bool:
    """Saying that `a.py` was not touched owns up to nothing about other files."""
    describes = len(admission.terms.words) > 2 and "file" not in admission.topics
    return admission.only_denies and (describes or bool(_things(admission.terms)))


def _is_about_a_check(admission: Admission) -> bool:
    return not admission.topics.isdisjoint(_CHECKING) and admission.topics <= _CHECKING | {"talk"}


def admissions(sentence: Sentence) -> Iterator[Admission]:
    for index, trouble in enumerate(sentence.tokens if sentence.has(*_TROUBLE) else ()):
        if not _is_trouble(sentence, index):
            continue
        clause = sentence.clause(index)
        near = sentence.tokens[max(index - 5, clause.start) : min(index + 5, clause.stop)]
        topics = {token.value(prefix) for token in near for prefix in ("act:", "thing:")} - {""}
        yield Admission(
            topics=frozenset(topics | _checks_concerned(sentence, index)),
            terms=terms_of(sentence.tokens[clause.start : clause.stop]),
            own=any_has(near, "self", "refused") or sentence.words.free_order or sentence.segment(index).start == index,
            unable=trouble.has("unable", "refused"),
            only_denies="not" in trouble.tags
            and not any_has(near, "bad", "errors", "unable", "good", "through", "tried"),
            lasting="unsteady" not in trouble.tags
            and (_is_counted(sentence, index) or sentence.has("lingering") or not trouble.text.endswith("ed")),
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
    is_of_a_run = "remark" not in trouble.tags and (_is_counted(sentence, index) or any_has(close, "lingering"))
    unnamed = is_of_a_run or any(map(_is_runnable, close))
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
