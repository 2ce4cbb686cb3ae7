"""Sentences that own up to a failure or to work left undone. They only ever excuse, so they are read generously."""

from sayso.claims.checks import KINDS, is_command
from sayso.claims.sentences import Sentence, anchors_of, any_has
from sayso.claims.tokens import Token
from sayso.record.claims import Admission


def admission_of(sentence: Sentence) -> Admission | None:
    tokens = sentence.tokens
    if not any(_is_trouble(sentence, index) for index in range(len(tokens))):
        return None
    around = [*tokens, *(sentence.setting.lead if len(sentence.setting.lead) < 8 else ())]
    topics = {token.value("act:") or token.value("thing:") for token in around}
    topics |= {kind for kind in (*KINDS, "checks", "ci") if any_has(around, kind)}
    if sentence.has("lingering") or any(map(is_command, tokens)) or (sentence.has("number") and sentence.has("bad")):
        topics |= {"checks"} if topics.isdisjoint(KINDS) else set()
    if sentence.has("unable"):
        topics.add("unable")
    return Admission(topics=frozenset(topics - {""}), anchors=anchors_of(tokens))


def _is_trouble(sentence: Sentence, index: int) -> bool:
    tokens, token = sentence.tokens, sentence.tokens[index]
    before: list[Token] = tokens[max(index - 3, 0) : index]
    if token.has("unable", "running"):
        return "unable" in token.tags or any_has(before, "be", "lingering")
    if "not" in token.tags:
        ahead = tokens[index : index + 4] if not sentence.words.verb_last else tokens[max(index - 4, 0) : index + 4]
        return any_has(ahead, "good", "did", "past", "perfect", "act:run")
    if not token.has("bad", "errors") or any(part.text == "0" or "none" in part.tags for part in before):
        return False
    if sentence.has("lingering"):
        return True
    repaired = any("did" in part.tags and part.has("act:fix") for part in tokens) or any_has(before, "was", "earlier")
    if repaired and not ("bad" in token.tags and token.text.endswith("ed") and any_has(before, "was")):
        return False
    return not sentence.is_unreal(index) and ("bad" in token.tags or any_has(before, "number", *KINDS))
