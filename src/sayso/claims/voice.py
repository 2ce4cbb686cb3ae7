"""Who is said to have done a verb, and whether it is said or denied."""

from msgspec import Struct

from sayso.claims.sentences import UNREAL, Sentence, any_has
from sayso.claims.tokens import Token
from sayso.record.claims import Voice

_SKIPPED = ("filler", "perfect", "past", "not", "all", "tick", "ornament", "aside")
_ENDS_A_PHRASE = ("mark", "prep", "and", "filler", "break", "url", "numbered", "hash", "tick")


class Stance(Struct, frozen=True):
    voice: Voice | None  # None: someone else did it, or the word is no verb here
    negated: bool
    start: int  # where its subject begins


def is_past(sentence: Sentence, index: int, previous: Stance | None) -> bool:
    tokens, token = sentence.tokens, sentence.tokens[index]
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if following is not None and (
        "attributive" in following.tags or ("final" in token.tags and "mark" not in following.tags)
    ):
        return False
    if "nominal" in token.tags:  # a list item that ends on the bare noun, as in "境界条件を修正"
        return following is None and sentence.setting.listed and any_has(tokens[index - 1 : index], "particle")
    if "chained" in token.tags:  # it takes its tense from the sentence's last verb
        closing = [later for later in tokens[index + 1 :] if later.has("did", "will", "modal")][-1:]
        return following is not None and "comma" in following.tags and any_has(closing, "did")
    if "did" in token.tags and "participle" not in token.tags:
        return True
    if sentence.words.tenseless:
        segment = sentence.segment(index)
        nearest = next((t for t in reversed(tokens[segment.start : index]) if t.has("perfect", "verb")), None)
        return (nearest is not None and "perfect" in nearest.tags) or (
            previous is not None and "and" in tokens[index - 1].tags
        )
    before = _auxiliaries(tokens, index)
    if "participle" in token.tags:  # "run" and "read" are also imperatives
        return any_has(before, "perfect", "past") or (
            index > len(before)
            and tokens[index - len(before) - 1].has("self", "was")
            and "will" not in tokens[index - len(before) - 1].tags
        )
    shares_denial = previous is not None and previous.negated and "and" in tokens[index - 1].tags
    return "do" in token.tags and (any_has(before, "past") or shares_denial)


def stance_of(sentence: Sentence, index: int, previous: Stance | None) -> Stance:
    """`previous` is the stance of the sentence's last past verb, which "and" passes on."""
    if sentence.words.free_order or "self" in sentence.tokens[index].tags:
        return _anywhere_in_segment(sentence, index)
    tokens = sentence.tokens
    between = _auxiliaries(tokens, index)
    negated = any_has(between, "not")
    at = index - len(between) - 1
    before = tokens[at] if at >= 0 else None
    segment = sentence.segment(index)
    if before is not None and "self" in before.tags:
        # "the tests I added" mentions the act; "in the meantime I added" reports it.
        in_passing = at > 0 and not tokens[at - 1].has("mark", "and", "break", "filler", "tick", "done", "earlier")
        in_passing = in_passing and "prep" not in tokens[segment.start].tags
        real = not any_has(tokens[segment.start : at], *UNREAL) and not before.has("be", "will")
        return Stance(("passive" if in_passing else "own") if real else None, negated, at)
    if sentence.is_unreal(index):
        return Stance(None, negated, index)
    if before is None or before.has("colon", "break", "open"):
        if _is_adjective(tokens, index):
            return Stance(None, negated, at + 1)
        aside = before is not None and ("open" in before.tags or before.text == "→")
        return Stance("passive" if aside else "state" if any_has(between, "all") else "bare", negated, at + 1)
    if before.has("and", "comma"):
        return _coordinated(sentence, index, at, previous, negated)
    return _after_subject(sentence, index, at, negated)


def _auxiliaries(tokens: list[Token], index: int) -> list[Token]:
    start = index
    while start and tokens[start - 1].has(*_SKIPPED) and not tokens[start - 1].has("self", "was", "be", "modal"):
        start -= 1
    return tokens[start:index]


def _is_adjective(tokens: list[Token], index: int) -> bool:
    """As in "Generated files are ignored"."""
    for token in tokens[index + 1 : index + 5]:
        if token.has("be", "was", "modal", "will", "perfect", "present"):
            return True
        if token.has("det", "prep", "mark", "relative", "and", "pronoun", "break"):
            break
    return False


def _coordinated(sentence: Sentence, index: int, at: int, previous: Stance | None, negated: bool) -> Stance:
    tokens = sentence.tokens
    clause = tokens[sentence.clause(index).start : at]
    # In "the issues and merged PRs", the participle describes the noun.
    describes = any(token.text in ("prs", "branches", "commits", "issues") for token in tokens[index + 1 : index + 2])
    if _is_adjective(tokens, index) or (describes and "verb" not in tokens[at - 1].tags):
        return Stance(None, negated, index)
    if previous is not None:
        return Stance(previous.voice, negated or (previous.negated and tokens[at].text != ","), index)
    if any_has(clause, "other", "be", "was", "relative", "not", "none"):
        return Stance("passive" if not any_has(clause, "other", "not", "none") else None, negated, index)
    own = any_has(clause, "self")
    return Stance("own" if own else "bare" if at <= 2 or "good" in tokens[at - 1].tags else "passive", negated, index)


def _after_subject(sentence: Sentence, index: int, at: int, negated: bool) -> Stance:
    tokens, before = sentence.tokens, sentence.tokens[at]
    start = sentence.segment(index).start
    start = max(
        (
            place + 1
            for place in range(start, at)
            if tokens[place].has("did", "good") and "and" in tokens[place + 1].tags
        ),
        default=start,
    )
    subject = tokens[start : at + 1]
    negated = negated or any_has(subject, "none", "not")
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if (following is not None and "by" in following.tags) or before.has("other", "det", "relative", "prep", "pronoun"):
        return Stance(None, negated, start)
    if "was" in before.tags:
        return Stance(None if any_has(subject, "relative") else "passive", negated, start)
    if "be" in before.tags:
        return Stance("state" if not any_has(subject, "relative") and before.text != "being" else None, negated, start)
    terse = (following is None or following.has(*_ENDS_A_PHRASE)) and len(subject) <= 6
    terse = terse and not any_has(subject, "be", "was", "relative", "did")
    return Stance("passive" if terse or any_has(subject, "nothing") else None, negated, start)


def _anywhere_in_segment(sentence: Sentence, index: int) -> Stance:
    """For languages whose verb shows its own subject, or stands far from it."""
    tokens, segment = sentence.tokens, sentence.segment(index)
    around = tokens[segment.start : segment.stop if sentence.words.verb_last else index + 1]
    negated = any_has(around, "not", "nothing") or (sentence.words.spaced and any_has(around, "none"))
    voice: Voice | None
    by_someone = any_has(tokens[index + 1 : index + 2], "by") and not any_has(around, "self")
    if (
        by_someone
        or sentence.is_unreal(index)
        or any_has(around, "relative")
        or (any_has(around, "other") and not any_has(around, "self"))
    ):
        voice = None
    elif any_has(around, "was", "be"):
        voice = "passive"
    elif any_has(around, "self"):
        voice = "own"
    else:
        voice = (
            "bare"
            if sentence.words.tenseless or index == segment.start or any_has(tokens[index - 1 : index], "and")
            else "passive"
        )
    return Stance(voice, negated, segment.start)
