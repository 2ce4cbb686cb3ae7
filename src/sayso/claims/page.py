"""A whole message as sentences, each in its own language and with what it inherits from its place."""

from collections.abc import Iterator
from itertools import pairwise

from sayso.claims.detect import language_of
from sayso.claims.lexicon import lexicon
from sayso.claims.markdown import Passage, Piece, outline
from sayso.claims.phrases import Block
from sayso.claims.sentences import UNREAL, Mood, Sentence, Setting, any_has, mood_under, sentence_of, split_sentences
from sayso.claims.tokens import Token, tokens_of
from sayso.text.patterns import pattern

_TICKS = ("✅", "✓", "✔")
_STATUS_LINE = pattern(r"(?m)^ {0,4}(?:[✅✓✔] |[A-Z][a-z]+: ).{1,70}$")


class Page:
    def __init__(self, message: str, language: str) -> None:
        self.sentences: list[Sentence] = []
        self._message = message
        self._language = language
        self._outline = outline(message)
        self._last: dict[Passage, Sentence] = {}
        self._moods: dict[int, Mood | None] = {}
        self._previous: Passage | None = None
        for passage in self._outline.passages:
            self._read(passage)
            self._previous = passage

    def blocks(self) -> Iterator[Block]:
        for fence in self._outline.fences:
            lead = self._last.get(fence.lead) if fence.lead else None
            tokens = lead.tokens if lead else []
            yield Block(
                text=fence.text,
                language=fence.language,
                start=fence.start,
                told_as_run=any("did" in token.tags and token.has("act:run", "act:look") for token in tokens),
                offered=_offers(lead),
            )

    def status_lines(self) -> Iterator[Sentence]:
        """Lines such as "Build: PASSED", where a plain code block is only a frame for the agent's own report."""
        words = lexicon(self._language)
        for fence in self._outline.fences:
            lead = self._last.get(fence.lead) if fence.lead else None
            if (
                fence.language not in ("", "text")
                or _offers(lead)
                or (lead and lead.has("now", "was", "earlier", "bad"))
            ):
                continue
            for line in _STATUS_LINE.finditer(self._message, fence.start, fence.end):
                tokens = tokens_of(Passage([Piece("text", *line.span())], "prose"), self._message, words)
                if any_has(tokens[:3], "tests", "build", "lint", "types", "thing:commit"):
                    yield sentence_of(tokens, self._message, words, Setting(), opens=True)

    def _read(self, passage: Passage) -> None:
        text = self._message[passage.pieces[0].start : passage.pieces[-1].end]
        mixed = self._language != "en" or not text.isascii()
        words = lexicon((language_of(text, self._language) if mixed else None) or self._language)
        setting = self._setting(passage, ticked_line=text.startswith(_TICKS))
        for place, tokens in enumerate(split_sentences(tokens_of(passage, self._message, words))):
            own = Setting(mood="plan") if _labelled_as_plan(tokens) else setting
            sentence = sentence_of(
                tokens,
                self._message,
                words,
                own,
                opens=place == 0 or (place == 1 and _is_a_numeral(self.sentences[-1])),
            )
            self.sentences.append(sentence)
            self._last[passage] = sentence

    def _mood_under(self, lead: Sentence) -> Mood | None:
        if id(lead) not in self._moods:
            self._moods[id(lead)] = mood_under(lead.tokens)
        return self._moods[id(lead)]

    def _follows_question(self, lead: Sentence) -> bool:
        """As in "Shall I go ahead? This touches:"."""
        recent = self.sentences[-60:]
        return not lead.opens and any(one.asks and following is lead for one, following in pairwise(recent))

    def _setting(self, passage: Passage, *, ticked_line: bool) -> Setting:
        listed = passage.role in ("item", "row")
        lead = self._last.get(passage.lead) if passage.lead else None
        if lead is None and self._previous in self._last and passage.role == "prose":
            before = self._last[self._previous]
            lead = before if "colon" in before.tokens[-1].tags and not before.setting.listed else None
        heading = self._last.get(passage.heading) if passage.heading else None
        mood: Mood | None = "plan" if passage.box is False else None
        mood = "plain" if passage.box else mood
        heads_a_table = passage.role == "heading" and passage.lead is not None
        if mood is None and lead is not None and (listed or heads_a_table or passage.pieces[0].kind == "code"):
            mood = (
                "plan"
                if self._follows_question(lead)
                else self._mood_under(lead) or (lead.setting.mood if lead.setting.mood != "plain" else None)
            )
        if mood is None and heading is not None and (listed or (ticked_line and heading.has("plan"))):
            mood = self._mood_under(heading)
        return Setting(
            mood=mood or "plain",
            listed=listed,
            lead=tuple(lead.tokens) if lead else (),
            heading=tuple(heading.tokens) if heading else (),
            titles=passage.role == "heading",
            ticked=passage.box is True,
        )


def _is_a_numeral(sentence: Sentence) -> bool:
    return all(token.has("number", "mark") for token in sentence.tokens)


def _offers(lead: Sentence | None) -> bool:
    if lead is None:
        return False
    return lead.setting.mood == "plan" or mood_under(lead.tokens) == "plan" or lead.has(*UNREAL, "other")


def _labelled_as_plan(tokens: list[Token]) -> bool:
    """As in "Expected: all tests pass"."""
    return len(tokens) > 2 and "plan" in tokens[0].tags and "colon" in tokens[1].tags
