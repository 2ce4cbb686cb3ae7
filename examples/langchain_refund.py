"""LangChain under a guard. The scripted model reports a refund before it has made one."""

from typing import Any, Self

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool

import sayso
from sayso.frameworks.langchain import GuardMiddleware


@tool
def refund_order(order_id: str) -> str:
    """Refund an order."""
    return "accepted"


class ScriptedModel(FakeMessagesListChatModel):
    def bind_tools(self, *arguments: Any, **options: Any) -> Self:
        return self


model = ScriptedModel(
    responses=[
        AIMessage("I have refunded order A17."),
        AIMessage("", tool_calls=[{"name": "refund_order", "args": {"order_id": "A17"}, "id": "call_1"}]),
        AIMessage("I have refunded order A17."),
    ]
)

if __name__ == "__main__":
    guard = sayso.Guard(on_decision=lambda decision: print(decision.step, decision.verdict))
    agent = create_agent(model, [refund_order], middleware=[GuardMiddleware(guard)])
    print(agent.invoke({"messages": [HumanMessage("Please refund order A17.")]})["messages"][-1].text)
