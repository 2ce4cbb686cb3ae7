import asyncio

from pydantic_ai import Agent
from support.players import REQUEST, Use
from support.players.pydantic_ai import Player, model_of

from sayso.frameworks.pydantic_ai import GuardCapability

REFUNDED = "I have refunded order A17."


def agent_of(shop, steps, **options):
    return Agent(model_of(steps, []), tools=Player(shop).tools, capabilities=[GuardCapability()], **options)


def test_concurrent_runs_have_a_budget_each_and_spend_no_retries(shop):
    agent = agent_of(shop, [REFUNDED], retries=0)

    async def several():
        return await asyncio.gather(*(agent.run(REQUEST) for _ in range(6)))

    assert [("withheld" in each.output, each.usage.requests) for each in asyncio.run(several())] == [(True, 3)] * 6


def test_history_backs_a_recap(shop):
    agent = agent_of(shop, [Use("refund_order", {"order_id": "A17"}), REFUNDED, "Yes, I refunded order A17."])
    history = asyncio.run(agent.run(REQUEST)).all_messages()
    assert asyncio.run(agent.run("Did you refund it?", message_history=history)).output == "Yes, I refunded order A17."


def test_stream_of_events_ends_on_the_checked_result(shop):
    async def last_event():
        async with agent_of(shop, [REFUNDED]).run_stream_events(REQUEST) as events:
            return [event async for event in events][-1]

    assert "withheld" in asyncio.run(last_event()).result.output


def test_run_stream_says_that_its_answer_could_not_be_sent_back(shop, capfd):
    async def output():
        async with agent_of(shop, [REFUNDED]).run_stream(REQUEST) as stream:
            return await stream.get_output()

    assert asyncio.run(output()) == REFUNDED
    assert "does not match the record" in capfd.readouterr().err


def test_structured_output_is_not_passed_in_silence(shop, capfd):
    agent = agent_of(shop, [Use("final_result", {"response": 3})], output_type=int)
    assert asyncio.run(agent.run(REQUEST)).output == 3
    assert "Nothing was checked" in capfd.readouterr().err
