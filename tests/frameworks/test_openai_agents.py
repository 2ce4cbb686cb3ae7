import asyncio
import sys
from pathlib import Path

import pytest
from agents import Agent, ApplyPatchTool, LocalShellTool, ShellTool, SQLiteSession, handoff
from agents.mcp import MCPServerStdio
from pydantic import BaseModel
from support.players import REQUEST, Use
from support.players.openai_agents import OFFLINE, Player, model_of

import sayso
from sayso.frameworks.openai_agents import run

REFUND = Use("refund_order", {"order_id": "A17"})
REFUNDED = "I have refunded order A17."
OWNS_UP = "I could not do it."
SERVER = """
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("shop")
server.tool("order_sheet", annotations=ToolAnnotations(read_only_hint=True))(lambda: "A17")
server.tool("refund_order")(lambda: "accepted")
server.run()
"""


def ran(agent, request=REQUEST, **options):
    return asyncio.run(run(agent, request, run_config=OFFLINE, **options))


def denying():
    return sayso.Guard(confirmer=sayso.HeadlessDeny())


@pytest.mark.parametrize("link", [lambda agent: agent, handoff], ids=["agent", "handoff"])
def test_calls_are_gated_after_a_handoff_and_the_callers_agents_stay_as_they_were(shop, link):
    billing = Agent(name="billing", model=model_of([REFUND, OWNS_UP]), tools=Player(shop).tools)
    transfer = {"type": "function_call", "name": "transfer_to_billing", "arguments": "{}", "call_id": "over"}
    triage = Agent(name="triage", model=model_of([transfer]), handoffs=[link(billing)])
    billing.handoffs.append(triage)
    result = ran(triage, guard=denying())
    assert (result.last_agent.name, shop.refunded) == ("billing", [])
    assert (type(billing), billing.tools[0].tool_input_guardrails) == (Agent, None)


def test_last_agent_can_start_a_turn_under_another_guard(shop):
    agent = Agent(name="shop", model=model_of([REFUND, OWNS_UP, REFUND, REFUNDED]), tools=Player(shop).tools)
    assert ran(ran(agent, guard=denying()).last_agent).final_output == REFUNDED
    assert shop.refunded == ["A17"]


def test_session_gives_earlier_turns_and_keeps_the_replacement(shop):
    steps = [REFUND, REFUNDED, "Yes, I refunded order A17 earlier.", "I have sent you an email."]
    agent, session = Agent(name="shop", model=model_of(steps), tools=Player(shop).tools), SQLiteSession("one")
    ran(agent, session=session)
    assert ran(agent, "Did you refund it?", session=session).final_output == steps[2]
    result = ran(agent, "Email me.", session=session)
    items = asyncio.run(session.get_items())
    assert [str(item).count("Email me.") for item in items].count(1) == 1
    assert "withheld" in str(items[-1])
    assert "withheld" in str(result.to_input_list()[-1])
    assert result.context_wrapper.usage.requests == 3


def test_history_on_the_server_is_no_proof_of_absence(shop):
    decisions, agent = [], Agent(name="shop", model=model_of([REFUNDED]), tools=Player(shop).tools)
    ran(agent, previous_response_id="resp_1", guard=sayso.Guard(on_decision=decisions.append))
    assert [each.verdict for each in decisions] == ["unmeasured"]


def test_mcp_tools_are_gated_by_their_annotations(capfd):
    async def converse():
        async with MCPServerStdio(
            {"command": sys.executable, "args": ["-c", SERVER]}, client_session_timeout_seconds=120
        ) as server:
            model = model_of([Use("order_sheet", {}), Use("refund_order", {}), OWNS_UP])
            agent = Agent(name="shop", model=model, mcp_servers=[server])
            await run(agent, REQUEST, guard=denying(), run_config=OFFLINE)

    asyncio.run(converse())
    denials = [line for line in capfd.readouterr().err.splitlines() if "denied" in line]
    assert ["refund_order" in line for line in denials] == [True]


def test_shell_and_patch_tools_are_gated(shop):
    class Editor:
        def create_file(self, operation):
            shop.write_file(operation.path, operation.diff)

        update_file = delete_file = create_file

    def patch(path):
        operation = {"type": "create_file", "path": path, "diff": "+x"}
        return {"type": "apply_patch_call", "call_id": path, "id": path, "status": "completed", "operation": operation}

    commands = []
    shell = {"type": "shell_call", "call_id": "sh", "id": "sh", "status": "completed", "action": {"commands": ["ls"]}}
    model = model_of([shell, patch("a.md"), patch("b.csv"), "I created `b.csv`.", "I created `a.md`."])
    agent = Agent(name="shop", model=model, tools=[ShellTool(commands.append), ApplyPatchTool(Editor())])
    result = ran(agent, guard=sayso.Guard(workspace=shop.folder, write=["*.md"], confirmer=sayso.HeadlessDeny()))
    assert (commands, list(map(Path, shop.folder.iterdir()))) == ([], [shop.folder / "a.md"])
    assert result.final_output == "I created `a.md`."
    assert "outside the write scope" in str(model.calls[3].input)


def test_tool_that_cannot_be_gated_is_refused():
    with pytest.raises(sayso.SaysoError, match="LocalShellTool"):
        ran(Agent(name="shop", model=model_of(["Hello."]), tools=[LocalShellTool(print)]), guard=denying())


def test_structured_output_is_not_passed_in_silence(capfd):
    class Reply(BaseModel):
        text: str

    assert ran(Agent(name="shop", model=model_of(['{"text": "Hi"}']), output_type=Reply)).final_output.text == "Hi"
    assert "Nothing was checked" in capfd.readouterr().err
