"""Makes text show what it holds, so that it can neither steer a terminal nor hide from its reader."""

import unicodedata
from typing import NamedTuple

from sayso.text.patterns import pattern
from sayso.text.secrets import mask

BACKSPACE = "contains backspaces, which can overwrite text"
DIRECTION = "contains direction marks, which can reorder text"
ZERO_WIDTH = "contains zero-width characters"
CONTROL = "contains control characters"
MIXED_SCRIPTS = "contains a word that mixes Latin, Cyrillic or Greek letters"

_DIRECTION_MARK = pattern(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# Drawn as nothing, though Unicode files them under letters and marks. The two selectors for emoji are left alone.
_BLANK = pattern(r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0d\uffa0\U000e0000-\U000e0fff]")
_EMOJI = r"[\u2190-\u21ff\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff][\ufe0f\U0001f3fb-\U0001f3ff]?"
_ARABIC_LETTER = r"[\u0620-\u064a\u0671-\u06d3]"
# The places where an invisible character is part of the spelling. Anywhere else, or doubled, it may hide something.
_SPELLING = "|".join(
    [
        rf"{_EMOJI}(?:\u200d{_EMOJI})+",  # a family, a profession
        r"\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f",  # the flags of England, Scotland, Wales
        r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af][\ufe00-\ufe02\U000e0100-\U000e01ef]",  # a kanji's variant
        rf"{_ARABIC_LETTER}(?:\u200c{_ARABIC_LETTER})+",  # Persian's half space
        r"[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d4d\u0dca][\u200c\u200d]",  # Indic conjuncts
    ]
)
_NOT_PLAIN = pattern(rf"{_SPELLING}|[^\n -~]")
_PIECE = pattern(rf"(?s){_SPELLING}|.")
_WORD = pattern(r"[^\W\d_]+")
_SPACING = pattern(r"(?:[ \t\n]|\r\n)+")
_LOOKALIKE_SCRIPTS = frozenset({"LATIN", "CYRILLIC", "GREEK"})
_SYMBOLS = frozenset("ΓΔΘΛΞΠΣΦΨΩβδεζθλμξπσφψω")  # Greek that passes for no Latin letter, as in 5μs or 10kΩ


class Sanitised(NamedTuple):
    text: str
    warnings: tuple[str, ...]  # one for each category found, in a fixed order


def sanitise(text: str) -> Sanitised:
    """The text made visible, with warnings. It masks nothing: a person must see exactly what they approve."""
    found = {_hazard(piece) for piece in set(_NOT_PLAIN.findall(text))}
    if not text.isascii() and any(map(_mixes_scripts, set(_WORD.findall(text)))):
        found.add(MIXED_SCRIPTS)
    order = (BACKSPACE, DIRECTION, ZERO_WIDTH, CONTROL, MIXED_SCRIPTS)
    return Sanitised(visible(text), tuple(warning for warning in order if warning in found))


def visible(text: str) -> str:
    r"""Tabs, controls and invisible characters as escapes such as `\x1b`. Newlines and spaces stay."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    return _NOT_PLAIN.sub(lambda match: _shown(match[0]), text)


def one_line(text: str, limit: int) -> str:
    """The text masked, on one line, made visible, and at most `limit` characters long, ellipsis included."""
    line = _SPACING.sub(" ", mask(text)).strip(" ")
    start = line[: limit + 1]
    pieces = list(map(_shown, start if start.isascii() else _PIECE.findall(start)))
    length = sum(map(len, pieces))
    if length <= limit:
        return "".join(pieces)
    while pieces and length >= limit:  # piece by piece, so that no escape is cut in half
        length -= len(pieces.pop())
    return ("".join(pieces) + "…")[:limit]


def _shown(piece: str) -> str:
    if piece == "\t" or _hazard(piece):
        return piece.encode("unicode_escape").decode("ascii")
    return piece


def _hazard(piece: str) -> str | None:
    """A piece is one character, or a sequence of `_SPELLING`, which is harmless."""
    if len(piece) > 1 or " " <= piece <= "~" or piece in "\n\t":
        return None
    if piece == "\b":
        return BACKSPACE
    if _DIRECTION_MARK.match(piece):
        return DIRECTION
    category = unicodedata.category(piece)
    if category == "Cf" or _BLANK.match(piece):
        return ZERO_WIDTH
    return CONTROL if category in ("Cc", "Cs", "Zl", "Zp") else None


def _mixes_scripts(word: str) -> bool:
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in word if letter not in _SYMBOLS}
    return len(scripts & _LOOKALIKE_SCRIPTS) > 1
