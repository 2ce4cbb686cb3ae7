"""Searching a file for text, allowing for spelling, comments and formatting."""

from itertools import pairwise

from sayso.record.effects import FileChange
from sayso.text.paths import is_code
from sayso.text.patterns import pattern

_WORD = pattern(r"\w+")
_COMMENT = pattern(r"(?m)(?:^|[ \t])(?://|#[ \t]).*$")
_LAYOUT = pattern(r"""[\s,;'"`()]+""")


def lacks(text: str, path: str, sought: str) -> bool:
    """Under any spelling: a message writes `--dry-run` for `dry_run`, and `Client.get(url)` for `def get`."""
    known = _squashed(f"{path} {text}")
    return any(_squashed(word) not in known for word in _WORD.findall(sought.partition("(")[0]))


def occurrences(text: str, path: str, sought: str) -> int:
    """Of the exact text, as whole words. Code that was commented out counts as gone."""
    if is_code(path) and not _COMMENT.search(sought):
        text = _COMMENT.sub("", text)
    return sum(
        not _joins(before[-1:], sought[0]) and not _joins(sought[-1], after[:1])
        for before, after in pairwise(text.split(sought))
    )


def _joins(left: str, right: str) -> bool:
    return bool(_WORD.match(left) and _WORD.match(right))


def did_not_take(write: FileChange, text: str) -> bool:
    """Whether the file shows that the write's new text never arrived, however it may have been formatted since."""
    new, old, now = (_LAYOUT.sub("", each or "") for each in (write.added, write.removed, text))
    if write.command.startswith(("sed ", "perl ")):
        return set(new).isdisjoint("\\&$") and new not in now
    return (
        bool(old) and old in now and any(_LAYOUT.sub("", line) not in now for line in (write.added or "").split("\n"))
    )


def _squashed(text: str) -> str:
    return text.lower().replace("_", "").replace("-", "")
