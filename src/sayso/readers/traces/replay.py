"""One conversation out of its spans. Each request to a model repeats the history, so only what is new is recorded."""

from collections.abc import Hashable, Iterable, Mapping
from datetime import UTC, datetime

from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.content import text_of
from sayso.readers.conversation import Outcome, Step
from sayso.readers.messages import Messages, message_parts, offered_tools
from sayso.readers.parts import Text, ToolResult, ToolUse
from sayso.readers.traces.conventions import Exchange, Message, ToolRun
from sayso.readers.traces.spans import Span
from sayso.record.transcript import Gap, Tool

Event = Exchange | ToolRun

_NO_CONTENT = Gap(cause="no_content")
_LAST_SECOND = 253_402_300_799  # of the year 9999


class Replay(Messages):
    def __init__(self, within: Mapping[Span, list[Event]]) -> None:
        """`within` has what happened inside each tool's run: the work of a subagent."""
        super().__init__()
        self.tools: dict[str, Tool] = {}
        self._within = within
        self._said: set[Hashable] = set()
        self._unanswered: list[Message] = []  # the new inputs of a request that failed, which a retry repeats
        self._unrun: list[Step] = []  # the calls of the last answer that no span has shown running
        self._runs: dict[Step, ToolRun] = {}
        self._trace = ""

    def play(self, events: Iterable[Event]) -> None:
        for event in events:
            if 0 < event.span.start < _LAST_SECOND:
                self.conversation.time = datetime.fromtimestamp(event.span.start, UTC).isoformat(timespec="seconds")
            if isinstance(event, Exchange):
                self._exchange(event)
            else:
                self._run(event)
            self._trace = event.span.trace

    def call(self, use: ToolUse) -> Step:
        self._unrun.append(step := super().call(use))
        return step

    def outcome(self, step: Step, result: ToolResult) -> Outcome:
        """A message holds the result as the model saw it, and only the span tells that the tool raised."""
        run = self._runs.get(step)
        if run and run.span.error is not None:
            result = ToolResult(result.id, result.content or run.span.error, "failed")
        outcome = super().outcome(step, result)
        if run and run.exit_code is not None:
            return outcomes.exited(outcome.output, run.exit_code)
        return outcome

    def _exchange(self, exchange: Exchange) -> None:
        conversation = self.conversation
        if exchange.inputs is None and exchange.span.trace != self._trace and not self._unrun:
            conversation.unrecorded_request()
        new = self._new(exchange.inputs or [])
        for message in new[len(self._unanswered) :] if new[: len(self._unanswered)] == self._unanswered else new:
            self._remember(message)
        if exchange.continues_unseen and not self._said:
            conversation.gap(Gap(cause="missing_history"))
        if exchange.inputs is None or (exchange.outputs is None and exchange.span.error is None):
            conversation.gap(_NO_CONTENT)
        conversation.model = exchange.model or conversation.model
        self.tools |= {tool.name: tool for tool in offered_tools(exchange.tools) or ()}
        self._unanswered, self._unrun = [] if exchange.outputs else new, []
        for message in exchange.outputs or ():
            self._remember(message)
        if exchange.span.error is not None:
            conversation.abort()

    def _new(self, inputs: list[Message]) -> list[Message]:
        """What follows the last message of the model that is already recorded."""
        for at in range(len(inputs), 0, -1):
            if not self._said.isdisjoint(marks(inputs[at - 1])):
                return inputs[at:]
        return inputs

    def _remember(self, message: Message) -> None:
        self._said.update(marks(message))
        self.take(message)

    def _run(self, run: ToolRun) -> None:
        same = [step for step in self._unrun if step.id == run.id] if run.id else []
        same = same or [step for step in self._unrun if step.tool == run.name]
        step = next((step for step in same if step.arguments == run.arguments), same[0] if same else None)
        if step is None:  # the application ran it by itself, or the model's answer was not recorded
            step = self.call(ToolUse(run.id, run.name, run.arguments or {}))
            self._said.update([("call", run.id, run.name)] if run.id else [])
            if run.arguments is None:
                self.conversation.gap(_NO_CONTENT)
        self._unrun.remove(step)
        self._runs[step] = run
        step.outcome = self.outcome(step, ToolResult(run.id, run.result))
        if run.result is None:
            is_known = run.span.error is not None or run.exit_code is not None
            step.outcome = replace(step.outcome, status=step.outcome.status if is_known else "unknown", truncated=True)
        if events := self._within.get(run.span):
            subagent = Replay(self._within)
            subagent.play(events)
            step.inner = subagent.conversation.steps()


def marks(message: Message) -> list[Hashable]:
    """What tells a message of the model when it comes again as history. Other messages have none."""
    if message.get("role") not in ("assistant", "ai", "model"):
        is_call = text_of(message.get("type")).endswith("_call")  # an item of the Responses API
        return [("call", text_of(message.get("call_id") or message.get("id")), text_of(message.get("name")))] * is_call
    parts = message_parts(message)
    calls = [("call", part.id or text_of(part.arguments), part.name) for part in parts if isinstance(part, ToolUse)]
    return [*calls] or [part.text.strip() for part in parts if isinstance(part, Text) and part.text.strip()]
