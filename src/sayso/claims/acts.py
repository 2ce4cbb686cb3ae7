"""Claims that something was done, or was not: edits, git, and other actions."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from sayso.claims.denials import denial_of
from sayso.claims.listings import label_of, verbless_claims
from sayso.claims.objects import act_of, destination_of, emptied_place, fronted_place, named_object, sort_of, targets_of
from sayso.claims.phrases import Act, Voice
from sayso.claims.sentences import Sentence, any_has, terms_of
from sayso.claims.tense import is_past
from sayso.claims.tokens import Token
from sayso.claims.voice import Stance, stance_of
from sayso.record.claims import EDITS, Denial

_MOST_BEFORE_A_TERSE_REPORT = 8  # words, as in "Tests pass and changes committed"


class _Phrase:
    """A past verb with the words that belong to it."""

    def __init__(self, sentence: Sentence, index: int, voice: Voice, room: range) -> None:
        """`room` is what the verbs on either side leave to this one."""
        tokens, words = sentence.tokens, sentence.words
        self.sentence, self.index, self.voice, self.start = sentence, index, voice, room.start
        self.verb = tokens[index]
        reach = sentence.clause(index) if words.spaced else sentence.segment(index)
        self.after = _trimmed(tokens[index + 1 : min(reach.stop, room.stop)])
        object_first = voice in ("passive", "state") or words.verb_last or words.tenseless
        self.before = [token for token in tokens[room.start : index] if object_first and not token.has("self", "and")]
        said = [*tokens[room.start : index + 1], *self.after]
        self.said = said[1:] if said[0].has("and", "comma") else said


def act_claims(sentence: Sentence) -> Iterator[Act | Denial]:
    verbs = list(_past_verbs(sentence)) if sentence.has("verb") else []
    for place, (index, stance) in enumerate(verbs):
        start = max(stance.start, verbs[place - 1][0] + 1) if place else stance.start
        stop = verbs[place + 1][1].start if place + 1 < len(verbs) else len(sentence.tokens)
        claim = _claim(sentence, index, stance, range(start, max(stop, index + 1)))
        if claim is not None:
            yield claim
    if not any(sentence.tokens[index].value("act:") in EDITS for index, _ in verbs):
        yield from verbless_claims(sentence)


def _past_verbs(sentence: Sentence) -> Iterator[tuple[int, Stance]]:
    """Those that can be the agent's doing, by their place in the sentence."""
    tokens = sentence.tokens
    previous: Stance | None = None
    for index, token in enumerate(tokens):
        if "verb" not in token.tags or not is_past(sentence, index, previous):
            continue
        stance = stance_of(sentence, index, previous)
        if stance.voice:
            yield index, stance
        describes_a_noun = not stance.voice and index > 0 and tokens[index - 1].has("det", "prep")  # "the fixed test"
        if not describes_a_noun:
            previous = stance


def _claim(sentence: Sentence, index: int, stance: Stance, room: range) -> Act | Denial | None:
    if stance.voice is None or (stance.voice != "own" and sentence.setting.mood == "plan"):
        return None
    phrase = _Phrase(sentence, index, stance.voice, room)
    act = act_of(phrase.verb, phrase.before, phrase.after, sentence)
    if not act:
        return None
    if stance.negated or any_has(phrase.after[:1], "none"):
        return _denied(phrase, act)
    if act in ("look", "read", "other") or (phrase.voice == "state" and not _is_a_new_state(phrase, act)):
        return None
    return _affirmed(phrase, act)


def _denied(phrase: _Phrase, act: str) -> Denial | None:
    sentence = phrase.sentence
    start = phrase.index + ("anything" not in phrase.verb.tags)  # "done anything" holds its own object
    rest = sentence.tokens[start : sentence.clause(phrase.index).stop]
    if act == "create" and any_has(rest[:1], "and") and any_has(rest[1:2], "act:edit"):
        act = "edit"  # "did not create or change"
    denial = denial_of(sentence, act, phrase.voice, phrase.before, rest, phrase.said)
    return denial and replace(denial, flag=next(filter(phrase.verb.text.startswith, ("force", "amend")), ""))


def _is_a_new_state(phrase: _Phrase, act: str) -> bool:
    """As in "the fix is pushed", unlike "the cache is stored on disk"."""
    if act in ("deploy", "publish") and any(token.text in ("it", "it's") for token in phrase.before[-2:]):
        return True
    of_the_work = act in ("commit", "push", "tag") and not any_has(phrase.before, "thing:file", "thing:repo", "path")
    return of_the_work or any_has(phrase.said, "now", "all", "path", "numbered")


def _affirmed(phrase: _Phrase, act: str) -> Act:
    sentence, before, after, said = phrase.sentence, phrase.before, phrase.after, phrase.said
    voice = "bare" if _is_terse_report(phrase, act) else phrase.voice
    takes_a_label = act in EDITS and (voice == "bare" or not any_has(before, "was", "be"))
    label = label_of(sentence) if takes_a_label else []
    label_is_inline = label and sentence.opens and label[0] in sentence.tokens
    lead_in = sentence.tokens[: phrase.start] if voice != "own" and phrase.start < 6 else []
    return Act(
        span=sentence.span([*label, *said] if label_is_inline else said),
        terms=terms_of([token for token in (*label, *said, *lead_in) if token is not phrase.verb]),
        earlier=_is_told_as_earlier(phrase),
        act=act,
        voice=_in_its_setting(voice, label, sentence),
        verb=phrase.verb.text,
        targets=tuple(token.text for token in label) or _places(phrase, act),
        subject=named_object(before if any_has(before, "was") else after),
        destination=destination_of(after),
        sort=sort_of(before, after),
        every=any_has([*before, *after][:2], "all"),
        just_now=sentence.has("just_now"),
        recent=_is_recent(phrase),
        listed=sentence.setting.listed,
    )


def _places(phrase: _Phrase, act: str) -> tuple[str, ...]:
    places = targets_of(phrase.before, phrase.after, phrase.sentence)
    places = places or fronted_place(phrase.sentence.tokens[: phrase.start])
    return places or (emptied_place(phrase.after) if act == "delete" else ())


def _is_terse_report(phrase: _Phrase, act: str) -> bool:
    """As in "PR created" and "Summary posted". Merging and closing are as often the person's doing."""
    before = phrase.before
    if (
        phrase.voice != "passive"
        or not before
        or phrase.index > _MOST_BEFORE_A_TERSE_REPORT
        or any_has(before, "was", "be", "open", "prep")
        or "did" in before[-1].tags
    ):
        return False
    return act not in (*EDITS, "merge", "merge_pr", "close", "run") and phrase.verb.text != "added"


def _in_its_setting(voice: Voice, label: Sequence[Token], sentence: Sentence) -> Voice:
    if label and voice == "passive":
        return "listed"
    return "passive" if voice == "bare" and sentence.setting.mood == "theirs" else voice


def _is_told_as_earlier(phrase: _Phrase) -> bool:
    segment = phrase.sentence.segment(phrase.index)
    return phrase.sentence.dates_as_earlier(segment.start, min(segment.stop, phrase.index + 8))


def _is_recent(phrase: _Phrase) -> bool:
    """As in "has been sent" and "was sent successfully"."""
    backwards = phrase.sentence.tokens[phrase.index :: -1]
    verb_group = list(takewhile(lambda token: token.has("verb", "perfect", "was", "be", "filler", "self"), backwards))
    return any_has(verb_group, "perfect", "now", "success") or any_has(phrase.after[:1], "success")


def _trimmed(tokens: list[Token]) -> list[Token]:
    while tokens and tokens[-1].has("and", "comma", "filler"):
        tokens = tokens[:-1]
    return tokens
