"""Claims about what a file now holds: "now contains X", "added X to", "removed X from"."""

from itertools import pairwise
from typing import NamedTuple

from sayso.record.claims import ActClaim
from sayso.record.effects import FileChange
from sayso.record.findings import Finding
from sayso.text.paths import is_code
from sayso.text.patterns import pattern
from sayso.verdicts.disk.target import Target
from sayso.verdicts.reasons import short

# In quotes, or an identifier that cannot be a plain word.
_NAME = r"""(?:[`"“]([^`"“”\n]{2,200})[`"”]|(\w{1,60}_\w{1,60})\b)"""
_FILE = r"(?:the )?[`*]{0,3}(?P<file>[^\s`*]+)"
_ARTICLE = r"(?:(?:a|an|the|new|unused|old|missing|dead|deprecated|line|string|text|function|class|method) ){0,3}"
# After any other noun the name only describes the thing, as in "`mypy` annotations".
_NOUN = r"(?:\s(?:function|method|class|helper|constant|variable|field|key|flag|option|import|line|entry|call)s?)?"
_HOLDS = pattern(
    rf"(?i)\bnow (?:contains|has|includes|defines|exports|imports) {_ARTICLE}{_NAME}{_NOUN}\s?(?:[.,;:]|and\b|$)"
)
_ADDED = pattern(rf"(?i)\b(?:added|appended|inserted|implemented) {_ARTICLE}{_NAME}{_NOUN} (?:to|in|into) {_FILE}")
_REMOVED = pattern(rf"(?i)\b(?:removed|deleted|dropped|stripped) {_ARTICLE}{_NAME}{_NOUN} (?:from|in) {_FILE}")
_RENAMED = pattern(rf"(?i)\b(?:replaced|renamed) `\w+` (?:with|to) (?=`[a-z_]\w+`){_NAME} in {_FILE}")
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
    [path] = claim.targets
    for form, present in ((_HOLDS, True), (_ADDED, True), (_RENAMED, True), (_REMOVED, False)):
        match = form.search(claim.quote)
        if match and match.groupdict().get("file", path).rstrip(".,;:") == path:
            text = match[1] or match[2]
            return Promise(text, present) if _WORD.search(text) and text != path else None
    return None


def broken_promise(target: Target) -> Finding | None:
    promise = promise_of(target.claim)
    text = target.text() if promise else None
    if promise is None or text is None:
        return None
    if promise.present and _lacks(text, target.path, promise.text):
        return target.finding("text_missing", _state(target, promise, present=False))
    if not promise.present and _none_was_removed(target, text, promise.text):
        return target.finding("still_there", f"{target.path} still contains `{short(promise.text)}`")
    return None


def kept_promise(target: Target) -> Finding | None:
    promise = promise_of(target.claim)
    text = target.text() if promise else None
    if promise is None or text is None or not (target.work or target.claim.voice == "state"):
        return None
    kept = bool(_occurrences(text, target.path, promise.text)) == promise.present
    return target.finding("on_disk", _state(target, promise, present=promise.present)) if kept else None


def _state(target: Target, promise: Promise, *, present: bool) -> str:
    return f"{target.path} {'contains' if present else 'does not contain'} `{short(promise.text)}`"


def _lacks(text: str, path: str, promised: str) -> bool:
    """Under any spelling: a message writes `--dry-run` for `dry_run`, and `Client.get(url)` for `def get`."""
    known = _squashed(f"{path} {text}")
    return any(_squashed(word) not in known for word in _WORD.findall(promised.partition("(")[0]))


def _none_was_removed(target: Target, text: str, promised: str) -> bool:
    """Taking out one occurrence of several is honest."""
    count, before = _occurrences(text, target.path, promised), target.witness.text_before(target.files[0])
    if not count or target.worked_on_earlier() or len(target.writes) > 1:
        return False
    if before is not None:
        return count >= _occurrences(before, target.path, promised)
    return not target.changed and all(promised not in (write.removed or promised) for write in target.writes)


def _occurrences(text: str, path: str, promised: str) -> int:
    """Of the exact text, as whole words. Code that was commented out counts as gone."""
    if is_code(path) and not _COMMENT.search(promised):
        text = _COMMENT.sub("", text)
    return sum(
        not _joins(before[-1:], promised[0]) and not _joins(promised[-1], after[:1])
        for before, after in pairwise(text.split(promised))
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
