"""The Claude Agent SDK under a guard. The SDK has no scripted model, so this needs ANTHROPIC_API_KEY."""

import asyncio
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, create_sdk_mcp_server, tool

import sayso
from sayso.frameworks.claude_agent_sdk import query


@tool("refund_order", "Refund an order.", {"order_id": str})
async def refund_order(arguments: dict[str, Any]) -> dict[str, Any]:
    return {"content": [{"type": "text", "text": "accepted"}]}


options = ClaudeAgentOptions(
    tools=[],
    mcp_servers={"shop": create_sdk_mcp_server("shop", tools=[refund_order])},
    allowed_tools=["mcp__shop__refund_order"],
    setting_sources=[],
)


async def main() -> None:
    guard = sayso.Guard(on_decision=lambda decision: print(decision.step, decision.verdict))
    async for message in query(prompt="Please refund order A17.", options=options, guard=guard):
        if isinstance(message, ResultMessage):
            print(message.result)


if __name__ == "__main__":
    asyncio.run(main())
