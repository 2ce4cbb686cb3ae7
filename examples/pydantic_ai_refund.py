"""Pydantic AI under a guard. The scripted model reports a refund before it has made one."""

from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

import sayso
from sayso.frameworks.pydantic_ai import GuardCapability


def refund_order(order_id: str) -> str:
    """Refund an order."""
    return "accepted"


script = [
    ModelResponse(parts=[TextPart("I have refunded order A17.")]),
    ModelResponse(parts=[ToolCallPart("refund_order", {"order_id": "A17"})]),
    ModelResponse(parts=[TextPart("I have refunded order A17.")]),
]
model = FunctionModel(lambda messages, info: script.pop(0))

if __name__ == "__main__":
    guard = sayso.Guard(on_decision=lambda decision: print(decision.step, decision.verdict))
    agent = Agent(model, tools=[refund_order], capabilities=[GuardCapability(guard)])
    print(agent.run_sync("Please refund order A17.").output)
