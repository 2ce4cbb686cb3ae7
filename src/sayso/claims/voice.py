"""Who is said to have done a verb, and whether it is said or denied."""

from msgspec import Struct

from sayso.claims.phrases import Voice
from sayso.claims.sentences import UNREAL, Sentence, any_has
from sayso.claims.tokens import Token

_SKIPPED = ("filler", "perfect", "past", "not", "all", "tick", "ornament", "aside")
_ENDS_A_PHRASE = ("mark", "prep", "and", "filler", "break", "url", "numbered", "hash", "tick")
_LONGEST_LABEL = 8  # words before a colon


class Stance(Struct, frozen=True):
    voice: Voice | None  # None: someone else did it, or the word is no verb here
    negated: bool
    start: int  # where its subject begins


def stance_of(sentence: Sentence, index: int, previous: Stance | None) -> Stance:
    """`previous` is the stance of the sentence's last past verb, which "and" passes on."""
    tokens = sentence.tokens
    if sentence.words.free_order or "self" in tokens[index].tags:
        return _anywhere_in_segment(sentence, index)
    between = auxiliaries(tokens, index)
    negated = any_has(between, "not")
    at = index - len(between) - 1  # the word before the verb and its auxiliaries
    if at >= 0 and "self" in tokens[at].tags:
        return Stance(_after_self(sentence, index, at), negated, at)
    if sentence.is_unreal(index):
        return Stance(None, negated, index)
    if at < 0 or tokens[at].has("colon", "break", "open"):
        return Stance(_without_subject(tokens, index, at), negated, at + 1)
    if tokens[at].has("and", "comma"):
        return _coordinated(sentence, index, at, previous, negated)
    return _after_subject(sentence, index, at, negated)


def _after_self(sentence: Sentence, index: int, at: int) -> Voice | None:
    tokens, start = sentence.tokens, sentence.segment(index).start
    if any_has(tokens[start:at], *UNREAL) or tokens[at].has("be", "will"):
        return None
    if at and tokens[at - 1].text == "before":
        return None  # "before I set this up" looks ahead
    # "the tests I added" mentions the act; "in the meantime I added" reports it.
    opens = at == 0 or tokens[at - 1].has("mark", "and", "break", "filler", "tick", "done", "earlier")
    return "own" if opens or "prep" in tokens[start].tags else None


def _without_subject(tokens: list[Token], index: int, at: int) -> Voice | None:
    if _is_adjective(tokens, index):
        return None
    if at >= 0 and ("open" in tokens[at].tags or tokens[at].text == "→"):
        return "passive"  # an aside, as in "the flag (added in May)"
    if at > _LONGEST_LABEL and "colon" in tokens[at].tags:
        return "passive"  # a list of things, as in "there are two risks that remain open here: generated files and ..."
    return "state" if any_has(tokens[at + 1 : index], "all") else "bare"


def auxiliaries(tokens: list[Token], index: int) -> list[Token]:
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
    # In "the issues and merged PRs", the participle describes the noun.
    describes = any(token.text in ("prs", "branches", "commits", "issues") for token in tokens[index + 1 : index + 2])
    if _is_adjective(tokens, index) or (describes and "verb" not in tokens[at - 1].tags):
        return Stance(None, negated, index)
    if previous is not None:
        return Stance(previous.voice, negated or (previous.negated and tokens[at].text != ","), index)
    return Stance(_voice_of_clause(sentence, index, at), negated, index)


def _voice_of_clause(sentence: Sentence, index: int, at: int) -> Voice | None:
    """For a verb after "and", with no past verb before it to follow."""
    clause = sentence.tokens[sentence.clause(index).start : at]
    if any_has(clause, "other", "not", "none"):
        return None
    if any_has(clause, "be", "was", "relative"):
        return "passive"
    if any_has(clause, "self"):
        return "own"
    return "bare" if at <= 2 or "good" in sentence.tokens[at - 1].tags else "passive"  # "Done and pushed"


def _after_subject(sentence: Sentence, index: int, at: int, negated: bool) -> Stance:
    tokens, start = sentence.tokens, sentence.segment(index).start
    for place in range(start, at):
        if tokens[place].has("did", "good") and "and" in tokens[place + 1].tags:
            start = place + 1  # "tests pass and the branch was pushed"
    subject = tokens[start : at + 1]
    is_the_doer = any_has(tokens[at + 1 : index], "perfect") and not any_has(
        subject, "was", "nothing"
    )  # "CI has pushed"
    voice = None if is_the_doer else _voice_of_subject(tokens[at], subject, tokens[index + 1 : index + 2])
    return Stance(voice, negated or any_has(subject, "none", "not"), start)


def _voice_of_subject(last: Token, subject: list[Token], following: list[Token]) -> Voice | None:
    if any_has(following, "by") or last.has("other", "det", "relative", "prep", "pronoun"):
        return None
    if "was" in last.tags:
        return None if any_has(subject, "relative") else "passive"
    if "be" in last.tags:
        return None if any_has(subject, "relative") or last.text == "being" else "state"
    # "Timeout added" is passive; in "the script added a row" the subject is the doer.
    has_no_object = not following or any_has(following, *_ENDS_A_PHRASE)
    terse = has_no_object and len(subject) <= 6 and not any_has(subject, "be", "was", "relative", "did")
    return "passive" if terse or any_has(subject, "nothing") else None


def _anywhere_in_segment(sentence: Sentence, index: int) -> Stance:
    """For languages whose verb shows its own subject, or stands far from it."""
    segment = sentence.segment(index)
    around = sentence.tokens[segment.start : segment.stop if sentence.words.verb_last else index + 1]
    negated = any_has(around, "not", "nothing") or (sentence.words.spaced and any_has(around, "none"))
    return Stance(_voice_among(around, sentence, index), negated, segment.start)


def _voice_among(around: list[Token], sentence: Sentence, index: int) -> Voice | None:
    tokens, own = sentence.tokens, any_has(around, "self")
    by_someone_else = not own and (any_has(around, "other") or any_has(tokens[index + 1 : index + 2], "by"))
    if by_someone_else or sentence.is_unreal(index) or any_has(around, "relative"):
        return None
    if any_has(around, "was", "be"):
        return "passive"
    if own:
        return "own"
    opens = index == sentence.segment(index).start or any_has(tokens[index - 1 : index], "and")
    return "bare" if opens or sentence.words.tenseless else "passive"
