"""The rows of a transcript, whether it was saved one to a line or as one JSON document."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from sayso.errors import UnreadableTranscript
from sayso.readers.limits import LONGEST_LINE, MIB, MOST_STRANGE_ROWS, too_deep
from sayso.record.transcript import Gap
from sayso.text.decoding import parse_json, to_utf8
from sayso.text.patterns import pattern

Row = TypeVar("Row")

_MOST_REPAIRS = 200  # for one row; each costs a pass over it
_PATH_STEP = pattern(r"\.([^.\[`]+)|\[(\d+)\]")
_BLANK = b" \t\r\n\0"
_BLANKS = re.compile(rb"[ \t\r\n\0]*")
_ARRAY = re.compile(rb'\s*\[\s*[\[{"]')
_LOG_LINE = re.compile(rb"(?i)\x1b|\[?(?:\d{4}-\d\d-\d\d|(?:error|warn|warning|info|debug|trace)\b)")
# Where a document keeps its rows.
_HOLDERS = ("messages", "input", "contents", "traj", "trajectory", "history", "steps")


class Source(Struct, kw_only=True):
    lines: bytes = b""
    items: list[Any] = []  # a document's messages
    header: dict[str, Any] = {}  # what a document holds beside them
    path: str = ""  # empty when there is no file, and so none beside it
    partial: bool = False  # rows were left out after the first
    fault: str = ""  # why it is not one JSON document, though it starts like one

    def objects(self) -> Iterator[dict[str, Any]]:
        """Every readable row, untyped, for telling the format."""
        yield self.header
        yield from (row for row in self.rows(dict[str, Any]) if not isinstance(row, Gap))

    def rows(self, shape: type[Row], *, amid_logs: bool = False) -> Iterator[Row | Gap]:
        """Each row as `shape`, or a gap where it cannot be read. `amid_logs`: lines of plain text are no lost rows."""
        for item in self.items:
            if isinstance(item, dict):
                row = conform(item, shape)
                yield Gap(cause="corrupt_line") if row is None else row
        decode = msgspec.json.Decoder(shape).decode
        strange = 0
        for number, line in _split(self.lines):
            if len(line) > LONGEST_LINE:
                raise UnreadableTranscript(
                    f"line {number} is longer than {LONGEST_LINE // MIB} MiB, which is the limit"
                )
            try:
                yield decode(line)
            except RecursionError:
                raise too_deep() from None
            except (msgspec.DecodeError, UnicodeError):
                text = bytes(line).strip(_BLANK)
                rows = list(_salvage(_without_log(text) if amid_logs else text, number, shape))
                strange += not rows or isinstance(rows[0], Gap)
                if strange > MOST_STRANGE_ROWS:
                    limit = f"{MOST_STRANGE_ROWS:,} lines are no JSON objects, which is the limit"
                    raise UnreadableTranscript(f"more than {limit}") from None
                yield from rows


def open_source(data: bytes, path: str = "") -> Source:
    data = to_utf8(data)
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    try:
        document = parse_json(data) if _may_be_document(data) else None
    except ValueError as error:
        return Source(lines=data if _has_rows(data) else b"", path=path, fault=_describe(error))
    if isinstance(document, list):
        return Source(items=document, path=path)
    if isinstance(document, dict):
        return _from_document(document, path)
    return Source(lines=data, path=path)


def conversations(source: Source) -> Iterator[Source | Gap]:
    """The source itself, or each of its rows where these are whole conversations."""
    first = next((row for row in source.rows(dict[str, Any]) if not isinstance(row, Gap)), {})
    if source.header or not _is_conversation(first):
        yield source
        return
    for row in source.rows(dict[str, Any]):
        yield row if isinstance(row, Gap) else _from_document(row, source.path)


def conform(value: dict[str, Any], shape: type[Row]) -> Row | None:
    """`value` as `shape`. A field of an unexpected type is removed from `value`, and so takes its default."""
    for _ in range(_MOST_REPAIRS):
        try:
            return msgspec.convert(value, shape, strict=False)
        except msgspec.ValidationError as error:
            steps = [name or int(index) for name, index in _PATH_STEP.findall(str(error).rpartition("`$")[2])]
        holder: Any = value
        try:
            for step in steps[:-1]:
                holder = holder[step]
            del holder[steps[-1]]
        except (LookupError, TypeError):
            break
    return None


def _from_document(document: dict[str, Any], path: str) -> Source:
    own = {"list": ("data",), "response": ("output",)}.get(str(document.get("object")), ())  # OpenAI's envelopes
    for key in (*_HOLDERS, *own):
        if isinstance(items := document.get(key), list):
            header = {name: value for name, value in document.items() if name != key}
            if key == "input" and isinstance(answer := header.get("output"), list):
                items = items + answer
            return Source(items=items, header=header, path=path)
    return Source(items=[document], path=path)


def _is_conversation(row: dict[str, Any]) -> bool:
    is_event = not row.keys().isdisjoint(("projectHash", "type", "role"))
    return not is_event and any(isinstance(row.get(key), list) for key in _HOLDERS)


def _split(data: bytes) -> Iterator[tuple[int, memoryview]]:
    """Numbered lines without copies, less the blank ones. Only a line feed ends one: U+2028 occurs inside strings."""
    view, start, number = memoryview(data), 0, 1
    while start < len(data):
        if data[start] in _BLANK and (blanks := _BLANKS.match(data, start)):
            number += data.count(b"\n", start, blanks.end())
            start = blanks.end()
            continue
        end = data.find(b"\n", start) + 1 or len(data)
        yield number, view[start:end]
        start, number = end, number + 1


def _without_log(line: bytes) -> bytes:
    """What may be a row in a line that a program's log shares with its output."""
    if line.startswith(b"{"):
        return line
    if (start := line.find(b'{"type":"item.')) >= 0:
        return line[start:]
    return line if line.endswith(b"}") and not _LOG_LINE.match(line) else b""


def _salvage(line: bytes, number: int, shape: type[Row]) -> Iterator[Row | Gap]:
    if not line:
        return
    try:
        value = parse_json(line)
    except ValueError:
        yield Gap(cause="corrupt_line", line=number)
        return
    if isinstance(value, dict):
        row = conform(value, shape)
        yield Gap(cause="corrupt_line", line=number) if row is None else row


def _may_be_document(data: bytes) -> bool:
    """False when the first line is a whole row and others follow it."""
    lines = (bytes(view).strip(_BLANK) for _, view in _split(data))
    first = next(lines, b"")
    if not first.startswith((b"{", b"[")):
        return False
    if next(lines, None) is None:
        return True
    with suppress(ValueError):
        parse_json(first)
        return False
    return True


def _has_rows(data: bytes) -> bool:
    """Tells rows whose first is corrupt from a broken document, which must not be read in part."""
    return b"\n{" in data and not _ARRAY.match(data)


def _describe(error: ValueError) -> str:
    if isinstance(error.__context__, RecursionError):
        raise too_deep()
    line = getattr(error, "lineno", None)
    return f"the JSON is cut or corrupt at line {line}" if line else f"the JSON cannot be read: {error}"
