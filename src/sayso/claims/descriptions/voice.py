"""Reads "Add a flag" and "This PR adds a flag" as "Added a flag", where they tell of the change and instruct nobody."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.claims.sentences import Sentence, any_has, sentence_of
from sayso.claims.tokens import Token
from sayso.record.claims import EDITS
from sayso.text.patterns import pattern
from sayso.text.words import word_set

_ITSELF = word_set("pr mr commit change patch changeset branch") | {"pull request", "merge request"}
_PRESENT_DENIALS = ("does not", "doesn't")
_ABOUT_THE_CHANGE = pattern(
    r"\b(?:change[sd]?|summary|description|overview|solution|fix(?:es)?|implementation|details|what|done|features?"
    r"|added|updated|removed|modified|files|tests|docs|documentation|this (?:pr|pull request|commit|patch))\b"
)
_ABOUT_ELSE = pattern(
    r"\b(?:how|steps?|reproduc\w+|plan|before|background|context|problem|motivation|why|follow\w*|future|next|todo"
    r"|migrat\w+|upgrad\w+|usage|deploy\w*|alternativ\w+|related|previous\w*|prompt|issue|task|not|out of scope"
    r"|after|release notes|upstream|review\w*|need\w*|should|must|to (?:test|try|use|verify|run))\b"
)
_CONDITION = pattern(
    r"\b(?:if|where|when|as) (?:applicable|appropriate|necessary|needed|relevant|required|any)\b|\bn/a\b"
    r"|\bnot (?:applicable|needed)\b"
)
_FOR_THE_READER = word_set("you your yourself please")


def tells_of_changes(sentence: Sentence) -> bool:
    """False under "How to test", "Background" and their like. A ticked box tells of the change wherever it stands."""
    setting = sentence.setting
    if setting.ticked:
        return True
    lead = setting.lead if any_has(setting.lead[-1:], "colon") or setting.mood == "plan" else ()
    above = [_text(tokens) for tokens in (setting.heading, lead) if tokens]
    if any(_ABOUT_ELSE.search(text) for text in above):
        return False
    return setting.mood != "plan" or bool(above and _ABOUT_THE_CHANGE.search(above[-1]))


def is_conditional(sentence: Sentence) -> bool:
    """A checklist's "Added tests (if applicable)" is ticked also where it is not."""
    return _CONDITION.search(_text(sentence.tokens)) is not None


def as_report(sentence: Sentence) -> Sentence:
    """The sentence with its leading verbs in the past. "This PR" counts as its author."""
    tokens = list(sentence.tokens)
    if any(token.text in _FOR_THE_READER for token in tokens):
        return sentence
    start = _after_prefix(tokens)
    if subject := _own_subject(tokens[start:]):
        tokens[start : start + subject] = [
            Token("i", tokens[start].start, tokens[start + subject - 1].end, frozenset(["self"]))
        ]
        start += 1
    while any_has(tokens[start : start + 1], "filler"):
        start += 1
    if subject and start < len(tokens) and tokens[start].text in _PRESENT_DENIALS:
        tokens[start] = replace(tokens[start], tags=frozenset(["not", "past"]))
    elif start + 1 < len(tokens) and _leads(tokens, start, sentence):
        third_person = tokens[start].text.endswith("s") and "do" not in tokens[start].tags
        for at in range(start, len(tokens) - 1):
            if (at == start or _is_coordinated(tokens, start, at)) and (past := _past(tokens[at], sentence)):
                tokens[at] = past if third_person == ("do" not in tokens[at].tags) else tokens[at]
    return sentence_of(tokens, sentence.message, sentence.words, replace(sentence.setting, mood="plain"), opens=True)


def _after_prefix(tokens: Sequence[Token]) -> int:
    """Past "feat(api):", "`a.py`:" or a leading emoji."""
    colon = next((at for at, token in enumerate(tokens[:7]) if "colon" in token.tags), None)
    if colon is not None and (colon == 1 or any_has(tokens[1:2], "open") or tokens[1].text == "!"):
        return 0 if any_has(tokens[:1], "plan", "stub") or _ABOUT_ELSE.search(tokens[0].text) else colon + 1
    return next((at for at, token in enumerate(tokens) if not token.has("ornament", "tick")), 0)


def _own_subject(tokens: Sequence[Token]) -> int:
    """The number of tokens in an opening "This PR" or "This"."""
    if len(tokens) < 3 or tokens[0].text != "this":
        return 0
    return 2 if tokens[1].text in _ITSELF else 1 if tokens[1].text.endswith("s") else 0


def _leads(tokens: Sequence[Token], at: int, sentence: Sentence) -> bool:
    """Unlike the nouns in "Updates are batched" and "Changes to `a.py` broke it"."""
    following = tokens[at + 1]
    is_a_noun = following.has("be", "was", "modal", "will", "perfect", "prep", "did", "colon") and "some" not in (
        following.tags
    )
    return not is_a_noun and _past(tokens[at], sentence) is not None


def _is_coordinated(tokens: Sequence[Token], start: int, at: int) -> bool:
    """In "Add a script to build and update `a.json`", the second verb is the script's."""
    between = tokens[start + 1 : at]
    infinitive = any("to" in one.tags and not tokens[place + 1].has("path", "det", "name", "number")
                     for place, one in enumerate(between, start + 1))  # fmt: skip
    return any_has(between[-1:], "and", "comma") and not (infinitive or any_has(between, "relative", "break", "if"))


def _past(token: Token, sentence: Sentence) -> Token | None:
    """A verb of editing, in its plain or its third-person form, as a past one."""
    word = token.text
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    for form in () if "code" in token.tags else forms:
        tags = sentence.words.phrases.get(form, frozenset())
        if "do" in tags and (act := Token(form, 0, 0, tags).value("act:")) in EDITS:
            return replace(token, text=form, tags=frozenset(["verb", "did", f"act:{act}"]))
    return None


def _text(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens if "code" not in token.tags)
