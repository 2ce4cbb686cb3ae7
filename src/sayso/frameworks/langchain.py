"""Middleware for LangChain's `create_agent`, which builds a LangGraph graph."""

import asyncio
import threading
import time
import uuid
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse, hook_config
from langchain.agents.middleware.types import PrivateStateAttr, ToolCallRequest
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.runtime import Runtime
from langgraph.types import Command

from sayso.api.guarded_turn import STRUCTURED, GuardedTurn
from sayso.api.guards import Guard, policy_of
from sayso.api.records import transcript_of, with_missing_history
from sayso.api.results import Decision
from sayso.api.tools import offered_tools
from sayso.record.transcript import Transcript

__all__ = ["GuardMiddleware"]

_ABANDONED_SECONDS = 86_400  # no hook tells of a run that raised, or that was interrupted for good
_ROLES = {"human": "user", "ai": "assistant"}

_Update = dict[str, Any] | None
_ToolResult = ToolMessage | Command[Any]


class _State(AgentState[Any]):
    sayso_turn: NotRequired[Annotated[str, PrivateStateAttr]]  # a key, since checkpoints cannot hold the turn itself


class GuardMiddleware(AgentMiddleware[_State, Any, Any]):
    """List it last, so that it sees each call as it will run."""

    state_schema = _State

    def __init__(self, guard: Guard | None = None, *, ticket_open: bool = False) -> None:
        self._policy, self._ticket_open = policy_of(guard), ticket_open
        self._turns: dict[str, tuple[float, GuardedTurn]] = {}
        self._lock = threading.Lock()

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        with self._lock:
            old = [key for key, (began, _) in self._turns.items() if time.monotonic() - began > _ABANDONED_SECONDS]
        for key in old:
            self._close(key)
        key = uuid.uuid4().hex
        self._turn({"sayso_turn": key}).__enter__()
        return {"sayso_turn": key}

    async def abefore_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        return await asyncio.to_thread(self.before_agent, state, runtime)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        self._turn(request.state).gate.offered = offered_tools(map(_definition, request.tools))
        return handler(request)

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        self._turn(request.state).gate.offered = offered_tools(map(_definition, request.tools))
        return await handler(request)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _ToolResult]
    ) -> _ToolResult:
        gate, call = self._turn(request.state).gate, request.tool_call
        id = call["id"] or ""
        if denial := gate.before(id, call["name"], call["args"]):
            return ToolMessage(denial, tool_call_id=id, name=call["name"], status="error")
        try:
            result = handler(request)
        except Exception as error:
            gate.after(id, error, failed=True)
            raise
        gate.after(id, getattr(result, "content", ""), failed=_has_failed(result))
        return result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_ToolResult]]
    ) -> _ToolResult:
        gate, call = self._turn(request.state).gate, request.tool_call
        id = call["id"] or ""
        if denial := await gate.abefore(id, call["name"], call["args"]):
            return ToolMessage(denial, tool_call_id=id, name=call["name"], status="error")
        try:
            result = await handler(request)
        except Exception as error:
            await gate.aafter(id, error, failed=True)
            raise
        await gate.aafter(id, getattr(result, "content", ""), failed=_has_failed(result))
        return result

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        turn = self._turn(state)
        if state.get("structured_response") is not None:
            return self._update(state, turn.skip(STRUCTURED))
        return self._update(state, turn.review(lambda: _transcript(state["messages"])))

    @hook_config(can_jump_to=["model"])
    async def aafter_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        turn = self._turn(state)
        if state.get("structured_response") is not None:
            return self._update(state, turn.skip(STRUCTURED))
        return self._update(state, await turn.areview(lambda: _transcript(state["messages"])))

    def _update(self, state: _State, decision: Decision) -> _Update:
        if decision.step == "correct":
            return {"messages": [HumanMessage(decision.correction)], "jump_to": "model"}
        self._close(state.get("sayso_turn", ""))
        if decision.step != "replace":
            return None
        last = state["messages"][-1]  # under its id, the replacement takes the answer's place
        return {"messages": [AIMessage(decision.answer, id=last.id if isinstance(last, AIMessage) else None)]}

    def _turn(self, state: Any) -> GuardedTurn:
        """A run that is resumed in another process gets a new one."""
        key = state.get("sayso_turn", "")
        with self._lock:
            if key not in self._turns:
                self._turns[key] = time.monotonic(), GuardedTurn(self._policy, ticket_open=self._ticket_open)
            return self._turns[key][1]

    def _close(self, key: str) -> None:
        with self._lock:
            entry = self._turns.pop(key, None)
        if entry:
            entry[1].__exit__()


def _has_failed(result: _ToolResult) -> bool:
    return isinstance(result, ToolMessage) and result.status == "error"


def _definition(tool: BaseTool | dict[str, Any]) -> object:
    if isinstance(tool, dict):  # a provider's own tool; Google's have no name, only a key
        return tool if tool.keys() & {"name", "type", "function"} else next(iter(tool), "")
    return {"name": tool.name, "description": tool.description, "annotations": tool.metadata}


def _transcript(messages: Sequence[BaseMessage]) -> Transcript:
    transcript = transcript_of(map(_plain, messages))
    is_summarised = any(message.additional_kwargs.get("lc_source") == "summarization" for message in messages)
    return with_missing_history(transcript) if is_summarised else transcript


def _plain(message: BaseMessage) -> dict[str, Any]:
    if isinstance(message, ToolMessage):
        result = {"tool_call_id": message.tool_call_id, "content": message.content, "status": message.status}
        return {"role": "tool", **result}
    if isinstance(message, AIMessage):
        blocks = [_provider_block(dict(block)) for block in message.content_blocks]
        return {"role": "assistant", "content": blocks, "tool_calls": message.tool_calls}
    return {"role": _ROLES.get(message.type) or getattr(message, "role", "system"), "content": message.content}


def _provider_block(block: dict[str, Any]) -> dict[str, Any]:
    """The calls that the provider ran itself, in the spelling of Anthropic's messages."""
    if block["type"] == "server_tool_call":
        return {"type": "server_tool_use", "id": block["id"], "name": block["name"], "input": block["args"]}
    if block["type"] == "server_tool_result":
        result = {"content": block.get("output"), "is_error": block["status"] == "error"}
        return {"type": "tool_result", "tool_use_id": block["tool_call_id"], **result}
    return block
