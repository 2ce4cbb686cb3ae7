"""Plain message lists: OpenAI chat messages, OpenAI Responses items, and Anthropic messages."""

from typing import Any

from msgspec import Struct

from sayso.readers import outcomes
from sayso.readers.content import arguments_of, joined, text_of
from sayso.readers.conversation import Conversation, Outcome
from sayso.readers.jobs import Jobs
from sayso.readers.source import Source, conform
from sayso.readers.user_text import UserText
from sayso.record.transcript import Gap, Tool, Transcript

Id = str | int | None

_TEXT_BLOCKS = ("text", "input_text", "output_text", "")


class Function(Struct):
    name: str = ""
    arguments: Any = None
    input: Any = None


class ToolCall(Function):
    id: Id = None
    function: Function | None = None
    custom: Function | None = None
    args: Any = None


class Block(Struct):
    type: str = ""
    text: str = ""
    id: Id = None
    name: str = ""
    input: Any = None
    tool_use_id: Id = None
    content: Any = None
    is_error: bool | None = None


class Item(Struct):
    """A message, or a Responses item."""

    role: str = ""
    type: str = ""
    content: Any = None
    model: str | None = None
    name: str | None = None
    tool_calls: list[ToolCall] | None = None
    function_call: Function | None = None
    tool_call_id: Id = None
    is_error: bool | None = None
    status: str | None = None
    id: Id = None
    call_id: Id = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    operation: Any = None
    output: Any = None
    error: Any = None


def read(source: Source) -> Transcript:
    messages = _Messages(source.header)
    for item in source.rows(Item):
        if isinstance(item, Gap):
            messages.conversation.gap(item)
        else:
            messages.take(item)
    return messages.conversation.finish(messages.format, offered_tools(source.header.get("tools")))


class _Messages:
    def __init__(self, header: dict[str, Any]) -> None:
        self.format = "anthropic" if "system" in header else "openai"
        self.conversation = Conversation()
        self.conversation.model = text_of(header.get("model"))
        self.conversation.note(text_of(header.get("system") or header.get("instructions")))
        self._jobs = Jobs()
        self._user_text = UserText(self.conversation, self._jobs)

    def take(self, item: Item) -> None:
        if item.role in ("tool", "function"):
            failed = item.is_error or item.status == "error"
            self._result(item.tool_call_id or item.call_id, item.content, failed=failed)
        elif item.role in ("user", "human"):
            self._user(_blocks(item.content))
        elif item.role in ("assistant", "ai", "model"):
            self._assistant(item)
        elif item.role:
            self.conversation.note(text_of(item.content))
        elif item.type == "shell_call_output" and isinstance(item.output, list):
            self._result(item.call_id, _shell_result(item.output), failed=False)
        elif item.type.endswith("_call_output"):
            self._result(item.call_id or item.id, item.output, failed=item.status == "failed")
        elif item.type.endswith("_call"):
            self._responses_call(item)

    def _user(self, blocks: list[Block]) -> None:
        results = [block for block in blocks if block.type == "tool_result"]
        for block in results:
            self._block_result(block)
        texts = [block.text for block in blocks if block.type in _TEXT_BLOCKS]
        if typed := self._user_text.typed(texts):
            (self.conversation.amend if results else self.conversation.request)(typed)
        elif blocks and not texts and not results:
            self.conversation.request(f"[{blocks[0].type}]")

    def _assistant(self, item: Item) -> None:
        conversation = self.conversation
        conversation.model = item.model or conversation.model
        continues = False
        for block in _blocks(item.content):
            if block.type in _TEXT_BLOCKS:
                conversation.say(block.text, continues=continues)
                continues = True
            elif block.type.endswith("tool_use"):
                self.format = "anthropic"
                conversation.call(_id(block.id), block.name, arguments_of(block.input))
            elif block.type.endswith("tool_result"):  # of a tool that the API ran
                self._block_result(block)
        for call in item.tool_calls or ():
            function = call.function or call.custom or call
            conversation.call(
                _id(call.id), function.name, arguments_of(function.arguments or function.input or call.args)
            )
        if item.function_call:
            conversation.call("", item.function_call.name, arguments_of(item.function_call.arguments))

    def _responses_call(self, item: Item) -> None:
        id = _id(item.call_id or item.id)
        arguments = arguments_of(item.arguments or item.input or item.action or item.operation)
        self.conversation.call(id, item.name or item.type.removesuffix("_call"), arguments)
        if item.call_id is None and item.type != "function_call":  # the API ran it, and the item holds the result
            self._result(id, item.error or item.output, failed=bool(item.error) or item.status == "failed")

    def _block_result(self, block: Block) -> None:
        self._result(block.tool_use_id, block.content, failed=bool(block.is_error))

    def _result(self, id: Id, content: Any, *, failed: bool) -> None:
        conversation = self.conversation
        step = conversation.answered(_id(id)) if id is not None else conversation.answered_next()
        if step:
            step.outcome = self._jobs.track(step, _outcome(step.tool, text_of(content), failed=failed))
        elif not conversation.has_begun():
            conversation.summary(text_of(content))  # the list was trimmed between a call and its result


def _shell_result(commands: list[Any]) -> dict[str, Any]:
    """The Responses shell tool has a result for each of its commands."""
    results = [arguments_of(command) for command in commands]
    endings = [arguments_of(result.get("outcome")) for result in results]
    return {
        "stdout": joined(*(text_of(result.get(stream)) for result in results for stream in ("stdout", "stderr"))),
        "exit_code": next((ending["exit_code"] for ending in endings if ending.get("exit_code")), 0),
        "timed_out": any(ending.get("type") == "timeout" for ending in endings),
    }


def _outcome(tool: str, text: str, *, failed: bool) -> Outcome:
    outcome = outcomes.inferred(text, tool)
    return outcomes.errored(text) if failed and outcome.status in ("ok", "running") else outcome


def _id(id: Id) -> str:
    return "" if id is None else str(id)


def _blocks(content: Any) -> list[Block]:
    parts = content if isinstance(content, list) else [content]
    blocks = (
        Block("text", part) if isinstance(part, str) else conform(part, Block)
        for part in parts
        if isinstance(part, str | dict)
    )
    return [block for block in blocks if block]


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
