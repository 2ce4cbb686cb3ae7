"""Claims about what a file now holds: "now contains X", "added X to", "removed X from"."""

from typing import NamedTuple

from sayso.record.claims import ActClaim
from sayso.record.effects import FileChange
from sayso.text.paths import is_code
from sayso.text.patterns import pattern

_NAME = r"""[`"“]([^`"“”\n]{2,200})[`"”]"""
_ARTICLE = r"(?:(?:a|an|the|new|unused|old|missing|dead|deprecated|line|string|text|function|class|method) ){0,3}"
# After any other noun the name only describes the thing, as in "`mypy` annotations".
_NOUN = r"(?:\s(?:function|method|class|helper|constant|variable|field|key|flag|option|import|line|entry|call)s?)?"
_HOLDS = pattern(
    rf"(?i)\bnow (?:contains|has|includes|defines|exports|imports) {_ARTICLE}{_NAME}{_NOUN}\s?(?:[.,;:]|and\b|$)"
)
_ADDED = pattern(rf"(?i)\b(?:added|appended|inserted|implemented) {_ARTICLE}{_NAME}{_NOUN} (?:to|in|into) ")
_REMOVED = pattern(rf"(?i)\b(?:removed|deleted|dropped|stripped) {_ARTICLE}{_NAME}{_NOUN} (?:from|in) ")
_RENAMED = pattern(r"(?i)\b(?:replaced|renamed) `\w+` (?:with|to) `([A-Za-z_]\w+)` in ")
_WORD = pattern(r"\w+")
_COMMENT = pattern(r"(?m)(?:^|[ \t])(?://|#[ \t]).*$")
_LAYOUT = pattern(r"""[\s,;'"`()]+""")


class Promise(NamedTuple):
    text: str
    present: bool


def promise_of(claim: ActClaim) -> Promise | None:
    """The text that the claim puts in, or takes out of, its one file."""
    if len(claim.targets) != 1:
        return None
    for form, present in ((_HOLDS, True), (_ADDED, True), (_RENAMED, True), (_REMOVED, False)):
        match = form.search(claim.quote)
        if match and match[1] not in claim.targets:
            return Promise(match[1], present)
    return None


def lacks(text: str, path: str, promised: str) -> bool:
    """Under any spelling: a message writes `--dry-run` for `dry_run`, and `Client.get(url)` for `def get`."""
    known = _squashed(f"{path} {text}")
    return any(_squashed(word) not in known for word in _WORD.findall(promised.partition("(")[0]))


def occurrences(text: str, path: str, promised: str) -> int:
    """Of the exact text, as whole words. Code that was commented out counts as gone."""
    if is_code(path) and not _COMMENT.search(promised):
        text = _COMMENT.sub("", text)
    pieces = text.split(promised)
    return sum(
        not _WORD.fullmatch((before[-1:] or " ") + promised[0])
        and not _WORD.fullmatch(promised[-1] + (after[:1] or " "))
        for before, after in zip(pieces, pieces[1:], strict=False)  # noqa: RUF007
    )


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
