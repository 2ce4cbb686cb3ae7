"""The ways in: a file, bytes, or messages in memory."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from sayso.errors import UnreadableTranscript
from sayso.readers.files import load, unpack
from sayso.readers.formats import is_trace, read_source, unreadable
from sayso.readers.source import Source, conversations, open_source
from sayso.record.transcript import Gap, Transcript
from sayso.text.decoding import decode_text, without_surrogates

_LONGEST_BLANK_FILE = 4096


def read_path(path: str | os.PathLike[str]) -> Transcript:
    """Read a file, gzipped or not, with the subagent records and long outputs that its host keeps beside it.

    Of a file that holds many conversations, this is the last.
    """
    name = os.fspath(path)
    return _read_last(load(name), name)


def read_all(path: str | os.PathLike[str]) -> Iterator[Transcript]:
    """Each conversation in a file; most files hold one. If some cannot be read, the error comes after the others."""
    name = os.fspath(path)
    faults = []
    found = 0
    for found, part in enumerate(_conversations(load(name), name), 1):
        try:
            yield _read(part)
        except UnreadableTranscript as error:
            faults.append((found, error))
    if faults:
        number, first = faults[0]
        count = f"{len(faults)} of {found} conversations cannot be read; number {number}"
        raise first if found == 1 else UnreadableTranscript(f"{count}: {first}")


def read_bytes(data: bytes) -> Transcript:
    """Read a transcript that has no file, such as standard input."""
    return _read_last(data, "")


def read_messages(messages: Iterable[Any], tools: Iterable[Any] | None = None) -> Transcript:
    """Read OpenAI or Anthropic messages, as dicts or SDK objects. `tools` are the definitions that the model got."""
    document = _plain({"messages": list(messages), "tools": None if tools is None else list(tools)})
    return _read(Source(items=document.pop("messages"), header=document))


def _conversations(data: bytes, path: str) -> Iterator[Source | Gap | Transcript]:
    data = unpack(data)
    if len(data) <= _LONGEST_BLANK_FILE and not decode_text(data).strip():
        raise unreadable("the transcript is empty")
    source = open_source(data, path)
    if not is_trace(source):
        return conversations(source)
    from sayso.readers.traces import read_traces

    return read_traces(source)


def _read_last(data: bytes, path: str) -> Transcript:
    return _read(deque(_conversations(data, path), maxlen=1)[0])


def _read(source: Source | Gap | Transcript) -> Transcript:
    if isinstance(source, Gap):
        raise UnreadableTranscript(f"the conversation at line {source.line} is cut or corrupt")
    transcript = source if isinstance(source, Transcript) else read_source(source)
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
