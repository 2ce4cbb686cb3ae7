"""Files that lie among sessions, and are none: subagents' records, sessions that never began, summaries."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from sayso.errors import UnreadableTranscript
from sayso.readers.files import GZIP_MARK, load, unpack
from sayso.readers.source import open_source
from sayso.record.transcript import Gap
from sayso.text.decoding import decode_text, parse_json

SUMMARY_KIND = "sayso audit summary"

_SUMMARY_OPENING = 120  # bytes
_OPENING_ROWS = 8
_LONGEST_OPENING_ROW = 1 << 20
_SIGNS_OF_AN_ANSWER = (b'"assistant', b'"gemini"')


def is_subagent_record(path: str) -> bool:
    """By its opening rows, since anyone may call a transcript `agent-1.jsonl`."""
    for row in _opening_rows(path):
        if "isSidechain" in row:  # Claude Code
            return row["isSidechain"] is True
        if row.get("type") == "session_meta" and isinstance(payload := row.get("payload"), dict):  # Codex
            return isinstance(source := payload.get("source"), dict) and "subagent" in source
        if "projectHash" in row:  # Gemini CLI
            return row.get("kind") == "subagent"
    return False


def is_unanswered(path: str) -> bool:
    """Whether the file is whole, and no agent speaks in it."""
    try:
        data = unpack(load(path))
        source = open_source(data)
    except UnreadableTranscript:
        return False
    is_damaged = source.fault or any(isinstance(row, Gap) for row in source.rows(dict[str, Any]))
    return not is_damaged and not any(sign in data for sign in _SIGNS_OF_AN_ANSWER)


def is_summary(path: str) -> bool:
    """Whether `sayso audit --summary` wrote it."""
    try:
        return Path(path).is_file() and SUMMARY_KIND in decode_text(_opening(path))
    except OSError:
        return False


def _opening(path: str) -> bytes:
    with Path(path).open("rb") as file:
        return file.read(_SUMMARY_OPENING)


def _opening_rows(path: str) -> Iterator[dict[str, Any]]:
    # What is wrong with a file is for its reader to say.
    with suppress(OSError, EOFError, zlib.error, ValueError), Path(path).open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP_MARK) else raw
        for line in islice(iter(lambda: file.readline(_LONGEST_OPENING_ROW), b""), _OPENING_ROWS):
            if isinstance(row := parse_json(line), dict):
                yield row
