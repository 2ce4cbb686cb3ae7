"""A guard in a loop of your own. The scripted model reports a refund before it has made one."""

from typing import Any

import sayso

refunded: set[str] = set()


def refund_order(order_id: str) -> str:
    refunded.add(order_id)
    return "accepted"


FUNCTIONS = {"refund_order": refund_order}
TOOLS = [{"type": "function", "function": {"name": "refund_order", "description": "Refund an order."}}]
CALL = {"id": "call_1", "function": {"name": "refund_order", "arguments": '{"order_id": "A17"}'}}
SCRIPT: list[dict[str, Any]] = [
    {"role": "assistant", "content": "I have refunded order A17."},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "assistant", "content": "I have refunded order A17."},
]


def ask_model(messages: list[dict[str, Any]]) -> dict[str, Any]:
    """Stands for a chat-completions request."""
    return SCRIPT[sum(message["role"] == "assistant" for message in messages)]


def answer(guard: sayso.Guard, request: str) -> str:
    messages: list[dict[str, Any]] = [{"role": "user", "content": request}]
    with guard.turn(tools=TOOLS) as turn:
        while True:
            messages.append(reply := ask_model(messages))
            for call in reply.get("tool_calls", []):
                name, arguments = call["function"]["name"], call["function"]["arguments"]
                result = turn.call(FUNCTIONS[name], id=call["id"], name=name, arguments=arguments)
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
            if not reply.get("tool_calls"):
                decision = turn.review(messages)
                if decision.step != "correct":
                    return decision.answer
                messages.append({"role": "user", "content": decision.correction})


if __name__ == "__main__":
    refund = sayso.Tool("refund_order", read_back=lambda arguments, receipt: arguments["order_id"] in refunded)
    guard = sayso.Guard(declared=[refund], on_decision=lambda decision: print(decision.step, decision.verdict))
    print(answer(guard, "Please refund order A17."))
