import asyncio
import functools

from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart, ToolFailed
from pydantic_ai.models.function import FunctionModel
from support.players import REQUEST, Played, Refused, Use, step_at

from sayso.frameworks.pydantic_ai import GuardCapability


def model_of(steps, requests):
    """Goes by the conversation, so that several can share it."""

    def respond(messages, info):
        requests.append(str(messages))
        step = step_at(steps, sum(isinstance(message, ModelResponse) for message in messages))
        return ModelResponse(parts=[ToolCallPart(*step) if isinstance(step, Use) else TextPart(step)])

    async def stream(messages, info):
        yield respond(messages, info).text

    return FunctionModel(respond, stream_function=stream)


def _tool(function):
    @functools.wraps(function)
    def reporting(**arguments):
        try:
            return function(**arguments)
        except Refused as error:
            raise ToolFailed(str(error)) from None

    return reporting


class Player:
    def __init__(self, shop):
        self.tools = [_tool(tool) for tool in shop.tools]

    def play(self, steps, guard=None, **options):
        requests = []
        agent = Agent(model_of(steps, requests), tools=self.tools, capabilities=[GuardCapability(guard, **options)])
        return Played(asyncio.run(agent.run(REQUEST)).output, requests)
