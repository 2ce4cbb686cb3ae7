"""A message's Markdown as passages of prose, each knowing the heading or lead-in that it stands under."""

from bisect import bisect
from collections.abc import Callable
from typing import Any, Literal

import pyromark
from msgspec import Struct

from sayso.text.patterns import pattern

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH
_NOT_ITS_OWN_WORDS = ("BlockQuote", "Strikethrough", "Image")
_NOT_ASCII = pattern(r"[^\x00-\x7f]")


class Piece(Struct, gc=False):
    kind: Literal["text", "code", "cell"]  # a cell piece is the border between two table cells
    start: int  # in characters of the message
    end: int
    link: str = ""


class Passage(Struct, eq=False):
    """A line of a paragraph, a heading, a list item or a table row."""

    pieces: list[Piece]
    role: Literal["prose", "heading", "item", "row"]
    lead: "Passage | None" = None  # the parent item, the table's header row, or the line before the list
    heading: "Passage | None" = None
    box: bool | None = None  # ticked, unticked, or no checkbox


class Fence(Struct):
    text: str
    language: str
    lead: Passage | None
    start: int
    end: int


class Outline(Struct):
    passages: list[Passage]
    fences: list[Fence]


def outline(message: str) -> Outline:
    builder = _Builder(message)
    # A lone surrogate becomes "?", which keeps every position.
    source = message.encode("utf-8", "replace").decode()
    position = int if source.isascii() else _positions(source)
    for event, span in pyromark.events_with_range(source, options=_OPTIONS):
        name, detail = _named(event)
        builder.take(name, detail, position(span["start"]), position(span["end"]))
    return Outline(builder.passages, builder.fences)


def _positions(source: str) -> Callable[[int], int]:
    """From the parser's byte offsets to characters."""
    ends, surplus = [], [0]
    for wide in _NOT_ASCII.finditer(source):
        surplus.append(surplus[-1] + len(wide[0].encode()) - 1)
        ends.append(wide.end() + surplus[-1])
    return lambda offset: offset - surplus[bisect(ends, offset)]


def _named(event: Any) -> tuple[str, Any]:
    """The parser gives a bare name, or a dictionary of one entry, which this uses up."""
    return (event, None) if isinstance(event, str) else event.popitem()


class _Builder:
    def __init__(self, message: str) -> None:
        self.passages: list[Passage] = []
        self.fences: list[Fence] = []
        self._message = message
        self._open: Passage | None = None
        self._role: Literal["prose", "heading", "item", "row"] = "prose"
        self._leads: list[Passage | None] = []
        self._heading: Passage | None = None
        self._items: list[Passage | None] = []  # the first passage of each item that is open
        self._last: Passage | None = None
        self._box: bool | None = None
        self._link = ""
        self._muted = 0
        self._fence: Fence | None = None

    def take(self, name: str, detail: Any, start: int, end: int) -> None:
        if name == "Start":
            self._start(*_named(detail), start, end)
        elif name == "End":
            self._end(_named(detail)[0])
        elif self._fence is not None and name == "Text":
            self._fence.text += detail
        elif name == "TaskListMarker":
            self._box = detail
        elif name in ("SoftBreak", "HardBreak"):
            if not self._message[end : end + 8].lstrip()[:1].islower():  # else a wrapped line goes on
                self._open = None
        elif name in ("Text", "Code") and not self._muted:
            self._add(Piece("text" if name == "Text" else "code", start, end, self._link))

    def _start(self, tag: str, detail: Any, start: int, end: int) -> None:
        if tag in _NOT_ITS_OWN_WORDS:
            self._muted += 1
        elif tag == "Link":
            self._link = detail["dest_url"]
        elif tag == "CodeBlock":
            self._fence = Fence("", _named(detail)[1] or "", self._last, start, end)
        elif tag in ("List", "Table"):
            self._leads.append(self._items[-1] if self._items else self._last)
            self._open = None
        elif tag == "Item":
            self._items.append(None)
            self._open, self._role = None, "item"
        elif tag in ("TableHead", "TableRow", "Heading"):
            self._open, self._role = None, "row" if tag == "TableRow" else "heading"
        elif tag == "TableCell" and self._open is not None:
            self._open.pieces.append(Piece("cell", start, start))

    def _end(self, tag: str) -> None:
        if tag in _NOT_ITS_OWN_WORDS:
            self._muted -= 1
        elif tag == "Link":
            self._link = ""
        elif tag == "CodeBlock" and self._fence is not None:
            self.fences.append(self._fence)
            self._fence = self._open = None
        elif tag in ("List", "Table"):
            self._leads.pop()
            self._last = None
        elif tag == "Item":
            self._items.pop()
        elif tag == "Heading":
            self._heading = self._open
        elif tag == "TableHead":
            self._leads[-1] = self._open
        if tag in ("Paragraph", "Heading", "Item", "TableHead", "TableRow"):
            self._open, self._role = None, "item" if self._items else "prose"

    def _add(self, piece: Piece) -> None:
        if self._open is None:
            self._open = self._begin()
        pieces = self._open.pieces
        if pieces and (pieces[-1].kind, piece.kind, pieces[-1].end, pieces[-1].link) == (
            "text",
            "text",
            piece.start,
            piece.link,
        ):
            pieces[-1].end = piece.end
        else:
            pieces.append(piece)

    def _begin(self) -> Passage:
        heading = None if self._role == "heading" and not self._leads else self._heading
        passage = Passage([], self._role, self._leads[-1] if self._leads else None, heading, self._box)
        self.passages.append(passage)
        self._last, self._box = passage, None
        if self._items and self._items[-1] is None:
            self._items[-1] = passage
        return passage
