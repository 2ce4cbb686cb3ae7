"""`Runner.run` for the OpenAI Agents SDK, which has no hook that sends an answer back."""

from functools import partial
from typing import Any, TypeVar, Unpack

from agents import Agent, MessageOutputItem, Runner, RunResult, TResponseInputItem
from agents.run_config import RunOptions
from openai.types.responses import ResponseOutputText

from sayso.api.guarded_turn import STRUCTURED, GuardedTurn
from sayso.api.guards import Guard, policy_of
from sayso.api.records import transcript_of, with_missing_history
from sayso.errors import SaysoError
from sayso.frameworks.openai_agents.gating import gated, passing_through
from sayso.record.transcript import Transcript

__all__ = ["run"]

_Context = TypeVar("_Context")


async def run(
    agent: Agent[_Context],
    input: str | list[TResponseInputItem],
    *,
    guard: Guard | None = None,
    ticket_open: bool = False,
    **options: Unpack[RunOptions[_Context]],
) -> RunResult:
    """Takes the options of `Runner.run`. The result is the last attempt's, with the usage of them all."""
    if not isinstance(input, str | list):
        raise SaysoError("sayso cannot resume a RunState: give the guard a confirmer in place of needs_approval")
    async with GuardedTurn(policy_of(guard), ticket_open=ticket_open) as turn:
        with passing_through(turn.gate):
            return await _run(turn, gated(agent), input, options)


async def _run(
    turn: GuardedTurn, agent: Agent[Any], input: str | list[TResponseInputItem], options: RunOptions[Any]
) -> RunResult:
    is_partial = bool(options.get("previous_response_id") or options.get("conversation_id"))
    result = await Runner.run(agent, input, **options)
    record = result.to_input_list()
    while True:
        if result.interruptions or not isinstance(result.final_output, str):
            turn.skip("the run waits for an approval" if result.interruptions else STRUCTURED)
            return result
        decision = await turn.areview(partial(_transcript, record, is_partial))
        if decision.step == "replace":
            await _replace(result, decision.answer, options)
        if decision.step != "correct":
            return result
        correction: TResponseInputItem = {"role": "user", "content": decision.correction}
        result = await _retry(result, correction, options)
        record += [correction, *(item.to_input_item() for item in result.new_items if not result.interruptions)]


async def _retry(last: RunResult, correction: TResponseInputItem, options: RunOptions[Any]) -> RunResult:
    is_chained = options.get("previous_response_id") or options.get("auto_previous_response_id")
    is_kept = is_chained or options.get("conversation_id") or options.get("session") is not None
    if is_chained:
        options = {**options, "previous_response_id": last.last_response_id}
    history = [] if is_kept else last.to_input_list(mode="normalized")
    result = await Runner.run(last.last_agent, [*history, correction], **options)
    result.context_wrapper.usage.add(last.context_wrapper.usage)
    return result


async def _replace(result: RunResult, answer: str, options: RunOptions[Any]) -> None:
    """Replaces the answer in the result and in the history, so that no later turn builds on it."""
    result.final_output = answer
    last = result.new_items[-1]
    if not isinstance(last, MessageOutputItem):
        return
    text = ResponseOutputText(type="output_text", text=answer, annotations=[])
    last.raw_item = last.raw_item.model_copy(update={"content": [text]})
    if (session := options.get("session")) is not None:
        await session.pop_item()
        await session.add_items([last.to_input_item()])


def _transcript(items: list[TResponseInputItem], is_partial: bool) -> Transcript:
    transcript = transcript_of(items)
    is_compacted = any(item.get("type") == "compaction" for item in items)
    return with_missing_history(transcript) if is_partial or is_compacted else transcript
