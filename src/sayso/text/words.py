"""Comparing words across prose, identifiers and tool names."""

from functools import lru_cache

from sayso.text.patterns import pattern

_PART = pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\x00-\x7f]+")
_ENDINGS = ("ations", "ation", "ments", "ment", "ings", "ing", "ies", "ied", "ers", "er", "ed", "es", "s", "e", "y")


@lru_cache(maxsize=1024)
def split_words(name: str) -> tuple[str, ...]:
    """`sendEmail`, `send_email` and `send-email` all give ("send", "email")."""
    return tuple(part.lower() for part in _PART.findall(name))


@lru_cache(maxsize=20_000)
def root(word: str) -> str:
    """A rough English stem, the same for `cancel`, `cancelled` and `cancellation`."""
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word[: -len(ending)]
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def roots(text: str) -> frozenset[str]:
    return frozenset(root(word.lower()) for word in set(_PART.findall(text)))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
