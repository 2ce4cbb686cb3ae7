"""Copies of agents whose tools pass through a turn's gate. The caller's agents and tools stay as they are."""

import copy
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from agents import (
    Agent,
    ApplyPatchEditor,
    ApplyPatchOperation,
    ApplyPatchResult,
    ApplyPatchTool,
    ComputerTool,
    CustomTool,
    FunctionTool,
    Handoff,
    LocalShellTool,
    RunContextWrapper,
    ShellCommandRequest,
    ShellTool,
    Tool,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    ToolOutputGuardrail,
    ToolOutputGuardrailData,
)

from sayso.api.gate import Gate
from sayso.api.tools import SOME_TOOL, offered_tools
from sayso.errors import SaysoError

# A copy holds no turn of its own: as `result.last_agent` it outlives its run, and may start the next.
_GATE: ContextVar[Gate | None] = ContextVar("sayso_gate", default=None)


@contextmanager
def passing_through(gate: Gate) -> Iterator[None]:
    token = _GATE.set(gate)
    try:
        yield
    finally:
        _GATE.reset(token)


def gated(agent: Agent[Any], copies: dict[int, Agent[Any]] | None = None) -> Agent[Any]:
    """With all the agents that it can hand off to, which may hand back."""
    copies = {} if copies is None else copies
    if isinstance(agent, _Gated):
        return agent
    if id(agent) not in copies:
        twin = copies[id(agent)] = copy.copy(agent)
        twin.__class__ = _gated_class(type(agent))  # type: ignore[arg-type]
        twin.handoffs = [gated(to, copies) if isinstance(to, Agent) else _handoff(to, copies) for to in agent.handoffs]
    return copies[id(agent)]


class _Gated(Agent[Any]):
    async def get_all_tools(self, run_context: RunContextWrapper[Any]) -> list[Tool]:
        """The one place where an MCP server's tools appear too."""
        tools = await super().get_all_tools(run_context)
        if (gate := _GATE.get()) is None:
            return tools
        handoffs = [SOME_TOOL] if self.handoffs else []
        gate.offered = offered_tools([*map(_definition, tools), *handoffs])
        return [_tool(tool, gate) for tool in tools]


@cache
def _gated_class(kind: type[Agent[Any]]) -> type[Agent[Any]]:
    return type(kind.__name__, (_Gated, kind), {})


def _handoff(handoff: Handoff[Any, Any], copies: dict[int, Agent[Any]]) -> Handoff[Any, Any]:
    async def invoke(context: RunContextWrapper[Any], arguments: str) -> Agent[Any]:
        return gated(await handoff.on_invoke_handoff(context, arguments), copies)

    twin = copy.copy(handoff)
    twin.on_invoke_handoff = invoke
    return twin


def _definition(tool: Tool) -> object:
    if isinstance(tool, FunctionTool):
        return {"name": tool.name, "description": tool.description, "annotations": tool.mcp_annotations}
    return tool.name


def _tool(original: Tool, gate: Gate) -> Tool:
    if isinstance(original, LocalShellTool | ComputerTool | CustomTool) and gate.can_deny:
        raise SaysoError(f"sayso cannot put a scope or a confirmer before a {type(original).__name__}")
    if not isinstance(original, FunctionTool | ShellTool | ApplyPatchTool):
        return original
    tool = copy.copy(original)
    if isinstance(tool, FunctionTool):
        _add_guardrails(tool, gate)
    elif isinstance(tool, ApplyPatchTool):
        tool.editor = _Editor(tool.editor, gate)
    elif executor := tool.executor:

        async def execute(request: ShellCommandRequest) -> Any:
            arguments = {"command": "\n".join(request.data.action.commands)}
            return await _through(gate, request.data.call_id, tool.name, arguments, lambda: executor(request))

        tool.executor = execute
    return tool


def _add_guardrails(tool: FunctionTool, gate: Gate) -> None:
    async def before(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        call = data.context
        if denial := await gate.abefore(call.tool_call_id, call.tool_name, call.tool_arguments):
            return ToolGuardrailFunctionOutput.reject_content(denial)
        return ToolGuardrailFunctionOutput.allow()

    async def after(data: ToolOutputGuardrailData) -> ToolGuardrailFunctionOutput:
        await gate.aafter(data.context.tool_call_id, data.output)
        return ToolGuardrailFunctionOutput.allow()

    # Nearest to the tool on both sides, so that nobody is asked about a call that another guardrail rejects.
    tool.tool_input_guardrails = [*(tool.tool_input_guardrails or []), ToolInputGuardrail(before, "sayso")]
    tool.tool_output_guardrails = [ToolOutputGuardrail(after, "sayso"), *(tool.tool_output_guardrails or [])]


class _Editor:
    def __init__(self, editor: ApplyPatchEditor, gate: Gate) -> None:
        self._editor, self._gate = editor, gate

    def create_file(self, operation: ApplyPatchOperation) -> Awaitable[ApplyPatchResult | str | None]:
        return self._apply("Add", operation, self._editor.create_file)

    def update_file(self, operation: ApplyPatchOperation) -> Awaitable[ApplyPatchResult | str | None]:
        return self._apply("Update", operation, self._editor.update_file)

    def delete_file(self, operation: ApplyPatchOperation) -> Awaitable[ApplyPatchResult | str | None]:
        return self._apply("Delete", operation, self._editor.delete_file)

    async def _apply(self, verb: str, operation: ApplyPatchOperation, method: Callable[..., Any]) -> Any:
        move = f"*** Move to: {operation.move_to}\n" if operation.move_to else ""
        patch = f"*** {verb} File: {operation.path}\n{move}{operation.diff or ''}"
        call = operation.call_id or ""
        return await _through(self._gate, call, "apply_patch", {"patch": patch}, lambda: method(operation))


async def _through(gate: Gate, call: str, name: str, arguments: dict[str, str], run: Callable[[], Any]) -> Any:
    """Gates a tool that takes no guardrails. A denial is raised, and the SDK passes it on to the model."""
    if denial := await gate.abefore(call, name, arguments):
        raise SaysoError(denial)
    return await gate.arun(call, run)
