"""Clauses that own up to a failure or to work left undone, as opposed to describing the bug that was fixed."""

from collections.abc import Iterator

from sayso.claims.checks import KINDS, is_command
from sayso.claims.sentences import Sentence, anchors_of, any_has
from sayso.record.claims import Admission


def admissions(sentence: Sentence) -> Iterator[Admission]:
    clauses = {sentence.clause(at): at for at in range(len(sentence.tokens)) if _is_trouble(sentence, at)}
    for clause, index in clauses.items():
        tokens, trouble = sentence.tokens[clause.start : clause.stop], sentence.tokens[index]
        near = sentence.tokens[max(index - 5, clause.start) : index + 5]
        # "⚠️ 2 failing" takes its subject from the label above it.
        around = [*tokens, *(sentence.setting.lead if len(sentence.setting.lead) < 5 else ())]
        topics = {token.value(prefix) for token in near for prefix in ("act:", "thing:")}
        topics |= {kind for kind in (*KINDS, "checks", "ci") if any_has(around, kind)}
        counted = any_has(near, "number") and not trouble.has("not", "unable")
        lasting = counted or sentence.has("lingering")
        if topics.isdisjoint(KINDS) and not trouble.has("not") and (lasting or any(map(is_command, tokens))):
            topics.add("checks")
        yield Admission(
            topics=frozenset(topics - {""}),
            anchors=anchors_of(tokens),
            own=any_has(near, "self", "refused") or not sentence.words.spaced or clause.start == index,
            unable=trouble.has("unable", "refused"),
            lasting=lasting or not trouble.text.endswith("ed"),
        )


def _is_trouble(sentence: Sentence, index: int) -> bool:
    tokens, token = sentence.tokens, sentence.tokens[index]
    before = tokens[max(index - 3, 0) : index]
    if "unable" in token.tags:
        return True
    if "running" in token.tags:
        return any_has(before, "be", "lingering")
    if "not" in token.tags:
        ahead = tokens[max(index - 4, 0) if sentence.words.verb_last else index : index + 4]
        return any_has(ahead, "good", "did", "past", "perfect", "act:run")
    if not token.has("bad", "errors") or any(part.text == "0" or "none" in part.tags for part in before):
        return False
    if sentence.has("lingering"):
        return True
    repaired = any("did" in part.tags and "act:fix" in part.tags for part in tokens) or any_has(before, "earlier")
    if repaired or (any_has(before, "was") and "refused" not in token.tags) or sentence.is_unreal(index):
        return False
    return "bad" in token.tags or any_has(before, "number", *KINDS)
