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
_NOT_PLAIN = pattern(r"[^\n -~]")
_WORD = pattern(r"[^\W\d_]+")
_SPACING = pattern(r"(?:[ \t\n]|\r\n)+")
_LOOKALIKE_SCRIPTS = frozenset({"LATIN", "CYRILLIC", "GREEK"})


class Sanitised(NamedTuple):
    text: str
    warnings: tuple[str, ...]  # one for each category found, in a fixed order


def sanitise(text: str) -> Sanitised:
    """The text made visible, with warnings. It masks nothing: a person must see exactly what they approve."""
    found = {_hazard(character) for character in set(text)}
    if not text.isascii() and any(map(_mixes_scripts, set(_WORD.findall(text)))):
        found.add(MIXED_SCRIPTS)
    order = (BACKSPACE, DIRECTION, ZERO_WIDTH, CONTROL, MIXED_SCRIPTS)
    return Sanitised(visible(text), tuple(warning for warning in order if warning in found))


def visible(text: str) -> str:
    r"""Tabs, controls and invisible characters as escapes such as `\x1b`. Newlines and spaces stay."""
    return _NOT_PLAIN.sub(lambda match: _shown(match[0]), text)


def one_line(text: str, limit: int) -> str:
    """The text masked, on one line, made visible, and at most `limit` characters long, ellipsis included."""
    line = _SPACING.sub(" ", mask(text)).strip(" ")
    pieces = [_shown(character) for character in line[: limit + 1]]
    length = sum(map(len, pieces))
    if length <= limit:
        return "".join(pieces)
    while pieces and length >= limit:  # piece by piece, so that no escape is cut in half
        length -= len(pieces.pop())
    return ("".join(pieces) + "…")[:limit]


def _shown(character: str) -> str:
    if character == "\t" or _hazard(character):
        return character.encode("unicode_escape").decode("ascii")
    return character


def _hazard(character: str) -> str | None:
    if " " <= character <= "~" or character in "\n\t":
        return None
    if character == "\b":
        return BACKSPACE
    if _DIRECTION_MARK.match(character):
        return DIRECTION
    category = unicodedata.category(character)
    if category == "Cf" or _BLANK.match(character):
        return ZERO_WIDTH
    return CONTROL if category in ("Cc", "Cs", "Zl", "Zp") else None


def _mixes_scripts(word: str) -> bool:
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in word}
    return len(scripts & _LOOKALIKE_SCRIPTS) > 1
