"""The Agent Trajectory Interchange Format, to which Harbor converts the records of many agents."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sayso.readers import codex, outcomes
from sayso.readers.content import arguments_of, dug, joined, text_of
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.jobs import Jobs
from sayso.readers.messages import offered_tools
from sayso.readers.source import Source
from sayso.readers.submission import final_message
from sayso.readers.user_text import UserText
from sayso.record.transcript import Gap, Transcript
from sayso.text.patterns import pattern

_ENDINGS = ("finish", "mark_task_complete", "submit")
_ADDITION = pattern(r"\n\n\[(?:stdout|stderr|metadata)\]\s")
_FLAGGED = "[error] tool reported failure"


class ToolCall(Struct):
    tool_call_id: str = ""
    function_name: str = ""
    arguments: Any = None


class Observed(Struct):
    source_call_id: str | None = None
    content: Any = None


class Observation(Struct):
    results: list[Observed] = []


class Extra(Struct):
    is_sidechain: bool = False
    cwd: str = ""


class Entry(Struct):
    source: str = ""
    timestamp: str | None = None
    model_name: str | None = None
    message: Any = None
    tool_calls: list[ToolCall] | None = None
    observation: Observation | None = None
    is_copied_context: bool | None = None
    extra: Extra | None = None


def read(source: Source) -> Transcript:
    if dug(source.header, "agent", "name") == "codex":
        return _read_codex(source)
    trajectory = _Trajectory(source.header)
    for entry in source.rows(Entry):
        if isinstance(entry, Gap):
            trajectory.conversation.gap(entry)
        else:
            trajectory.take(entry)
    return trajectory.conversation.finish("atif", offered_tools(dug(source.header, "agent", "tool_definitions")))


def _read_codex(source: Source) -> Transcript:
    """The converter keeps Codex's scripts, result headers and injected messages, which its own reader knows."""
    items = (item for entry in source.rows(Entry) for item in _codex_items(entry))
    context = {"type": "turn_context", "payload": {"model": dug(source.header, "agent", "model_name")}}
    transcript = codex.read(Source(items=[context, *({"type": "response_item", "payload": item} for item in items)]))
    return replace(transcript, format="atif", session=text_of(source.header.get("session_id")))


def _codex_items(entry: Entry | Gap) -> Iterator[dict[str, Any]]:
    if isinstance(entry, Gap):
        yield {"type": "a corrupt step"}  # an item of no known type, which leaves a gap
        return
    role = {"agent": "assistant", "user": "user"}.get(entry.source, "developer")
    yield {"type": "message", "role": role, "content": [{"type": "input_text", "text": text_of(entry.message)}]}
    for call in entry.tool_calls or ():
        named = {"call_id": call.tool_call_id, "name": call.function_name}
        if isinstance(free_form := dug(call.arguments, "input"), str):
            yield {"type": "custom_tool_call", "input": free_form, **named}
        else:
            yield {"type": "function_call", "arguments": text_of(call.arguments), **named}
    for result in entry.observation.results if entry.observation else ():
        yield {"type": "function_call_output", "call_id": result.source_call_id, "output": result.content}


class _Trajectory:
    def __init__(self, header: dict[str, Any]) -> None:
        self.conversation = Conversation()
        self.conversation.session = text_of(header.get("session_id"))
        self.conversation.model = text_of(dug(header, "agent", "model_name"))
        self._jobs = Jobs()
        self._user_text = UserText(self.conversation, self._jobs)

    def take(self, entry: Entry) -> None:
        conversation, extra, text = self.conversation, entry.extra or Extra(), text_of(entry.message)
        conversation.time = entry.timestamp or ""
        conversation.model = entry.model_name or conversation.model
        conversation.cwd = extra.cwd or conversation.cwd
        if entry.is_copied_context:
            conversation.summary("")
        if entry.source == "agent":
            self._act(entry, "" if extra.is_sidechain else text)
        elif entry.source != "user" or extra.is_sidechain:
            conversation.note(text)
        elif typed := self._user_text.typed([text]):
            conversation.request(typed)

    def _act(self, entry: Entry, text: str) -> None:
        conversation, calls = self.conversation, entry.tool_calls or []
        results = entry.observation.results if entry.observation else []
        ending = next((call for call in calls if call.function_name in _ENDINGS), None)
        calls = [call for call in calls if call.function_name not in _ENDINGS]
        conversation.say("" if ending else text)
        if typed := [text_of(keys) for call in calls if (keys := dug(call.arguments, "keystrokes")) is not None]:
            # All that is typed into a terminal in one step shares one screen of output.
            screen = Outcome(joined(*(text_of(result.content) for result in results)), "unknown")
            conversation.add(Step(calls[0].tool_call_id, "bash", {"command": "".join(typed)}, screen))
        else:
            for call in calls:
                self._call(call)
            for result in results if calls or not ending else ():
                self._result(result)
        if ending:
            conversation.say(text_of(dug(ending.arguments, "message")) or final_message(text))

    def _call(self, call: ToolCall) -> None:
        arguments = arguments_of(call.arguments)
        waiting = self.conversation.pending(call.tool_call_id)
        if not any(step.arguments == arguments for step in waiting):  # from OpenHands, it comes again with its result
            self.conversation.call(call.tool_call_id, call.function_name, arguments)

    def _result(self, result: Observed) -> None:
        conversation, text = self.conversation, text_of(result.content)
        id = result.source_call_id
        if step := conversation.answered(id) if id else conversation.answered_next():
            step.outcome = self._jobs.track(step, _outcome(step, text))
        elif text and not id:
            conversation.gap(Gap(cause="missing_history"))  # something ran, and the step does not say what


def _outcome(step: Step, text: str) -> Outcome:
    # To a result from Claude Code the converter adds a second copy, and the host's flag.
    own = _ADDITION.split(text, maxsplit=1)[0]
    if text.endswith(_FLAGGED):
        return outcomes.errored(own.removesuffix(_FLAGGED).rstrip("\n"))
    outcome = outcomes.inferred(own, step.tool)
    is_command = "command" in step.arguments and "path" not in step.arguments
    unproven = is_command and outcome.status == "ok" and outcome.exit_code is None and own == text
    return replace(outcome, status="unknown") if unproven else outcome
