from claude_agent_sdk import HookMatcher, ResultMessage
from support.players import REQUEST, Use
from support.players.claude_agent_sdk import Player

from sayso.frameworks.claude_agent_sdk import GuardedClient

REFUNDED = "I have refunded order A17."


def test_client_has_a_budget_for_each_request_and_keeps_the_callers_hooks(shop, rig):
    stops = []

    async def count(*_):
        stops.append(1)
        return {}

    async def converse(options):
        options.hooks, results = {"Stop": [HookMatcher(hooks=[count])]}, []
        async with GuardedClient(options) as client:
            for request in (REQUEST, "Please try again."):
                await client.query(request)
                results += [each.result async for each in client.receive_response() if isinstance(each, ResultMessage)]
        return results

    steps = [*[REFUNDED] * 4, Use("refund_order", {"order_id": "A17"}), REFUNDED]
    first, second = Player(shop, rig).run(steps, converse)
    assert ("withheld" in first, second, shop.refunded, len(stops)) == (True, REFUNDED, ["A17"], 5)
