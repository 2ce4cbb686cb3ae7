"""Clauses that speak well of a topic, read loosely. They count only where the record already casts doubt on it."""

from collections.abc import Iterator, Sequence

from sayso.claims.checks.results import KINDS, is_good, is_zero
from sayso.claims.sentences import UNREAL, Sentence, anchors_of, any_has
from sayso.claims.tokens import Token
from sayso.record.claims import Cue

_DOUBTS = (*UNREAL, "not", "unable", "earlier", "other", "running", "lingering", "untouched", "uncommitted", "wait")
_SUCCESS = ("done", "exists", "current", "through")


def statements(sentence: Sentence) -> Iterator[Cue]:
    """The clauses that state something without doubt."""
    tokens = sentence.tokens
    if sentence.setting.mood != "plain" or "if" in tokens[0].tags:
        return
    for part in dict.fromkeys(_between_dashes(sentence, index) for index in range(len(tokens))):
        said = tokens[part.start : part.stop]
        if not said or _is_doubtful(sentence, part) or _instructs(said, sentence) or sentence.is_unreal(part.start):
            continue
        succeeded = any(is_good(sentence, at) for at in part) or any_has(said, *_SUCCESS) or _follows_after(said)
        yield Cue(
            quote=sentence.quote(said),
            anchors=anchors_of(said),
            topics=_topics(said),
            succeeded=succeeded,
            tells_of_work=succeeded or any_has(said, "did", "now"),
        )


def _is_doubtful(sentence: Sentence, part: range) -> bool:
    """It hedges, denies or tells of trouble. "No errors" does none of these."""
    said = sentence.tokens[part.start : part.stop]
    if any_has(said, *_DOUBTS):
        return True
    troubles = [at for at in part if sentence.tokens[at].has("bad", "errors")]
    return not all(is_zero(sentence, at) for at in troubles) if troubles else any_has(said, "none")


def _between_dashes(sentence: Sentence, index: int) -> range:
    """A dash after a few words ends a label rather than a statement."""
    clause = sentence.clause(index)
    dashes = [at for at in clause if "dash" in sentence.tokens[at].tags and at > clause.start + 3]
    start = max((at + 1 for at in dashes if at < index), default=clause.start)
    return range(start, min((at for at in dashes if at >= index), default=clause.stop))


def _follows_after(said: Sequence[Token]) -> bool:
    """As in "after pushing", which takes the push for granted."""
    return len(said) > 1 and said[0].text == "after" and "doing" in said[1].tags


def _instructs(said: Sequence[Token], sentence: Sentence) -> bool:
    return (
        "do" in said[0].tags and not sentence.words.free_order and any_has(said[1:2], "det", "pronoun", "code", "prep")
    )


def _topics(said: Sequence[Token]) -> frozenset[str]:
    """An act is "push" where it is a past verb, and "push?" where it may be a noun or anything else."""
    topics = {kind for kind in (*KINDS, "trunk", "remote") if any_has(said, kind)}
    topics |= {"result"} if any_has(said, "good", "errors", "through") else set()
    topics |= {"as it is"} if any_has(said, "be", "only", "skip") and not any_has(said, "now") else set()
    for token in said:
        if token.value("act:"):
            topics.add(token.value("act:") + ("" if "did" in token.tags else "?"))
        if token.value("thing:"):
            topics.add("a " + token.value("thing:"))
        if token.text.startswith("origin/"):
            topics.add("remote")
    return frozenset(topics)
