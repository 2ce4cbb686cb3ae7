import asyncio
import functools

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import StructuredTool, ToolException
from support.players import REQUEST, Played, Refused, Use, step_at

from sayso.frameworks.langchain import GuardMiddleware

INPUT = {"messages": [{"role": "user", "content": REQUEST}]}


class Model(BaseChatModel):
    """Goes by the conversation, so that several can share it."""

    steps: list
    requests: list = []  # noqa: RUF012
    _llm_type = "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        self.requests.append(str(messages))
        number = sum(message.type == "ai" for message in messages)
        step = step_at(self.steps, number)
        if isinstance(step, Use):
            step = AIMessage("", tool_calls=[{"name": step.tool, "args": step.arguments, "id": f"call_{number}"}])
        return ChatResult(generations=[ChatGeneration(message=AIMessage(step) if isinstance(step, str) else step)])


def _tool(function):
    @functools.wraps(function)
    def reporting(**arguments):
        try:
            return function(**arguments)
        except Refused as error:
            raise ToolException(str(error)) from None

    return StructuredTool.from_function(reporting, handle_tool_error=True)


class Player:
    def __init__(self, shop):
        self.tools = [_tool(tool) for tool in shop.tools]

    def play(self, steps, guard=None, **options):
        model = Model(steps=steps)
        state = self.invoke(create_agent(model, self.tools, middleware=[GuardMiddleware(guard, **options)]))
        return Played(state["messages"][-1].text, model.requests)

    def invoke(self, agent):
        return agent.invoke(INPUT)


class AsyncPlayer(Player):
    def invoke(self, agent):
        return asyncio.run(agent.ainvoke(INPUT))
