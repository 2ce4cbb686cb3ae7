"""The stock phrases for how little a pull request does: "docs only", "no code changes", "no behaviour change"."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from sayso.claims.descriptions.voice import tells_of_changes
from sayso.claims.sentences import Sentence, any_has
from sayso.claims.tokens import Token
from sayso.record.claims import Claim, Denial, OnlyClaim, SameBehaviour, Terms
from sayso.text.patterns import pattern

_PATH = "<path>"
_SORTS = {
    "docs": pattern(r"\b(?:docs?|documentation|comments?|docstrings?|markdown)\b"),
    "tests": pattern(r"\btests?\b"),
    "ci": pattern(r"\b(?:ci|workflows?)\b"),
}
_THING = rf"(?:the )?(?:docs?|documentation|comments?|docstrings?|markdown|tests?|ci|workflows?|{_PATH})(?: files?)?"
_THINGS = rf"{_THING}(?: (?:and|or) {_THING})*"
_IT = r"(?:(?:this|the) (?:pr|mr|pull request|commit|change|patch)|this|it|i|we)"
_CHANGE = r"(?:changes?|updates?|pr|pull request|commit|patch|edits?|fix)"
_TOUCHES = r"(?:touch(?:es|ed)?|chang(?:es?|ed)|updat(?:es?|ed)|modif(?:y|ies|ied)|affect(?:s|ed)?|edit(?:s|ed)?)"
_HERE = r"(?: (?:here|at all|in this (?:pr|mr|pull request|commit|change|patch)))?"
_ONLY = pattern(
    rf"(?:(?:(?:{_IT} is|it's|(?:the |all )?changes are) )?(?:an? )?{_THINGS}(?: {_CHANGE})? only(?: {_CHANGE})?"
    rf"|(?:{_IT} )?(?:only {_TOUCHES}|{_TOUCHES} only) {_THINGS}"
    rf"|(?:{_IT} )?{_TOUCHES} {_THINGS} only"
    rf"|only {_THINGS}(?: (?:is|are|was|were|ha(?:s|ve) been))?(?: {_TOUCHES})?"
    rf"|(?:the |all )?changes are (?:limited|confined) to {_THINGS}){_HERE}"
)
_THERE_IS = rf"(?:(?:there (?:is|are)|with|{_IT} (?:has|makes|introduces|contains)) )?"
_WERE_MADE = r"(?: (?:is|are|was|were))?(?: (?:intended|expected|made))?"
_BEHAVIOUR = r"(?:runtime )?(?:behaviou?r(?:al)?|functional(?:ity)?|logic)"
_SAME_BEHAVIOUR = pattern(
    rf"(?:{_THERE_IS}no (?:{_BEHAVIOUR} changes?|changes? (?:in|to|of) {_BEHAVIOUR}){_WERE_MADE}"
    rf"|(?:the )?{_BEHAVIOUR} (?:is |remains |stays )?(?:unchanged|the same|identical)"
    rf"|(?:{_IT} )?(?:does not|doesn't) (?:change|alter|affect) (?:any |the )?{_BEHAVIOUR}){_HERE}"
)
_NO_CODE = pattern(rf"{_THERE_IS}no (?:production |source |application )?code changes?{_WERE_MADE}{_HERE}")
_NARROWS = pattern(r"(?i)\b(?:otherwise|except|apart from|other than|besides|but|for|when|if|unless|mostly|rest)\b")


def extent_claims(sentence: Sentence) -> Iterator[Claim]:
    """Only a phrase that is a whole clause counts: "no behaviour change for old clients" says less."""
    if not tells_of_changes(sentence) or _NARROWS.search(sentence.message, *sentence.span()):
        return
    for clause in _clauses(sentence.tokens):
        text = " ".join(_PATH if _is_a_place(token) else token.text.replace("-", " ") for token in clause)
        span = sentence.span(clause)
        if _is_about_a_part(sentence, clause):
            continue
        if _SAME_BEHAVIOUR.fullmatch(text):
            yield SameBehaviour(span=span)
        elif _NO_CODE.fullmatch(text):
            yield Denial(span=span, act="edit", scope="code")
        elif _ONLY.fullmatch(text):
            paths = tuple(token.text for token in clause if _is_a_place(token))
            sorts = frozenset(sort for sort, words in _SORTS.items() if words.search(text))
            yield OnlyClaim(span=span, terms=Terms(paths=paths), sorts=sorts)


def speaks_for_the_whole(denial: Denial, sentence: Sentence) -> bool:
    """Unlike "with `--dry-run`, the source is unchanged", which tells what the program does."""
    said = [token for token in sentence.tokens if denial.span[0] <= token.start < denial.span[1]]
    stands_alone = all(token in said or token.has("mark", "self") for token in sentence.tokens)
    is_checkable = denial.scope in ("named", "code", "tests")
    return is_checkable and stands_alone and tells_of_changes(sentence) and not _is_about_a_part(sentence, said)


def _clauses(tokens: Sequence[Token]) -> list[list[Token]]:
    """In a list of files a comma ends nothing, and such a sentence is left unread."""
    if any(
        "comma" in token.tags and any_has(tokens[at + 1 : at + 3], "path", "tests") for at, token in enumerate(tokens)
    ):
        return []
    return [list(words) for is_mark, words in groupby(tokens, lambda token: "mark" in token.tags) if not is_mark]


def _is_about_a_part(sentence: Sentence, clause: Sequence[Token]) -> bool:
    """As one item among several is, or a remark on one file: "`a.py`: comments only"."""
    setting = sentence.setting
    rest = [token for token in sentence.tokens if token not in clause and "mark" not in token.tags]
    before = [token for token in rest if token.start < clause[0].start]
    if any_has([*before, *setting.lead, *setting.heading], "path", "name"):
        return True
    is_nested = bool(setting.lead) and not any_has(setting.lead[-1:], "colon", "end") and setting.listed
    return setting.listed and (bool(before) or not sentence.opens or is_nested)


def _is_a_place(token: Token) -> bool:
    return "path" in token.tags or (token.text.endswith("/") and "url" not in token.tags)
