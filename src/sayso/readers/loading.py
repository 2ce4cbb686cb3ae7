"""The ways in: a file, bytes, or messages in memory."""

import os
from collections.abc import Iterable
from typing import Any

import msgspec

from sayso.errors import UnreadableTranscript
from sayso.readers.files import load, unpack
from sayso.readers.formats import read_source, unreadable
from sayso.readers.source import Source, open_source
from sayso.record.transcript import Transcript
from sayso.text.decoding import decode_text, without_surrogates

_LONGEST_BLANK_FILE = 4096


def read_path(path: str | os.PathLike[str]) -> Transcript:
    """Read a file, gzipped or not, with the subagent records and long outputs that its host keeps beside it."""
    name = os.fspath(path)
    return _read(load(name), name)


def read_bytes(data: bytes) -> Transcript:
    """Read a transcript that has no file, such as standard input."""
    return _read(data, "")


def read_messages(messages: Iterable[Any], tools: Iterable[Any] | None = None) -> Transcript:
    """Read OpenAI or Anthropic messages, as dicts or SDK objects. `tools` are the definitions that the model got."""
    document = _plain({"messages": list(messages), "tools": None if tools is None else list(tools)})
    return _with_turns(read_source(Source(items=document.pop("messages"), header=document)))


def _read(data: bytes, path: str) -> Transcript:
    data = unpack(data)
    if len(data) <= _LONGEST_BLANK_FILE and not decode_text(data).strip():
        raise unreadable("the transcript is empty")
    return _with_turns(read_source(open_source(data, path)))


def _with_turns(transcript: Transcript) -> Transcript:
    if not transcript.turns:
        raise unreadable(f"the {transcript.format} transcript holds no request and no answer")
    return transcript


def _plain(value: dict[str, Any]) -> Any:
    """A copy made of JSON's types alone, so that the caller's objects stay as they are."""
    try:
        return without_surrogates(msgspec.to_builtins(value, enc_hook=_dump))
    except (TypeError, RecursionError) as error:
        raise UnreadableTranscript(f"the messages are not JSON data: {error}") from None


def _dump(value: Any) -> Any:
    return value.model_dump() if hasattr(value, "model_dump") else str(value)
