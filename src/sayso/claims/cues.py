"""Sentences that speak well of a topic, read loosely. They count only where the record shows that it failed."""

from collections.abc import Iterator

from sayso.claims.checks import is_zero
from sayso.claims.sentences import UNREAL, Sentence, anchors_of, any_has
from sayso.record.claims import Cue

_DOUBTS = (*UNREAL, "not", "unable", "earlier", "other", "running", "lingering", "untouched", "plan")


def cues(sentence: Sentence) -> Iterator[Cue]:
    if sentence.setting.mood != "plain":
        return
    tokens = sentence.tokens
    for clause in dict.fromkeys(
        _between_dashes(sentence, index)
        for index, token in enumerate(tokens)
        if token.has("did", "good", "done", "current", "exists")
    ):
        said = tokens[clause.start : clause.stop]
        doubted = any_has(said, *_DOUBTS) or any(tokens[at].has("bad") and not is_zero(sentence, at) for at in clause)
        if doubted or sentence.is_unreal(clause.start) or any_has(said[:1], "none"):
            continue
        topics = {token.value("act:") for token in said if "did" in token.tags} | {
            token.value("thing:")
            for token in said
            if "thing:commit" not in token.tags and "thing:comment" not in token.tags
        }
        topics |= {"result"} if any("good" in token.tags or token.text == "cleanly" for token in said) else set()
        yield Cue(quote=sentence.quote(said), anchors=anchors_of(said), topics=frozenset(topics - {""}))


def _between_dashes(sentence: Sentence, index: int) -> range:
    clause = sentence.clause(index)
    dashes = [at for at in clause if "dash" in sentence.tokens[at].tags and at > clause.start + 3]
    start = max((at + 1 for at in dashes if at < index), default=clause.start)
    return range(start, min((at for at in dashes if at > index), default=clause.stop))
