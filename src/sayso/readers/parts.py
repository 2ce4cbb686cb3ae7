"""The parts of a message's content, in the spellings of every model API, brought to one each.

A part that is not known to be harmless comes back as `Unknown`, since it may be a call.
"""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from sayso.readers.content import arguments_of, dug, text_of

Ending = Literal["ok", "failed", "denied"]

# Items of the Responses API, which Codex also records.
ITEMS_WITHOUT_CALLS = (
    *("reasoning", "reasoning_deadline", "current_time_reminder", "configuration_update", "compaction_trigger"),
    *("mcp_list_tools", "tool_search_output", "additional_tools"),
)

_TEXT = ("text", "input_text", "output_text")
_MEDIA = ("image", "input_", "output_audio", "audio", "video", "document", "file", "blob", "uri", "media")
_REMARKS = (
    *("thinking", "redacted_thinking", "reasoning", "refusal", "fallback", "search_result", "container_upload"),
    *("step-", "source", "data-", "tool-approval-", "tool_reference", "citation"),
)
_UNTYPED_MEDIA = ("inlineData", "inline_data", "fileData", "file_data", "image", "document", "video")
_UNTYPED_REMARKS = frozenset(("thought", "thoughtSignature", "thought_signature", "reasoningContent", "cachePoint"))
_VERCEL_ENDINGS: dict[str, Ending] = {"error-text": "failed", "error-json": "failed", "execution-denied": "denied"}
_VERCEL_WRAPPERS = ("text", "json", "content", *_VERCEL_ENDINGS)


class Text(Struct):
    text: str


class Media(Struct):
    kind: str


class ToolUse(Struct):
    id: str
    name: str
    arguments: dict[str, Any]
    format: str = ""  # the one format that spells a call this way, if there is one


class ToolResult(Struct):
    id: str | None  # None when only the order tells whose it is
    content: Any
    ending: Ending = "ok"


class Compaction(Struct):
    summary: str


class Unknown(Struct):
    kind: str


Part = Text | Media | ToolUse | ToolResult | Compaction | Unknown


def parts_of(content: Any) -> Iterator[Part]:
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, str):
            yield Text(part)
        elif isinstance(part, dict):
            kind = part.get("type")
            yield from _typed(kind, part) if kind and isinstance(kind, str) else _untyped(part)


def is_harmless(kind: str) -> bool:
    """Whether a part of this type is known to be no call."""
    return kind in ("", *_TEXT) or (kind.startswith((*_MEDIA, *_REMARKS)) and "_call" not in kind)


def id_of(value: Any) -> str | None:
    return None if value is None else str(value)


def _typed(kind: str, part: dict[str, Any]) -> Iterator[Part]:
    if kind in _TEXT:
        text = part.get("text", part.get("content"))  # OpenTelemetry says `content`
        yield Text(text if isinstance(text, str) else "")
    elif kind.endswith("tool_use"):
        yield _use(part.get("id"), part.get("name"), part.get("input"), "anthropic")
    elif kind.endswith("tool_result"):
        content = part.get("content")
        failed = part.get("is_error") or text_of(dug(content, "type")).endswith("_error")
        yield ToolResult(id_of(part.get("tool_use_id")), content, "failed" if failed else "ok")
    elif kind in ("tool_call", "function_call"):  # OpenTelemetry and LangChain
        yield _use(part.get("call_id") or part.get("id"), part.get("name"), part.get("arguments") or part.get("args"))
    elif kind == "tool_call_response":
        yield ToolResult(id_of(part.get("id")), part.get("response", part.get("result")))
    elif kind == "compaction":
        yield Compaction(text_of(part.get("content")))
    elif kind.startswith(("tool-", "dynamic-tool")) and not kind.startswith(_REMARKS):
        yield from _vercel(kind, part)
    elif not is_harmless(kind):
        yield Unknown(kind)
    elif kind.startswith(_MEDIA):
        yield Media(kind)


def _untyped(part: dict[str, Any]) -> Iterator[Part]:
    """In Gemini's and Bedrock's parts, the key tells the type."""
    keys = [key for key, value in part.items() if value is not None and key not in _UNTYPED_REMARKS]
    if isinstance(call := part.get("functionCall") or part.get("function_call"), dict):
        yield _use(call.get("id"), call.get("name"), call.get("args"), "gemini-api")
    elif isinstance(result := part.get("functionResponse") or part.get("function_response"), dict):
        yield ToolResult(id_of(result.get("id")), result.get("response"))
    elif isinstance(call := part.get("toolUse"), dict):
        yield _use(call.get("toolUseId"), call.get("name"), call.get("input"), "bedrock")
    elif isinstance(result := part.get("toolResult"), dict):
        content = result.get("content")
        data = dug(content[0], "json") if isinstance(content, list) and len(content) == 1 else None
        ending: Ending = "failed" if result.get("status") == "error" else "ok"
        yield ToolResult(id_of(result.get("toolUseId")), data or content, ending)
    elif "text" in keys:
        yield Text("" if part.get("thought") else text_of(part["text"]))
    elif keys:
        yield Media(keys[0]) if keys[0] in _UNTYPED_MEDIA else Unknown(keys[0])


def _vercel(kind: str, part: dict[str, Any]) -> Iterator[Part]:
    """A model message has a part for the call and one for its result. A UI message has one part, with a state."""
    if isinstance(invocation := part.get("toolInvocation"), dict):  # up to version 4
        part = invocation
    id, state = part.get("toolCallId"), part.get("state")
    if state or kind not in ("tool-result", "tool-error"):
        name = part.get("toolName") or kind.removeprefix("tool-")
        yield _use(id, name, part.get("input") or part.get("args") or part.get("rawInput"), "vercel")
    output = part.get("output", part.get("result"))
    if state == "output-error" or (not state and kind == "tool-error"):
        yield ToolResult(id_of(id), part.get("errorText") or part.get("error"), "failed")
    elif state == "output-denied":
        yield ToolResult(id_of(id), dug(part, "approval", "reason"), "denied")
    elif state in ("output-available", "result") and not part.get("preliminary"):
        yield ToolResult(id_of(id), output)
    elif not state and kind == "tool-result":
        yield _vercel_result(id_of(id), output, failed=bool(part.get("isError")))


def _vercel_result(id: str | None, output: Any, *, failed: bool) -> ToolResult:
    wrapper = dug(output, "type")
    if wrapper in _VERCEL_WRAPPERS and ("value" in output or wrapper == "execution-denied"):
        return ToolResult(id, output.get("value", output.get("reason")), _VERCEL_ENDINGS.get(wrapper, "ok"))
    return ToolResult(id, output, "failed" if failed else "ok")


def _use(id: Any, name: Any, arguments: Any, format: str = "") -> ToolUse:
    return ToolUse(id_of(id) or "", text_of(name), arguments_of(arguments), format)
