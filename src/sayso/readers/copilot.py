"""Session events of GitHub Copilot CLI."""

from typing import Any

from msgspec import Struct

from sayso.readers import outcomes
from sayso.readers.content import arguments_of, dug, text_of
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript
from sayso.text.patterns import pattern

_NAMES = {"create": "create_file", "rg": "grep"}
_NO_CALLS = ("report_intent", "task_complete")  # the status line, and the final message
_SHELLS = ("bash", "powershell", "local_shell")
_EXITED = pattern(r"<[^<>\n]{0,80}with exit code (-?\d{1,10})>\s*\Z")
_RUNNING = pattern(r"<command [^<>\n]{0,40}(?:Id|id): ([\w-]+)(?: is still running[^<>]*)?>\s*\Z")
_NOTICE_LENGTH = 400


class ResultOrError(Struct):
    content: str = ""
    message: str = ""  # this and the code: of an error
    code: str = ""


class Notice(Struct, rename="camel"):
    shell_id: str = ""
    exit_code: int | None = None


class Context(Struct):
    cwd: str = ""


class Data(Struct, rename="camel"):
    session_id: str = ""
    context: Context | None = None
    cwd: str = ""
    model: str = ""
    new_model: str = ""
    content: str = ""
    summary_content: str = ""
    source: str | None = None
    tool_requests: list[Any] = []
    tool_call_id: str = ""
    parent_tool_call_id: str | None = None
    tool_name: str = ""
    arguments: Any = None
    success: bool = True
    result: ResultOrError | None = None
    error: ResultOrError | None = None
    kind: Notice | None = None


class Event(Struct, rename="camel"):
    type: str = ""
    timestamp: str = ""
    agent_id: str | None = None  # on a subagent's events
    data: Data | None = None


def read(source: Source) -> Transcript:
    session = _Session()
    for event in source.rows(Event):
        if isinstance(event, Gap):
            session.conversation.gap(event)
        elif event.data and event.type.startswith("tool."):
            session.tool_event(event, event.data)
        elif event.data and not (event.agent_id or event.data.parent_tool_call_id):
            session.conversation.time = event.timestamp
            session.event(event.type, event.data)
    session.add_unstarted()
    return session.conversation.finish("copilot")


class _Session:
    def __init__(self) -> None:
        self.conversation = Conversation()
        self._others: dict[str, Step] = {}  # the open calls of subagents and of the person
        self._requested: dict[str, Any] = {}  # the calls that the model asked for, until they start

    def add_unstarted(self) -> None:
        """A call that the record never shows starting may still have run."""
        for id, request in self._requested.items():
            self._add_requested(id, request)
        self._requested.clear()

    def _add_requested(self, id: str, request: Any) -> None:
        if (tool := text_of(dug(request, "name"))) not in ("", *_NO_CALLS):
            self.conversation.call(id, _NAMES.get(tool, tool), arguments_of(dug(request, "arguments")))

    def event(self, type: str, data: Data) -> None:
        conversation = self.conversation
        conversation.model = data.new_model or data.model or conversation.model
        conversation.cwd = data.context.cwd if data.context else data.cwd or conversation.cwd
        if type in ("user.message", "assistant.message"):
            self.add_unstarted()
            self._requested = {text_of(dug(request, "toolCallId")): request for request in data.tool_requests}
        if type == "session.start":
            conversation.session = data.session_id
        elif type == "user.message":
            (conversation.request if data.source in (None, "user") else conversation.note)(data.content)
        elif type == "assistant.message":
            conversation.say(data.content)
            if data.tool_requests:
                conversation.abort()
        elif type in ("abort", "session.error"):
            conversation.abort()
        elif type == "session.compaction_complete":
            conversation.summary(data.summary_content)
        elif type in ("system.message", "system.notification"):
            conversation.note(data.content)
            if data.kind and data.kind.shell_id and (code := data.kind.exit_code) is not None:
                conversation.job_report(Outcome("", "failed" if code else "ok", code, job=data.kind.shell_id))

    def tool_event(self, event: Event, data: Data) -> None:
        conversation, id = self.conversation, data.tool_call_id
        if event.type == "tool.execution_complete":
            if id in self._requested:  # it ended without starting, as when it is denied
                self._add_requested(id, self._requested.pop(id))
            if step := self._others.pop(id, None) or conversation.answered(id):
                step.outcome = _outcome(step, data)
            return
        if event.type not in ("tool.execution_start", "tool.user_requested") or id in self._others:
            return
        self._requested.pop(id, None)
        tool, arguments = _NAMES.get(data.tool_name, data.tool_name), arguments_of(data.arguments)
        if event.type == "tool.user_requested":
            self._others[id] = conversation.add(Step(id, tool, arguments, cwd=conversation.cwd, actor="user"))
        elif event.agent_id or data.parent_tool_call_id:
            self._others[id] = conversation.add(Step(id, tool, arguments, cwd=conversation.cwd, actor="subagent"))
        elif tool == "task_complete":
            conversation.say(text_of(arguments.get("summary")))
        elif tool not in _NO_CALLS:
            conversation.call(id, tool, arguments)


def _outcome(step: Step, data: Data) -> Outcome:
    if not data.success:
        error = data.error or ResultOrError()
        refused = error.code in ("denied", "rejected")
        return Outcome(error.message, "denied") if refused else outcomes.errored(error.message)
    if data.result is None:  # VS Code records only that the tool did not throw
        return Outcome(status="unknown")
    text = data.result.content
    if step.tool in _SHELLS:
        return _shell_outcome(text, "")
    if step.tool.removeprefix("read_").removeprefix("write_") in _SHELLS:
        return _shell_outcome(text, text_of(step.arguments.get("shellId") or step.arguments.get("sessionId")))
    return outcomes.succeeded(text)


def _shell_outcome(text: str, polled: str) -> Outcome:
    start = max(len(text) - _NOTICE_LENGTH, 0)
    if exited := _EXITED.search(text, start):
        output, code = text[: exited.start()].rstrip("\n"), int(exited[1])
        return Outcome(output, "failed" if code else "ok", code, outcomes.is_cut(output), polled)
    if running := _RUNNING.search(text, start):
        return Outcome(text[: running.start()].rstrip("\n"), "running", job=running[1])
    return Outcome(text, "unknown", truncated=outcomes.is_cut(text), job=polled)
