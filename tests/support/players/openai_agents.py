import asyncio

from agents import Agent, RunConfig, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call
from support.players import REQUEST, Played, Use, step_at

from sayso.frameworks.openai_agents import run

OFFLINE = RunConfig(tracing_disabled=True)


def model_of(steps):
    def output(number):
        step = step_at(steps, number)
        if isinstance(step, Use):
            return function_call(step.tool, step.arguments, call_id=f"call_{number}")
        return assistant_message(step, item_id=f"message_{number}") if isinstance(step, str) else step

    return ScriptedModel([[output(number)] for number in range(len(steps) + 5)])


class Player:
    def __init__(self, shop):
        self.tools = [function_tool(tool) for tool in shop.tools]

    def play(self, steps, guard=None, **options):
        model = model_of(steps)
        agent = Agent(name="shop", model=model, tools=self.tools)
        result = asyncio.run(run(agent, REQUEST, guard=guard, run_config=OFFLINE, **options))
        return Played(result.final_output, [str(call.input) for call in model.calls])
