"""Sentences, their clauses, and the mood that headings and lead-ins give them."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from sayso.claims.lexicon import Lexicon, Tags
from sayso.claims.tokens import Token, forge_address
from sayso.record.claims import EDITS, Span, Terms
from sayso.text.words import root

Mood = Literal["plain", "plan", "theirs"]
UNREAL = ("will", "modal", "if", "reported")
LONGEST_SENTENCE = 150  # tokens; cutting longer ones keeps the work linear
_ABBREVIATIONS = ("e.g", "i.e", "vs", "etc", "z.b")
_FUNCTION_WORDS = (
    "mark",
    "det",
    "prep",
    "and",
    "be",
    "was",
    "perfect",
    "filler",
    "self",
    "pronoun",
    "all",
    "number",
    "quoted",
)


class Setting(Struct, frozen=True, kw_only=True):
    """What a passage inherits from where it stands."""

    mood: Mood = "plain"
    listed: bool = False  # a list item or table row
    lead: tuple[Token, ...] = ()  # the last sentence of its lead-in
    heading: tuple[Token, ...] = ()
    titles: bool = False  # it is itself a heading
    ticked: bool = False


class Sentence(Struct, frozen=True, kw_only=True):
    tokens: list[Token]
    message: str
    words: Lexicon
    setting: Setting
    opens: bool  # the first of its passage
    tags: Tags  # of all its tokens
    clauses: dict[int, range] = {}

    @property
    def key(self) -> object:
        """Equal for sentences that mean the same."""
        setting = self.setting
        above = [self.message[tokens[0].start : tokens[-1].end] for tokens in (setting.lead, setting.heading) if tokens]
        return self.message[slice(*self.span())], setting.mood, setting.listed, setting.ticked, *above

    @property
    def asks(self) -> bool:
        """It ends in a question mark, or its first or last words make it a question without one."""
        ending = self.tokens[-2:]
        if "question" in self.tags and any_has(ending, "question"):
            return True
        return "asking" in self.tokens[0].tags or (self.words.verb_last and any(t.text.endswith("か") for t in ending))

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def span(self, tokens: Sequence[Token] | None = None) -> Span:
        tokens = self.tokens if tokens is None else tokens
        start = tokens[0].start
        text = self.message[start : max([token.end for token in tokens])]
        start += len(text) - len(text.lstrip())
        return start, start + len(text.strip())

    def clause(self, index: int) -> range:
        """The tokens around `index` that no semicolon, "but" or bracket separates from it."""
        if index not in self.clauses:
            self.clauses[index] = self._clause(index)
        return self.clauses[index]

    def _clause(self, index: int) -> range:
        tokens = self.tokens
        start, depth = index if self.has("break", "open") else 0, 0
        while start and not (depth == 0 and tokens[start - 1].has("break", "open")):
            start -= 1
            depth += ("close" in tokens[start].tags) - ("open" in tokens[start].tags)
        end, depth = index + 1, 0
        while end < len(tokens) and not (depth == 0 and tokens[end].has("break", "close", "end")):
            depth += ("open" in tokens[end].tags) - ("close" in tokens[end].tags)
            end += 1
        return range(start, end)

    def segment(self, index: int) -> range:
        """The part of the clause around `index` that holds no comma, colon or dash."""
        clause, tokens = self.clause(index), self.tokens
        start = next(
            (at + 1 for at in range(index - 1, clause.start - 1, -1) if tokens[at].has("comma", "colon")), None
        )
        end = next((at for at in range(index + 1, clause.stop) if tokens[at].has("comma", "colon")), clause.stop)
        return range(clause.start if start is None else start, end)

    def dates_as_earlier(self, start: int, stop: int) -> bool:
        """Whether a word such as "previously" stands among these tokens, opens the sentence, or ends its lead-in."""
        return any_has([*self.tokens[start:stop], self.tokens[0], *self.setting.lead[-6:]], "earlier")

    def is_unreal(self, index: int) -> bool:
        """Whether the token stands under a condition, wish, prediction or someone else's word."""
        tokens, clause, segment = self.tokens, self.clause(index), self.segment(index)
        if clause.start and "open" in tokens[clause.start - 1].tags and clause.start > 1:
            return self.is_unreal(clause.start - 2) or any_has(tokens[clause.start : index], *UNREAL)
        if any_has(tokens[segment.start : index], "purpose") and not any_has(tokens[index - 2 : index], "and"):
            return True
        if self.words.verb_last:
            return any_has(tokens[segment.start : segment.stop], *UNREAL) or "if" in tokens[clause.start].tags
        start = max((at for at in range(clause.start, index) if self._starts_afresh(at)), default=clause.start)
        return any_has(tokens[start:index], *UNREAL) or "if" in tokens[0].tags

    def _starts_afresh(self, index: int) -> bool:
        """After a dash, or after the ", and" of a sentence that opens as a report."""
        tokens = self.tokens
        goes_on = "comma" in tokens[index].tags and any_has(tokens[index + 1 : index + 2], "and")
        return "dash" in tokens[index].tags or (goes_on and any_has(tokens[:2], "did"))


def sentence_of(tokens: list[Token], message: str, words: Lexicon, setting: Setting, *, opens: bool) -> Sentence:
    tags = frozenset().union(*[token.tags for token in tokens])
    return Sentence(tokens=tokens, message=message, words=words, setting=setting, opens=opens, tags=tags)


def any_has(tokens: Sequence[Token], *tags: str) -> bool:
    for token in tokens:  # noqa: SIM110 (a generator costs three times as much, and this is the innermost loop)
        if not token.tags.isdisjoint(tags):
            return True
    return False


def split_sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for stop in _sentence_ends(tokens):
        for cut in range(start, stop, LONGEST_SENTENCE):
            sentence = tokens[cut : min(cut + LONGEST_SENTENCE, stop)]
            if not all("mark" in token.tags for token in sentence):
                yield sentence
        start = stop


def _sentence_ends(tokens: list[Token]) -> list[int]:
    marks = [index for index, token in enumerate(tokens) if "end" in token.tags]
    return [*(index + 1 for index in marks if not (index and tokens[index - 1].text in _ABBREVIATIONS)), len(tokens)]


def mood_under(lead: Sequence[Token]) -> Mood | None:
    """The mood that a heading or lead-in sets, if it sets one."""
    words = [token for token in lead if not token.has("mark", "number", "tick")]
    if not words:
        return None
    told = next((at for at, token in enumerate(words) if "did" in token.tags and "participle" not in token.tags), None)
    if told is not None and not any_has(words[: told + 1], *UNREAL, "not", "other", "plan"):
        if any_has(words[:told], "pronoun"):
            return "theirs"
        if told in (0, len(words) - 1) or any_has(words[:told], "self"):
            return "plain"
    if "end" in lead[-1].tags and "question" not in lead[-1].tags and not any_has(lead, "plan"):
        first = next((at for at, token in enumerate(lead) if token.has("comma", "break")), len(lead))
        if not any_has(lead[:first], "will", "modal", "if") and any_has(lead[:first], "verb"):
            return None  # a whole statement, which introduces nothing
    if any_has(lead, "will", "modal", "if", "question") and not any_has(lead, "let"):
        return "plan"
    # In a long lead-in only the last words say what the list is.
    naming = words if len(words) <= 6 else words[-3:]
    infinitive = len(words) > 1 and "to" in words[-2].tags and "do" in words[-1].tags
    imperative = "do" in words[0].tags and len(words) > 2 and not words[0].has("report", "checks", "tests", "build")
    imperative = imperative and words[0].value("act:") not in EDITS  # "Fix 2: retries" titles a report
    if any_has(naming, "verified", "good") and not any_has(naming, "not"):
        return "plan" if any("plan" in token.tags and token.text != "checklist" for token in naming) else None
    if any_has(naming, "plan", "not") or infinitive or imperative:
        return "plan"
    return "theirs" if any_has(naming, "theirs", "reported", "other") else None


def terms_of(tokens: Sequence[Token]) -> Terms:
    paths, names, numbers = [], [], []
    words: set[str] = set()
    for token in tokens:
        if "path" in token.tags:
            paths.append(token.text)
        elif token.has("name", "hash"):
            names.append(token.text)
        elif "numbered" in token.tags:
            numbers.append(int(token.text.rpartition("#")[2]))
        elif "url" in token.tags:
            address = forge_address(token)
            numbers += [int(address[1][:18])] if address and address[0] != "commit" else []
        elif token.text and not token.has(*_FUNCTION_WORDS):
            words.update(root(word) for word in token.text.split())
    return Terms(paths=tuple(paths), names=tuple(names), numbers=tuple(numbers), words=frozenset(words))


def number_of(token: Token) -> int | None:
    """Of "28/30", the first. Small numbers may be spelt out."""
    if "number" in token.tags:
        return int(token.text.partition("/")[0].replace(",", "").replace(".", "") or 0)
    return int(token.value("count:")) if token.value("count:") else None
