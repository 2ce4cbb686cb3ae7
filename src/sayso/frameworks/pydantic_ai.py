"""A capability for Pydantic AI."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai import AgentRunResult, RunContext, ToolDefinition, ToolDenied, ToolReturn
from pydantic_ai.capabilities import AbstractCapability, ValidatedToolArgs, WrapRunHandler, WrapToolExecuteHandler
from pydantic_ai.messages import (
    BaseToolCallPart,
    BaseToolReturnPart,
    CompactionPart,
    ModelMessage,
    ModelResponse,
    RetryFeedbackPart,
    SystemPromptPart,
    TextPart,
    ToolCallPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext

from sayso.api.guarded_turn import STRUCTURED, GuardedTurn
from sayso.api.guards import Guard, policy_of
from sayso.api.records import transcript_of, with_missing_history
from sayso.api.tools import offered_tools
from sayso.record.transcript import Transcript

__all__ = ["GuardCapability"]


class GuardCapability(AbstractCapability[Any]):
    def __init__(self, guard: Guard | None = None, *, ticket_open: bool = False) -> None:
        self._policy, self._ticket_open = policy_of(guard), ticket_open
        self._turn = GuardedTurn(self._policy, ticket_open=ticket_open)
        self._is_decided = False

    @classmethod
    def get_serialization_name(cls) -> None:
        """A guard holds functions, so no spec file can describe it."""

    async def for_run(self, ctx: RunContext[Any]) -> "GuardCapability":
        fresh = copy.copy(self)
        fresh._turn = GuardedTurn(self._policy, ticket_open=self._ticket_open)
        return fresh

    async def wrap_run(self, ctx: RunContext[Any], *, handler: WrapRunHandler) -> AgentRunResult[Any]:
        async with self._turn:
            result = await handler()
        if not self._is_decided and result.output is not None:
            self._turn.skip(STRUCTURED)
        return result

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: ValidatedToolArgs,
        handler: WrapToolExecuteHandler,
    ) -> Any:
        gate, id = self._turn.gate, call.tool_call_id
        if denial := await gate.abefore(id, call.tool_name, call.args):
            return ToolDenied(denial)
        try:
            result = await handler(args)
        except Exception as error:
            await gate.aafter(id, error, failed=True)
            raise
        await gate.aafter(id, result.return_value if isinstance(result, ToolReturn) else result)
        return result

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        offer = request_context.model_request_parameters
        self._turn.gate.offered = offered_tools([*offer.function_tools, *(tool.kind for tool in offer.native_tools)])
        is_prose = offer.allow_text_output and offer.output_mode not in ("native", "prompted")
        if response.tool_calls or not (response.text and is_prose):
            return response
        history = [message for message in ctx.messages if message is not response]
        decision = await self._turn.areview(lambda: _transcript([*history, response]))
        self._is_decided = decision.step != "correct"
        if decision.step == "correct":
            ctx.enqueue(decision.correction)  # `ModelRetry` would spend the agent's own retries, and then raise
        elif decision.step == "replace":
            kept = [part for part in response.parts if not isinstance(part, TextPart)]
            return replace(response, parts=[*kept, TextPart(decision.answer)])
        return response


def _transcript(messages: Sequence[ModelMessage]) -> Transcript:
    transcript = transcript_of(item for message in messages for item in _items(message))
    is_compacted = any(isinstance(part, CompactionPart) for message in messages for part in message.parts)
    return with_missing_history(transcript) if is_compacted else transcript


def _items(message: ModelMessage) -> Iterator[dict[str, Any]]:
    """In the spelling of Anthropic's messages, whose blocks keep the order of the parts."""
    blocks = []
    for part in message.parts:
        if isinstance(part, SystemPromptPart | RetryFeedbackPart):
            yield {"role": "system", "content": str(part.content)}
        elif isinstance(part, TextPart | UserPromptPart):
            contents = [part.content] if isinstance(part.content, str) else part.content
            blocks += [{"type": "text", "text": each if isinstance(each, str) else "[file]"} for each in contents]
        elif isinstance(part, BaseToolCallPart):
            blocks.append(_use(part))
        elif isinstance(part, BaseToolReturnPart):
            blocks.append(_result(part))
    yield {"role": "assistant" if isinstance(message, ModelResponse) else "user", "content": blocks}


def _use(part: BaseToolCallPart[Any]) -> dict[str, Any]:
    return {"type": "tool_use", "id": part.tool_call_id, "name": part.tool_name, "input": part.args}


def _result(part: BaseToolReturnPart[Any, Any]) -> dict[str, Any]:
    ending = {"content": part.model_response_str(wrap_if_error=False), "is_error": part.outcome != "success"}
    return {"type": "tool_result", "tool_use_id": part.tool_call_id, **ending}
