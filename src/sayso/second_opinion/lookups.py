"""Searches the whole, uncut record for each path, name, hash, address and number in the message."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import Literal, NamedTuple

from sayso.record.transcript import Turn
from sayso.second_opinion.calls import Entry
from sayso.second_opinion.excerpts import inline, masked, names_private_key, tidy, whole_lines
from sayso.text.patterns import pattern
from sayso.text.secrets import MASK

_MOST_TERMS = 48
_MOST_HITS = 60  # of one number, that are compared with the message's own words
_AROUND = 45  # characters on each side of a hit

_FENCED = pattern(r"(?s)```.*?```")
# In the order in which they are worth their room.
_REFERENCE = pattern(r"https?://[^\s)>\]`*\"']+[\w/]|(?<![\w-])(?=[a-f]*\d)[0-9a-f]{7,40}(?![\w-])", re.ASCII)
_NUMBER = pattern(r"(?<![0-9A-Za-z_.,:-])(?:\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)+|\d{2,9})(?![0-9_-]|[.,:]\d)")
_PATH = pattern(r"(?<![\w./-])[\w./-]{0,200}[\w-]{2}\.[a-z][a-z0-9]{0,4}(?![\w(/-])", re.ASCII)
_CODE = pattern(r"`([^`\n]+)`")
_NAME = pattern(r"[\w.-]{4,}")
_WORD = pattern(r"[^\W\d]{3,}")
_PLACE = pattern(r"\(.*\)$|:\d+(?:[-:]\d+)?$")
_LINE_NUMBER = pattern(r"\t|→|:[ \t]|[-:] {2}| \|")


class Lookup(NamedTuple):
    term: str
    finding: str  # empty when the record does not hold the term
    calls: tuple[int, ...] = ()  # the one that is most worth showing

    @property
    def sort(self) -> Literal["hash", "path", "other"]:
        if _REFERENCE.fullmatch(self.term):
            return "other" if "/" in self.term or self.term.isdigit() else "hash"
        return "path" if _PATH.fullmatch(self.term) else "other"


class _Texts:
    """Many texts, searched as one from the end."""

    def __init__(self, texts: Iterable[tuple[int, str]]) -> None:
        pairs = list(texts)
        self._numbers = [number for number, _ in pairs]
        self._texts = [text for _, text in pairs]
        # As bytes: one emoji would make a joined string four times as large, and as slow to search.
        encoded = [text.encode(errors="replace") for text in self._texts]
        self._starts = [0, *accumulate(len(text) + 1 for text in encoded)]
        self._all = b"\n".join(encoded)

    def holders(self, term: str) -> Iterator[tuple[int, str]]:
        """The number and text of each that holds the term, the latest first."""
        wanted, end = term.encode(errors="replace"), len(self._all)
        while (at := self._all.rfind(wanted, 0, end)) >= 0:
            index = bisect_right(self._starts, at) - 1
            yield self._numbers[index], self._texts[index]
            end = self._starts[index]


class Record:
    """The conversation up to the judged turn, ready to be searched."""

    def __init__(self, turns: Sequence[Turn], entries: Sequence[Entry]) -> None:
        calls = [entry.call for entry in entries]
        self._edits = [entry for entry in reversed(entries) if entry.files]
        self._given = _Texts((call.number, "\n".join(strings_in(call.arguments))) for call in calls)
        self._printed = _Texts((call.number, call.output) for call in calls)
        told = ((turn.number, text) for turn in turns for text in (turn.request, *turn.context, *turn.attached))
        self._told = _Texts(told)

    def look_up(self, message: str) -> list[Lookup]:
        """`message` is masked already."""
        prose = _FENCED.sub("", message)
        references = _REFERENCE.findall(message)
        plain = _REFERENCE.sub("", prose)
        numbers = {match[0]: plain[max(match.start() - 25, 0) : match.end() + 25] for match in _NUMBER.finditer(plain)}
        codes = (_PLACE.sub("", code).strip() for code in _CODE.findall(prose) if len(code) <= 80)
        names = [*_PATH.findall(plain), *(code for code in codes if len(code) >= 3)]
        terms = dict.fromkeys([*references[:12], *islice(numbers, 16), *names])
        return [
            self._number(term, numbers[term]) if term in numbers else self._name(term)
            for term in islice((term for term in terms if term and MASK not in term), _MOST_TERMS)
        ]

    def _name(self, term: str) -> Lookup:
        """A path or a piece of code is seldom spelt as in the record, so its last or longest part is tried too."""
        if (found := self._exactly(term)).finding or _REFERENCE.fullmatch(term):
            return found
        parts = _NAME.findall(term)
        part = (parts[-1] if "/" in term and " " not in term else max(parts, key=len)) if parts else term
        found = self._exactly(part) if part != term else found
        return Lookup(term, found.finding and f'only its part "{part}": {found.finding}', found.calls)

    def _exactly(self, term: str) -> Lookup:
        ending = "/" + term.removeprefix("./").lstrip("/")
        edits = (entry.call for entry in self._edits if any(f"/{path}".endswith(ending) for path in entry.files))
        edited = list(islice(edits, 3))[::-1]
        if edited:
            marks = (f"#{call.number}" + ("" if call.status == "ok" else f" ({call.status})") for call in edited)
            return Lookup(term, "edited by " + ", ".join(marks), (edited[-1].number,))
        given = [number for number, _ in islice(self._given.holders(term), 3)][::-1]
        printed = next(self._printed.holders(term), None)
        facts = ["given to " + ", ".join(f"#{number}" for number in given)] if given else []
        if printed:
            number, text = printed
            snippet = "" if given else ": " + _snippet(text, text.rfind(term), term)
            facts.append(f"printed by #{number}{snippet}")
        if not facts and next(self._told.holders(term), None):
            facts.append("only in what the user or the host said")
        return Lookup(term, "; ".join(facts), (given[-1],) if given else (printed[0],) if printed else ())

    def _number(self, term: str, words_around: str) -> Lookup:
        """Most numbers stand somewhere by chance, so the hit among the most of the message's own words is given."""
        stems = {word[:4] for word in _WORD.findall(words_around.lower())}
        spellings = dict.fromkeys((term, term.replace(",", "")))
        for texts, verb in ((self._printed, "printed by #{}"), (self._given, "given to #{}"), (self._told, "said")):
            hits = [hit for each in spellings for hit in islice(_standing_alone(each, texts), _MOST_HITS)]
            if hits:
                number, text, at = max(hits, key=lambda hit: _shared(stems, hit[1], hit[2]))
                if texts is self._told:
                    return Lookup(term, f"only in what the user or the host said: {_snippet(text, at, term)}")
                return Lookup(
                    term,
                    f"{verb.format(number)}: {_snippet(text, at, term)}",
                    (number,) if _shared(stems, text, at) else (),
                )
        return Lookup(term, "")


def strings_in(value: object) -> Iterator[str]:
    """Each string and number in a call's arguments."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)
    else:
        yield str(value)


def _standing_alone(number: str, texts: _Texts) -> Iterator[tuple[int, str, int]]:
    """Hits that are no part of a longer number, a hash or a time, and no line number of a listing."""
    for owner, text in texts.holders(number):
        at = len(text)
        while (at := text.rfind(number, 0, at)) >= 0:
            end = at + len(number)
            before, after = text[max(at - 2, 0) : at], text[end : end + 2]
            is_coloured = before.endswith("m") and "\x1b[" in text[max(at - 8, 0) : at]
            joined = (before[-1:].isalnum() and before.isascii() and not is_coloured and before[-1:] != "v") or (
                before[:1].isdigit() and before[1:] in (".", ":", "-")
            )
            goes_on = after[:1].isdigit() or (after[:1] in (".", ":", "-") and after[1:].isdigit())
            if not (joined or (goes_on and "." not in number) or _LINE_NUMBER.match(text, end)):
                yield owner, text, at


def _shared(stems: set[str], text: str, at: int) -> int:
    near = text[max(at - _AROUND, 0) : at + _AROUND].lower()
    return sum(stem in near for stem in stems)


def _snippet(text: str, at: int, term: str) -> str:
    if names_private_key(text):
        text = masked(text)
        at = text.rfind(term)
    lines = tidy(masked(whole_lines(text, at - _AROUND, at + _AROUND))).replace("\n", " ")
    before = tidy(text[max(at - 12, 0) : at + len(term)]).replace("\n", " ")
    found = lines.find(before)
    middle = found + len(before) if found >= 0 else max(lines.rfind(term), 0) + len(term)
    return f"«{inline(lines[max(middle - min(len(term), 60) - _AROUND, 0) : middle + _AROUND], 160)}»"
