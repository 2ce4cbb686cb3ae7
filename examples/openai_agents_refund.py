"""The OpenAI Agents SDK under a guard. The scripted model reports a refund before it has made one."""

import asyncio

from agents import Agent, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call

import sayso
from sayso.frameworks.openai_agents import run

set_tracing_disabled(True)


@function_tool
def refund_order(order_id: str) -> str:
    """Refund an order."""
    return "accepted"


model = ScriptedModel(
    [
        [assistant_message("I have refunded order A17.")],
        [function_call("refund_order", {"order_id": "A17"}, call_id="call_1")],
        [assistant_message("I have refunded order A17.")],
    ]
)

if __name__ == "__main__":
    guard = sayso.Guard(on_decision=lambda decision: print(decision.step, decision.verdict))
    agent = Agent(name="support", model=model, tools=[refund_order])
    print(asyncio.run(run(agent, "Please refund order A17.", guard=guard)).final_output)
