"""OpenHands events, in both schemas: `action` and `observation`, and the SDK's `kind`."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.content import arguments_of, dug, text_of, whole_number
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript

_TOOLS = {"run": "execute_bash", "run_ipython": "execute_ipython_cell", "edit": "str_replace_editor"}
_NO_CALLS = ("null", "recall", "change_agent_state", "condensation_request", "think")
_SHELLS = ("execute_bash", "terminal", "bash")
_POLL = "write_stdin"
_STILL_RUNNING = -1


class Event(Struct):
    id: str | int = ""
    timestamp: str = ""
    source: str = ""
    action: Any = None  # a name, or with a kind the arguments
    observation: Any = None  # a name, or with a kind the result
    args: dict[str, Any] = {}
    cause: str | int | None = None
    content: str = ""
    extras: dict[str, Any] = {}
    kind: str = ""
    llm_message: Any = None
    thought: Any = None
    tool_name: str = ""
    tool_call_id: str = ""
    tool_call: Any = None
    error: str = ""
    rejection_reason: str = ""
    summary: str | None = None


def read(source: Source) -> Transcript:
    events = _Events()
    events.conversation.session = text_of(source.header.get("instance_id"))
    for event in source.rows(Event, amid_logs=True):
        if isinstance(event, Gap):
            events.conversation.gap(event)
        else:
            events.take(event)
    return events.conversation.finish("openhands")


class _Events:
    def __init__(self) -> None:
        self.conversation = Conversation()
        self._job = ""  # the command that holds the one terminal

    def take(self, event: Event) -> None:
        self.conversation.time = event.timestamp
        if event.kind:
            self._sdk_event(event)
        elif isinstance(event.action, str):
            self._action(event, event.action, event.args)
        elif event.observation == "user_rejected":
            self._ended(str(event.cause), Outcome(event.content, "denied"))
        elif event.observation == "error":
            self._ended(str(event.cause), outcomes.errored(event.content))
        elif event.observation not in (None, "null", "agent_state_changed"):
            self._result(str(event.cause), event.content, event.extras)

    def _sdk_event(self, event: Event) -> None:
        id = event.tool_call_id
        if event.kind == "MessageEvent":
            self._message(event.source, text_of(_texts(dug(event.llm_message, "content"))))
        elif event.kind == "ActionEvent":
            self.conversation.say(text_of(_texts(event.thought)))
            self._call(id, event.tool_name, arguments_of(event.action or dug(event.tool_call, "arguments")))
        elif event.kind == "ObservationEvent":
            result = arguments_of(event.observation)
            self._result(id, text_of(_texts(result.get("content") or result.get("output"))), result)
        elif event.kind == "AgentErrorEvent":
            self._ended(id, Outcome(event.error, "not_run"))  # the call was malformed
        elif event.kind == "UserRejectObservation":
            self._ended(id, Outcome(event.rejection_reason, "denied"))
        elif event.kind == "Condensation":
            self.conversation.summary(event.summary or "")
        elif "ToolCall" in event.kind or "Action" in event.kind:
            self.conversation.unknown(event.kind)

    def _action(self, event: Event, name: str, args: dict[str, Any]) -> None:
        conversation = self.conversation
        if name in ("message", "system"):
            self._message(event.source if name == "message" else "", text_of(args.get("content")))
        elif name == "condensation":
            conversation.summary(text_of(args.get("summary")))
        elif name == "finish":
            said = args.get("final_thought") or dug(args, "outputs", "content") or args.get("thought")
            conversation.say(text_of(said))
        elif name == "call_tool_mcp":
            self._call(str(event.id), text_of(args.get("name")), arguments_of(args.get("arguments")))
        elif name not in _NO_CALLS:
            conversation.say(text_of(args.get("thought")))
            # Some versions leave `content` empty and keep an edit's text elsewhere.
            arguments = {key: value for key, value in args.items() if key != "thought" and (value or key != "content")}
            self._call(str(event.id), _TOOLS.get(name, name), arguments)

    def _message(self, source: str, text: str) -> None:
        conversation = self.conversation
        {"user": conversation.request, "agent": conversation.say}.get(source, conversation.note)(text)

    def _call(self, id: str, tool: str, arguments: dict[str, Any]) -> None:
        arguments = {key: value for key, value in arguments.items() if key != "kind" and value is not None}
        if tool == "finish":
            self.conversation.say(text_of(arguments.get("message")))
        elif tool in _SHELLS and (arguments.get("is_input") in (True, "true") or arguments.get("command") == ""):
            self.conversation.call(id, _POLL, {"chars": text_of(arguments.get("command"))})
        else:
            self.conversation.call(id, tool, arguments)

    def _ended(self, id: str, outcome: Outcome) -> None:
        if step := self.conversation.answered(id):
            step.outcome = outcome

    def _result(self, id: str, text: str, details: dict[str, Any]) -> None:
        step = self.conversation.answered(id)
        if step and step.tool in (*_SHELLS, _POLL):
            step.outcome = self._command_outcome(step, text, details)
        elif step:
            failed = details.get("is_error") or details.get("error")
            step.outcome = outcomes.errored(text) if failed else outcomes.inferred(text, step.tool)

    def _command_outcome(self, step: Step, text: str, details: dict[str, Any]) -> Outcome:
        metadata = arguments_of(details.get("metadata"))
        self.conversation.cwd = text_of(metadata.get("working_dir")) or self.conversation.cwd
        if "is NOT executed" in text_of(metadata.get("suffix")):
            return Outcome(status="not_run")
        code = whole_number(metadata.get("exit_code", details.get("exit_code")))
        if code is None or (details.get("is_error") and code == _STILL_RUNNING):
            return Outcome(text, "unknown")
        running = code == _STILL_RUNNING
        job = self._job if step.tool == _POLL else step.id if running else ""
        self._job = job if running else ""
        if step.arguments.get("chars") == "C-c":
            return Outcome(text, "interrupted", job=job)
        return replace(Outcome(text, "running") if running else outcomes.exited(text, code), job=job)


def _texts(content: Any) -> Any:
    """The text of each block, without the line that announces an MCP tool's result."""
    if not isinstance(content, list):
        return content
    texts = (text_of(dug(block, "text")) for block in content)
    return [text for text in texts if not (text.startswith("[Tool '") and text.endswith("' executed.]"))]
