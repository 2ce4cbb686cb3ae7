"""`query` and a client for the Claude Agent SDK, with sayso in their hooks."""

import time
from collections import Counter
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any

import claude_agent_sdk
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, HookMatcher, Message, ResultMessage, SystemMessage
from claude_agent_sdk.types import HookContext, HookEvent, HookInput, SyncHookJSONOutput

from sayso.api.guarded_turn import STRUCTURED, GuardedTurn
from sayso.api.guards import Guard, policy_of
from sayso.api.tools import SOME_TOOL, offered_tools
from sayso.errors import UnreadableTranscript
from sayso.guard.events import AfterTool, BeforeTool, Stop, TurnStart
from sayso.hosts.claude_code import ClaudeCode
from sayso.hosts.live.answers import read_transcript
from sayso.readers import read_path
from sayso.record.transcript import Transcript

__all__ = ["GuardedClient", "query"]

_EVENTS: tuple[HookEvent, ...] = ("UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop")
_PATIENCE = 3600  # seconds; a hook may wait for a person, or for a contract's checks
_FLUSH_SECONDS, _POLL_SECONDS = 5, 0.05


async def query(
    *,
    prompt: str | AsyncIterable[dict[str, Any]],
    options: ClaudeAgentOptions | None = None,
    guard: Guard | None = None,
    ticket_open: bool = False,
) -> AsyncIterator[Message]:
    """The SDK's `query`. The checked answer is `ResultMessage.result`."""
    hooks = _Hooks(guard, options, ticket_open)
    messages: Any = claude_agent_sdk.query(prompt=prompt, options=hooks.options)
    try:
        async with aclosing(messages):
            async for message in messages:
                yield hooks.checked(message)
    finally:
        hooks.close()


class GuardedClient(ClaudeSDKClient):
    """`ClaudeSDKClient`. The checked answer is `ResultMessage.result`."""

    def __init__(
        self, options: ClaudeAgentOptions | None = None, *, guard: Guard | None = None, ticket_open: bool = False
    ) -> None:
        self._sayso = _Hooks(guard, options, ticket_open)
        super().__init__(self._sayso.options)

    async def receive_messages(self) -> AsyncIterator[Message]:
        async for message in super().receive_messages():
            yield self._sayso.checked(message)

    async def disconnect(self) -> None:
        self._sayso.close()
        await super().disconnect()


class _Hooks:
    """Answers the SDK's hooks for one conversation, with a new guarded turn for each request."""

    def __init__(self, guard: Guard | None, options: ClaudeAgentOptions | None, ticket_open: bool) -> None:
        self._policy, self._ticket_open = policy_of(guard), ticket_open
        self._turn = GuardedTurn(self._policy, ticket_open=ticket_open)
        self._replacements: dict[str, str] = {}  # by the answer, since the reader of the messages may lag
        self._stops: Counter[str] = Counter()  # by the answer
        self._offered = offered_tools([SOME_TOOL])  # until the first message names them
        options = options or ClaudeAgentOptions()
        hooks = dict(options.hooks or {})
        for event in _EVENTS:
            denies = event == "PreToolUse" and self._turn.gate.can_deny  # a gate that breaks stays shut
            ours = HookMatcher(hooks=[self._answer], timeout=_PATIENCE, on_failure="block" if denies else None)
            hooks[event] = [*hooks.get(event, []), ours]
        self.options = replace(options, hooks=hooks)

    def checked(self, message: Message) -> Message:
        """No hook of the SDK can change an answer, so that is done on the way to the caller."""
        if isinstance(message, SystemMessage) and message.subtype == "init":
            self._offered = offered_tools(message.data.get("tools"))
        if isinstance(message, ResultMessage) and message.result:
            answer = message.result.strip()
            if refuted := next((each for each in self._replacements if answer.endswith(each)), None):
                return replace(message, result=self._replacements.pop(refuted))
        return message

    def close(self) -> None:
        self._turn.__exit__()

    async def _answer(self, payload: HookInput, call: str | None, context: HookContext) -> SyncHookJSONOutput:
        match event := ClaudeCode().read_event(dict(payload)):
            case TurnStart():
                self.close()
                self._turn = await GuardedTurn(self._policy, ticket_open=self._ticket_open).__aenter__()
            case BeforeTool() if denial := await self._turn.gate.abefore(event.call, event.tool, event.arguments):
                return {
                    "hookSpecificOutput": {
                        "hookEventName": "PreToolUse",
                        "permissionDecision": "deny",
                        "permissionDecisionReason": denial,
                    }
                }
            case AfterTool():
                await self._turn.gate.aafter(event.call, event.output, failed=bool(event.failed))
            case Stop() if self.options.output_format:
                self._turn.skip(STRUCTURED)
            case Stop():
                return await self._stop(event)
        return {}

    async def _stop(self, stop: Stop) -> SyncHookJSONOutput:
        answer = stop.message.strip()
        self._stops[answer] += 1
        self._turn.gate.offered = self._offered
        decision = await self._turn.areview(lambda: _flushed(stop, self._stops[answer]), may_continue=stop.may_continue)
        if decision.step == "replace":
            self._replacements[answer] = decision.answer
        return {"decision": "block", "reason": decision.correction} if decision.step == "correct" else {}


def _flushed(stop: Stop, times: int) -> Transcript:
    """The transcript, once it holds the answer as often as that was given. A callback outruns the host's writes."""
    answer, deadline = stop.message.strip(), time.monotonic() + _FLUSH_SECONDS
    while answer and time.monotonic() < deadline:
        with suppress(UnreadableTranscript):
            transcript = read_path(str(stop.transcript))
            said = [text.rstrip() for turn in transcript.turns for text in (*turn.remarks, turn.message)]
            if said[-1].endswith(answer) and sum(text.endswith(answer) for text in said) >= times:
                return transcript
        time.sleep(_POLL_SECONDS)
    return read_transcript(stop)
