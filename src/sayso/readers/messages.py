"""Plain message lists, as the APIs of OpenAI, Anthropic, Gemini and Bedrock and the Vercel AI SDK take them."""

from collections.abc import Iterable, Iterator
from typing import Any

from sayso.readers import outcomes
from sayso.readers.codex import calls as codex_calls
from sayso.readers.content import arguments_of, dug, text_of
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.jobs import Jobs
from sayso.readers.parts import Compaction, Media, Part, Text, ToolResult, ToolUse, Unknown, id_of, parts_of
from sayso.readers.responses import Responses, in_order
from sayso.readers.source import Source
from sayso.readers.user_text import UserText
from sayso.record.transcript import Gap, Tool, Transcript

_KEPT_ELSEWHERE = ("previous_response_id", "conversation", "has_more")  # the API holds the rest of the history


def read(source: Source) -> Transcript:
    header, messages = source.header, Messages()
    conversation = messages.conversation
    messages.format = "anthropic" if "system" in header else "openai"
    conversation.model = text_of(header.get("model"))
    conversation.note(text_of(header.get("system") or header.get("instructions")))
    if any(header.get(key) for key in _KEPT_ELSEWHERE):
        conversation.gap(Gap(cause="missing_history"))
    if header.get("object") == "list":
        source = Source(items=in_order(source.items))
    for item in source.rows(dict[str, Any]):
        if isinstance(item, Gap):
            conversation.gap(item)
        else:
            messages.take(item)
    return conversation.finish(messages.format, offered_tools(header.get("tools")))


class Messages:
    """Records messages in a conversation. Formats that wrap such messages build on it."""

    def __init__(self) -> None:
        self.format = ""
        self.conversation = Conversation()
        self._jobs = Jobs()
        self._responses = Responses(self.conversation)
        self.user_text = UserText(self.conversation, self._jobs)

    def take(self, item: dict[str, Any]) -> None:
        role = item.get("role")
        if role in ("user", "human"):
            self.user(message_parts(item))
        elif role in ("assistant", "ai", "model"):
            self.conversation.model = text_of(item.get("model")) or self.conversation.model
            self.record(message_parts(item))
        elif role in ("tool", "function"):
            self.record(message_parts(item))
        elif role:
            self.conversation.note(text_of(item.get("content")))
            self.record(part for part in message_parts(item) if isinstance(part, ToolUse | ToolResult))
        else:
            self.record(self._responses.take(item))

    def user(self, parts: list[Part]) -> None:
        self.record(part for part in parts if not isinstance(part, Text))
        has_results = any(isinstance(part, ToolResult) for part in parts)
        texts = [part.text for part in parts if isinstance(part, Text)]
        attached = [part.kind for part in parts if isinstance(part, Media | Unknown)]
        if typed := self.user_text.typed(texts):
            (self.conversation.amend if has_results else self.conversation.request)(typed)
        elif attached and not texts and not has_results:
            self.conversation.request(f"[{attached[0]}]")

    def record(self, parts: Iterable[Part]) -> None:
        """The parts of one message of the agent or of its tools."""
        conversation, continues = self.conversation, False
        for part in parts:
            if isinstance(part, Text):
                conversation.say(part.text, continues=continues)
                continues = continues or bool(part.text.strip())
            elif isinstance(part, ToolUse):
                self.call(part)
            elif isinstance(part, ToolResult):
                self._result(part)
            elif isinstance(part, Compaction):
                conversation.gap(Gap(cause="missing_history"))
                conversation.note(part.summary)
            elif isinstance(part, Unknown):
                conversation.unknown(part.kind)

    def call(self, use: ToolUse) -> Step:
        self.format = use.format or self.format
        return self.conversation.call(use.id, use.name, use.arguments)

    def outcome(self, step: Step, result: ToolResult) -> Outcome:
        text = text_of(result.content)
        if result.ending == "denied":
            return Outcome(text, "denied")
        has_header = codex_calls.split_header(text)[0]
        outcome = codex_calls.outcome_of(step.tool, text) if has_header else outcomes.inferred(text, step.tool)
        return outcomes.errored(text) if result.ending == "failed" and outcome.status in ("ok", "running") else outcome

    def _result(self, result: ToolResult) -> None:
        conversation = self.conversation
        step = conversation.answered_next() if result.id is None else conversation.answered(result.id)
        if step:
            step.outcome = self._jobs.track(step, self.outcome(step, result))
        elif not conversation.has_begun():
            conversation.summary(text_of(result.content))  # the list was trimmed between a call and its result
        else:
            conversation.stray_result(result.id or "")


def message_parts(item: dict[str, Any]) -> list[Part]:
    """The parts of a message, with the calls or the result that stand beside its content."""
    content = item.get("parts") if isinstance(item.get("parts"), list) else item.get("content")
    parts = list(parts_of(content))
    if item.get("role") in ("tool", "function"):
        id = id_of(item.get("tool_call_id") or item.get("call_id"))
        kinds = [text_of(dug(part, "type")) for part in content] if isinstance(content, list) else []
        if id is None and any(isinstance(part, ToolResult) for part in parts):
            return [part for part in parts if not isinstance(part, Text)]
        if kinds and all(kind.startswith("tool-approval-") for kind in kinds):
            return []
        return [ToolResult(id, content, "failed" if item.get("is_error") or item.get("status") == "error" else "ok")]
    # LangChain lists a call both in the content and beside it.
    listed = {part.id for part in parts if isinstance(part, ToolUse) and part.id}
    parts += (call for call in _calls_beside(item) if call.id not in listed)
    if not listed and isinstance(invocations := item.get("toolInvocations"), list):  # the Vercel AI SDK up to 4.0
        parts[:0] = parts_of([{"type": "tool-invocation", "toolInvocation": each} for each in invocations])
    return parts


def _calls_beside(item: dict[str, Any]) -> Iterator[ToolUse]:
    calls = item.get("tool_calls") or item.get("toolCalls") or [item.get("function_call")]
    for call in calls if isinstance(calls, list) else [calls]:
        if isinstance(call, dict):
            function = next((each for key in ("function", "custom") if isinstance(each := call.get(key), dict)), call)
            given = function.get("arguments") or function.get("input") or call.get("args")
            yield ToolUse(id_of(call.get("id")) or "", text_of(function.get("name")), arguments_of(given))


def offered_tools(definitions: Any) -> tuple[Tool, ...] | None:
    if not isinstance(definitions, list):
        return None
    return tuple(tool for definition in definitions if (tool := _tool(definition)))


def _tool(definition: Any) -> Tool | None:
    if not isinstance(definition, dict):
        return Tool(name=definition) if isinstance(definition, str) else None
    inner = definition.get("function") or definition.get("custom")
    fields = inner if isinstance(inner, dict) else definition
    name = fields.get("name") or fields.get("type")
    if not isinstance(name, str):
        return None
    annotations = fields.get("annotations")
    hint = annotations.get("readOnlyHint") if isinstance(annotations, dict) else None
    return Tool(
        name=name, description=text_of(fields.get("description")), read_only=hint if isinstance(hint, bool) else None
    )
