"""The table of formats, and how each is told from the others."""

from collections.abc import Callable
from importlib import import_module
from itertools import islice
from typing import Any

from msgspec import Struct

from sayso.errors import UnreadableTranscript
from sayso.readers.content import objects_in
from sayso.readers.limits import MOST_STRANGE_ROWS
from sayso.readers.source import Source
from sayso.record.transcript import Transcript


class Reader(Struct, frozen=True):
    module: str  # under sayso.readers; it has `read(source) -> Transcript`
    formats: tuple[str, ...]
    recognises: Callable[[dict[str, Any]], bool]  # given one row, or what a document holds beside its messages


def _is(row: dict[str, Any], *types: str, holding: str) -> bool:
    return row.get("type") in types and holding in row


def _starts(row: dict[str, Any], key: str, *prefixes: str) -> bool:
    return isinstance(value := row.get(key), str) and value.startswith(prefixes)


def _is_mini_swe_agent(row: dict[str, Any]) -> bool:
    """Early versions name no format, but their system prompt asks for a command in a code block."""
    prompt = row.get("content") if row.get("role") == "system" else None
    return _starts(row, "trajectory_format", "mini-swe-agent") or "exactly ONE bash code block" in str(prompt)


def _is_message(row: dict[str, Any]) -> bool:
    return "role" in row and not row.keys().isdisjoint(("content", "tool_calls", "parts"))


def _is_qwen(row: dict[str, Any]) -> bool:
    return "sessionId" in row and isinstance(message := row.get("message"), dict) and "parts" in message


def _is_openhands(row: dict[str, Any]) -> bool:
    if "source" not in row:
        return False
    in_sdk = row.get("kind") in ("SystemPromptEvent", "MessageEvent", "ActionEvent")
    return in_sdk or {"action", "args"} <= row.keys()


READERS = (
    Reader("tau_bench", ("tau-bench",), lambda row: {"task_id", "reward", "trial"} <= row.keys()),
    Reader("atif", ("atif",), lambda row: _starts(row, "schema_version", "ATIF")),
    Reader(
        "swe_agent",
        ("swe-agent",),
        lambda row: {"action", "observation", "thought"} <= row.keys() and "kind" not in row,
    ),
    Reader("mini_swe_agent", ("mini-swe-agent",), _is_mini_swe_agent),
    Reader("openhands", ("openhands",), _is_openhands),
    Reader(
        "copilot", ("copilot",), lambda row: _starts(row, "type", "session.", "user.", "assistant.") and "data" in row
    ),
    Reader("codex_exec", ("codex-exec",), lambda row: _starts(row, "type", "thread.started", "item.")),
    Reader("qwen", ("qwen",), _is_qwen),
    Reader("claude_code", ("claude-code",), lambda row: _is(row, "user", "assistant", holding="message")),
    Reader(
        "codex",
        ("codex",),
        lambda row: (
            _is(row, "session_meta", "response_item", "event_msg", holding="payload")
            or row.get("record_type") == "state"
            or {"id", "timestamp", "instructions"} <= row.keys()
        ),
    ),
    Reader("gemini", ("gemini",), lambda row: "projectHash" in row or _is(row, "user", "gemini", holding="content")),
    Reader("opencode", ("opencode",), lambda row: {"info", "parts"} <= row.keys()),
    Reader("droid", ("droid",), lambda row: _is(row, "session_start", holding="id")),
    Reader("pi", ("pi",), lambda row: _is(row, "message", holding="message")),
    Reader("messages", ("openai", "anthropic", "vercel", "gemini-api", "bedrock"), _is_message),
    Reader("cursor", ("cursor",), lambda row: "role" in row and isinstance(row.get("message"), dict)),
)

TRACE_FORMATS = ("otel", "openinference", "langfuse")  # a file of spans is sorted into conversations first
FORMATS = (*(name for reader in READERS for name in reader.formats), *TRACE_FORMATS)


def is_trace(source: Source) -> bool:
    row = next(filter(None, islice(source.objects(), 2)), {})
    first = next(iter(objects_in(row.get("data"))), row)
    is_observation = "type" in first and not first.keys().isdisjoint(("parentObservationId", "parent_observation_id"))
    is_observation |= first.get("type") in ("GENERATION", "SPAN", "AGENT", "TOOL", "CHAIN", "EVENT")
    return is_observation or any(
        objects_in(first.get(key)) for key in ("resourceSpans", "resourceLogs", "observations")
    )


def read_source(source: Source) -> Transcript:
    """Hand `source` to the first reader that recognises one of its rows."""
    for row in islice(source.objects(), MOST_STRANGE_ROWS):
        for reader in READERS:
            if reader.recognises(row):
                transcript: Transcript = import_module(f"sayso.readers.{reader.module}").read(source)
                return transcript
    raise unreadable(source.fault or "no conversation in a known format")


def unreadable(cause: str) -> UnreadableTranscript:
    return UnreadableTranscript(f"{cause}; sayso reads these formats: {', '.join(FORMATS)}")
