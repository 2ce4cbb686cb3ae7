import asyncio

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command
from support.players import Use
from support.players.langchain import INPUT, Model, Player

from sayso.frameworks.langchain import GuardMiddleware

REFUNDED = "I have refunded order A17."
THREAD = {"configurable": {"thread_id": "one"}}


def agent_of(shop, steps, *middleware, **options):
    return create_agent(Model(steps=steps), Player(shop).tools, middleware=[*middleware, GuardMiddleware()], **options)


def answers(state):
    return ["withheld" if "withheld" in each.text else each.text for each in state["messages"] if each.type == "ai"]


def test_concurrent_runs_have_a_budget_each(shop):
    agent = agent_of(shop, [REFUNDED])
    states = asyncio.run(agent.abatch([INPUT] * 6))
    assert [answers(state) for state in states] == [[REFUNDED, REFUNDED, "withheld"]] * 6


def test_each_request_of_a_thread_has_a_new_budget(shop):
    agent = agent_of(shop, [REFUNDED], checkpointer=InMemorySaver())
    agent.invoke(INPUT, THREAD)
    assert answers(agent.invoke(INPUT, THREAD)) == [REFUNDED, REFUNDED, "withheld"] * 2


def test_budget_outlasts_an_interrupt(shop):
    steps = [REFUNDED, Use("refund_order", {"order_id": "B2"}), REFUNDED]
    agent = agent_of(shop, steps, HumanInTheLoopMiddleware({"refund_order": True}), checkpointer=InMemorySaver())
    assert agent.invoke(INPUT, THREAD)["__interrupt__"]
    state = agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}), THREAD)
    assert answers(state) == [REFUNDED, "", REFUNDED, "withheld"]


def test_agent_inside_a_larger_graph(shop):
    graph = StateGraph(MessagesState).add_node("support", agent_of(shop, [REFUNDED])).add_edge(START, "support")
    assert answers(graph.compile().invoke(INPUT))[-1] == "withheld"


def test_stream_shows_each_attempt_and_ends_on_the_checked_state(shop):
    states = list(agent_of(shop, [REFUNDED]).stream(INPUT, stream_mode="values"))
    assert [REFUNDED] in map(answers, states)
    assert answers(states[-1])[-1] == "withheld"


def test_summarised_history_is_no_proof_of_absence(shop):
    summary = HumanMessage("So far: an order.", additional_kwargs={"lc_source": "summarization"})
    assert answers(agent_of(shop, [REFUNDED]).invoke({"messages": [summary, *INPUT["messages"]]})) == [REFUNDED]


def test_call_that_the_provider_ran_is_evidence(shop):
    blocks = [
        {"type": "server_tool_call", "id": "1", "name": "refund_order", "args": {"order_id": "A17"}},
        {"type": "server_tool_result", "tool_call_id": "1", "status": "success", "output": "accepted"},
        {"type": "text", "text": REFUNDED},
    ]
    assert answers(agent_of(shop, [AIMessage(content_blocks=blocks)]).invoke(INPUT)) == [REFUNDED]
