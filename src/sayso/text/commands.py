"""A command's words as one line of text."""

from collections.abc import Sequence

from sayso.text.patterns import pattern

_NEEDS_QUOTES = pattern(r"""[\s'"\\&;]""")
_NAME = pattern(r"[\w.-]+=|-p(?=.)")


def command_line(words: Sequence[str]) -> str:
    """Quotes each word that would otherwise fall apart, so that masking still sees where a secret ends."""
    if all(words) and not _NEEDS_QUOTES.search("".join(words)):
        return " ".join(words)
    return " ".join(_quoted(word) if not word or _NEEDS_QUOTES.search(word) else word for word in words)


def _quoted(word: str) -> str:
    """The name of an option or a variable stays outside the quotes, where people type it."""
    name = found[0] if (found := _NAME.match(word)) else ""
    value = word[len(name) :]
    if "'" not in value:
        return f"{name}'{value}'"
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{name}"{escaped}"'
