"""Edits JSON in place, so that everything outside the edit keeps its spelling, layout and comments.

Removing what was appended gives back the same text, except in a container that was empty: see `Document.respell`.
"""

import json
import re
from typing import Any, NamedTuple

Path = tuple[str | int, ...]

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\r\n]*|/\*.*?(?:\*/|(?P<unclosed>\Z))', re.DOTALL)
_SEPARATORS = re.compile(r"[ \t\r\n,:]*")
_INDENT = re.compile(r"[ \t]*")
_FIRST_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """An object's member or an array's item, with its offsets in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


class Document:
    """Raises `ValueError` for text that is not JSON, and for an edit that a repeated key makes ambiguous."""

    def __init__(self, text: str, *, comments: bool) -> None:
        self._comments = comments
        self._load(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._is_one_line = bool(self.value) and "\n" not in text.strip()
        indented = _FIRST_INDENT.search(self._bare)
        self._indent = indented[1] if indented else "  "

    def get(self, path: Path) -> Any:
        value = self.value
        for key in path:
            value = value[key]
        return value

    def spelling(self, path: Path) -> str:
        member = self._find(path)
        return self.text[member.value_start : member.end]

    def respell(self, path: Path, spelling: str) -> None:
        member = self._find(path)
        self._splice((member.value_start, member.end, spelling))

    def replace(self, path: Path, value: Any) -> None:
        self.respell(path, self._spelled(value, self._margin(self._find(path).start)))

    def append(self, path: Path, value: Any, key: str | None = None) -> None:
        """Adds an item to an array or, given a key, a member to an object."""
        container = self._find(path)
        members = self._members(container)
        closing = container.end - 1
        after_comments = len(self.text[:closing].rstrip())
        label = "" if key is None else f"{json.dumps(key)}: "
        if self._is_one_line or (members and "\n" not in self.text[container.value_start : closing]):
            end, comma = (members[-1].end, ", ") if members else (closing, "")
            self._splice((end, end, comma + label + json.dumps(value, ensure_ascii=False)))
            return
        outer = self._margin(container.start)
        margin = self._margin(members[-1].start) if members else outer + self._indent
        addition = self._newline + margin + label + self._spelled(value, margin)
        if members:
            self._splice((members[-1].end, members[-1].end, ","), (after_comments, after_comments, addition))
        elif "\n" in self.text[after_comments:closing]:
            self._splice((after_comments, after_comments, addition))
        else:
            self._splice((after_comments, closing, addition + self._newline + outer))

    def remove(self, path: Path) -> None:
        members = self._members(self._find(path[:-1]))
        member = self._find(path)
        start = len(self.text[: member.start].rstrip())
        rest_of_line = self.text[member.end :].partition("\n")[0]
        if rest_of_line.strip(" \t\r,") and self._is_in_line_comment(start):
            start = member.start  # the comment above would swallow the rest of this line
        cuts = [(start, member.end, "")]
        if len(members) > 1:
            comma = self._bare.index(",", members[-2].end if member == members[-1] else member.end)
            cuts.append((comma, comma + 1, ""))
        self._splice(*sorted(cuts))

    def _load(self, text: str) -> None:
        self.text = text
        self._bare = _STRING_OR_COMMENT.sub(_blanked, text) if self._comments else text
        try:
            self.value: Any = json.loads(self._bare)
        except RecursionError:
            raise ValueError("nested too deeply") from None

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        """Applies replacements that are given in the order of the text."""
        text = self.text
        for start, end, replacement in reversed(edits):
            text = text[:start] + replacement + text[end:]
        self._load(text)

    def _find(self, path: Path) -> _Member:
        start = self._skip(0)
        found = _Member("", start, start, len(self._bare.rstrip()))
        for key in path:
            found, *repeats = (member for member in self._members(found) if member.key == key)
            if repeats:
                raise ValueError(f'the key "{key}" is there twice')
        return found

    def _members(self, container: _Member) -> list[_Member]:
        members: list[_Member] = []
        start = self._skip(container.value_start + 1)
        while start < container.end - 1:
            key, value_start = len(members), start
            if self._bare[container.value_start] == "{":
                key, key_end = _DECODER.raw_decode(self._bare, start)
                value_start = self._skip(key_end)
            _, end = _DECODER.raw_decode(self._bare, value_start)
            members.append(_Member(key, start, value_start, end))
            start = self._skip(end)
        return members

    def _is_in_line_comment(self, offset: int) -> bool:
        tokens = _STRING_OR_COMMENT.finditer(self.text)
        return any(token[0].startswith("//") and token.start() < offset <= token.end() for token in tokens)

    def _skip(self, offset: int) -> int:
        return offset + len(_matched(_SEPARATORS, self._bare, offset))

    def _margin(self, offset: int) -> str:
        """The indentation of the line that holds an offset."""
        return _matched(_INDENT, self.text, self.text.rfind("\n", 0, offset) + 1)

    def _spelled(self, value: Any, margin: str) -> str:
        return json.dumps(value, indent=self._indent, ensure_ascii=False).replace("\n", self._newline + margin)


def _matched(expression: re.Pattern[str], text: str, offset: int) -> str:
    match = expression.match(text, offset)
    return match[0] if match else ""


def _blanked(match: re.Match[str]) -> str:
    """A comment as spaces, so that offsets and line numbers still hold."""
    if match[0].startswith('"') or match["unclosed"] is not None:
        return match[0]
    return re.sub(r"[^\n]", " ", match[0])
