"""What a span records of a model's answer or a tool's run, in each convention's names."""

from typing import Any

from msgspec import Struct

from sayso.readers.content import arguments_of, dug, objects_in, text_of, whole_number
from sayso.readers.traces.spans import Span
from sayso.text.decoding import parse_json

Message = dict[str, Any]

# Each format's attribute for the kind of a span, and its values for a model's answer and for a tool's run.
_KINDS = (
    ("langfuse", "langfuse.observation.type", ("generation",), "tool"),
    ("openinference", "openinference.span.kind", ("llm",), "tool"),
    ("otel", "gen_ai.operation.name", ("chat", "generate_content", "text_completion"), "execute_tool"),
)
_INPUT = ("langfuse.observation.input", "input.value")
_OUTPUT = ("langfuse.observation.output", "output.value")
_HIDDEN = "__REDACTED__"
_DEEPEST_KEY = 20


class Exchange(Struct, kw_only=True):
    """One request to a model. Messages are None where they were not recorded."""

    span: Span
    format: str
    inputs: list[Message] | None
    outputs: list[Message] | None
    model: str
    tools: Any
    continues_unseen: bool  # the API holds earlier messages


class ToolRun(Struct, kw_only=True):
    span: Span
    format: str
    id: str
    name: str
    arguments: dict[str, Any] | None
    result: Any
    exit_code: int | None


def session_of(span: Span) -> str:
    return text_of(span.first("gen_ai.conversation.id", "session.id", "langfuse.session.id"))


def meaning_of(span: Span) -> Exchange | ToolRun | None:
    for format, attribute, model_kinds, tool_kind in _KINDS:
        kind = text_of(span.first(attribute)).lower()
        if kind in model_kinds:
            return _exchange(span, format)
        if kind == tool_kind:
            return _tool_run(span, format)
    return None


def _exchange(span: Span, format: str) -> Exchange:
    request = _data(span.first("gen_ai.input.messages", *_INPUT))
    answer = _data(span.first("gen_ai.output.messages", *_OUTPUT))
    flat = _unflattened(span.attributes) if span.is_whole else {}
    inputs = _openinference(flat.get("input_messages")) or _messages(request, "user")
    outputs = _openinference(flat.get("output_messages")) or _messages(answer, "assistant")
    return Exchange(
        span=span,
        format=format,
        inputs=None if any(map(_lacks_content, inputs or ())) else inputs,
        outputs=outputs,
        model=text_of(span.first("gen_ai.request.model", "llm.model_name", "langfuse.observation.model.name")),
        tools=_data(span.first("gen_ai.tool.definitions")) or dug(request, "tools"),
        continues_unseen=bool(dug(request, "previous_response_id") or dug(request, "conversation")),
    )


def _tool_run(span: Span, format: str) -> ToolRun:
    given = _data(span.first("gen_ai.tool.call.arguments", *_INPUT))
    if isinstance(given, dict) and given.keys() == {"args", "kwargs"} and not given["args"]:  # Langfuse's decorator
        given = given["kwargs"]
    result = span.first("gen_ai.tool.call.result", *_OUTPUT)
    return ToolRun(
        span=span,
        format=format,
        id=text_of(span.first("gen_ai.tool.call.id", "tool.id", "tool_call.id")),
        name=text_of(span.first("gen_ai.tool.name", "tool.name")) or span.name.removeprefix("execute_tool "),
        arguments=None if given is None else arguments_of(given),
        result=None if result == _HIDDEN else result,
        exit_code=whole_number(span.first("process.exit.code")),
    )


def _data(value: Any) -> Any:
    """An attribute holds JSON as a string. JSON that a limit on length has cut counts as not recorded."""
    if not isinstance(value, str) or not value.startswith(('{"', "[{", "[]", '"', "{\n", "[\n")):
        return None if value == _HIDDEN else value
    try:
        return parse_json(value)
    except ValueError:
        return value if value.startswith('"') else None


def _messages(value: Any, role: str) -> list[Message] | None:
    """The messages in a request or an answer, in whatever shape the model's API or the integration gave it."""
    if isinstance(value, str):
        return [{"role": role, "content": value}]
    if isinstance(value, list):
        # LangChain's integration lists the tools on offer as messages.
        return [each for each in objects_in(value) if not dug(each, "content", "function")] or None
    if not isinstance(value, dict):
        return None
    if "role" in value or "type" in value:
        return [value]
    for key in ("messages", "input", "contents") if role == "user" else ("output",):
        if key in value:
            return _messages(value[key], role)
    choices = objects_in(value.get("choices") or value.get("candidates"))
    return _messages(choices[0].get("message") or choices[0].get("content"), role) if choices else None


def _lacks_content(message: Message) -> bool:
    """Some instrumentations keep the outline of the messages when content is off."""
    is_outline = any(part == {"type": "text"} for part in objects_in(message.get("parts")))
    return is_outline or message.get("content") == _HIDDEN


def _unflattened(attributes: dict[str, Any]) -> dict[str, Any]:
    """OpenInference's `llm.a.0.b` keys as nested objects."""
    tree: dict[str, Any] = {}
    for key, value in attributes.items():
        if key.startswith(("llm.input_messages.", "llm.output_messages.")):
            *steps, last = key.split(".", _DEEPEST_KEY)[1:]
            holder = tree
            for step in steps:
                if not isinstance(holder.get(step), dict):
                    holder[step] = {}
                holder = holder[step]
            holder[last] = value
    return tree


def _numbered(tree: Any, name: str) -> list[dict[str, Any]]:
    numbers = sorted(tree, key=lambda number: (len(number), number)) if isinstance(tree, dict) else []
    return objects_in([dug(tree, number, name) for number in numbers])


def _openinference(tree: Any) -> list[Message]:
    messages = []
    for message in _numbered(tree, "message"):
        texts = [part["text"] for part in _numbered(message.get("contents"), "message_content") if "text" in part]
        calls = _numbered(message.get("tool_calls"), "tool_call")
        messages.append(message | {"content": message.get("content") or texts, "tool_calls": calls})
    return messages
