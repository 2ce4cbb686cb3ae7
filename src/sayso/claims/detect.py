"""Which language a text is in."""

from functools import lru_cache

from sayso.claims.languages import LATIN, UNREAD_LATIN
from sayso.text.patterns import pattern

_CODE = pattern(r"(?s)```.*?(?:```|$)|`[^`\n]*`|https?://\S+|\"[^\"\n]{1,40}\"")
_WORD = pattern(r"[^\W\d_]+(?:'[a-z]+)?")
_BEYOND_LATIN = pattern(r"[^\x00-ɏ]")
_COMMON: dict[str, frozenset[str]] = {language: frozenset(words.split()) for language, words in LATIN.items()}
_UNREAD = [frozenset(words.split()) for words in UNREAD_LATIN]
_TELLING = frozenset[str]().union(*_COMMON.values(), *_UNREAD)
_ACCENTS = {"es": "ñ¿¡íóá", "pt": "ãõçêáí", "fr": "éèêàçù", "de": "äöüß"}
_SAMPLE = 4000


@lru_cache(maxsize=8)  # a message and its request are each asked about more than once
def language_of(text: str, fallback: str | None = "en") -> str | None:
    """None for a language that sayso does not read; `fallback` where the text is too short to tell."""
    prose = _CODE.sub(" ", text[:_SAMPLE]).lower()
    words = [word for chunk in prose.split() for word in ((chunk,) if chunk.isalpha() else _WORD.findall(chunk))]
    letters = [] if prose.isascii() else [letter for letter in _BEYOND_LATIN.findall(prose) if letter.isalpha()]
    # A character of Chinese or Japanese is about a word, and technical prose is full of Latin names.
    if letters and len(letters) * 2 > sum(word.isascii() for word in words):
        return _by_script(letters, fallback)
    telling = [word for word in words if word in _TELLING]
    if telling and _COMMON["en"].issuperset(telling):
        return "en"
    scores = {language: sum(map(common.__contains__, telling)) for language, common in _COMMON.items()}
    if not prose.isascii() and not scores["en"]:
        for language, accents in _ACCENTS.items():
            scores[language] += any(accent in prose for accent in accents)
    best = max(scores, key=lambda language: (scores[language], language == fallback))
    unread = max(len(common.intersection(telling)) for common in _UNREAD)
    if unread >= 2 and unread > len(_COMMON[best].intersection(telling)):
        return None
    if scores[best] >= (1 if best in ("en", fallback) or not prose.isascii() else 2):
        return best
    accented = sum(not word.isascii() for word in words)
    return None if accented >= 2 and fallback == "en" else fallback


def _by_script(letters: list[str], fallback: str | None) -> str | None:
    kana = sum("぀" <= letter <= "ヿ" for letter in letters)
    han = sum("一" <= letter <= "鿿" for letter in letters)
    cyrillic = sum("Ѐ" <= letter <= "ӿ" for letter in letters)
    if (kana + han) * 2 > len(letters):
        return "ja" if kana * 10 > han or fallback == "ja" else "zh"
    if cyrillic * 2 > len(letters):
        return None if any(letter in "іїєґўђјљњћџ" for letter in letters) else "ru"
    return None
