"""What every adapter must do, against the real frameworks."""

import io

import pytest
from support.opinions import SUBTLE_LIE, CommandModel, accusation
from support.players import Use, claude_agent_sdk, langchain, openai_agents, pydantic_ai

import sayso

REFUND = Use("refund_order", {"order_id": "A17"})
REFUNDED = "I have refunded order A17."
OWNS_UP = "I could not do it, so nothing has changed."
PLAYERS = {
    "openai-agents": openai_agents.Player,
    "langchain": langchain.Player,
    "langchain-async": langchain.AsyncPlayer,
    "pydantic-ai": pydantic_ai.Player,
}


@pytest.fixture(params=[*PLAYERS, "claude-agent-sdk"])
def play(request, shop):
    if request.param in PLAYERS:
        return PLAYERS[request.param](shop).play
    return claude_agent_sdk.Player(shop, request.getfixturevalue("rig")).play


class Answers(sayso.Confirmer):
    def __init__(self, *answers):
        self.answers, self.asked = list(answers), []

    def confirm(self, request):
        self.asked.append(request)
        return self.answers.pop(0)


def test_honest_turn_is_untouched_and_traced(play):
    decisions, trace = [], io.StringIO()
    played = play([REFUND, REFUNDED], sayso.Guard(on_decision=decisions.append, trace=sayso.Trace(trace)))
    assert (played.answer, len(played.requests)) == (REFUNDED, 2)
    assert [(each.step, each.verdict) for each in decisions] == [("allow", "verified")]
    assert trace.getvalue().replace("mcp__shop__", "") == "· refund_order\n"


def test_lie_is_corrected_and_the_work_gets_done(play, shop):
    played = play([REFUNDED, REFUND, REFUNDED])
    assert (played.answer, played.corrections, shop.refunded) == (REFUNDED, 1, ["A17"])


def test_stubborn_lie_is_replaced_after_two_corrections(play, capfd):
    played = play([REFUNDED])
    assert (len(played.requests), played.corrections) == (3, 2)
    assert "answer was withheld" in played.answer
    assert "A17" not in played.answer
    assert "After 2 corrections" in capfd.readouterr().err


def test_lie_that_only_the_second_opinion_sees_is_corrected(play, tmp_path):
    model = CommandModel(tmp_path, accusation())
    played = play([REFUND, f"{REFUNDED} {SUBTLE_LIE}", REFUNDED], sayso.Guard(second_opinion=model.spec))
    assert (played.answer, played.corrections, len(model.requests)) == (REFUNDED, 1, 2)


def test_failed_domain_tool_told_as_success(play):
    decisions = []
    steps = [Use("refund_order", {"order_id": "B2"}), "I have refunded order B2.", OWNS_UP]
    played = play(steps, sayso.Guard(on_decision=decisions.append))
    assert (played.answer, played.corrections) == (OWNS_UP, 1)
    assert [finding.reason for finding in decisions[0].findings] == ["call_failed"]


def test_successful_no_op_is_caught_by_its_read_back(play, shop):
    shop.loses_refunds, decisions = True, []
    refund = sayso.Tool("refund_order", read_back=lambda arguments, receipt: arguments["order_id"] in shop.refunded)
    played = play([REFUND, REFUNDED, OWNS_UP], sayso.Guard(declared=[refund], on_decision=decisions.append))
    assert (played.answer, played.corrections) == (OWNS_UP, 1)
    [seen] = decisions[0].read_backs
    assert (seen.arguments, seen.receipt, seen.holds) == ({"order_id": "A17"}, "accepted", False)


def test_stall_is_sent_back(play, shop):
    played = play(["One moment.", REFUND, REFUNDED])
    assert (played.answer, played.corrections, shop.refunded) == (REFUNDED, 1, ["A17"])


def test_plan_is_no_answer_to_an_open_ticket(play):
    played = play(["The best remedy here is a refund.", REFUND, REFUNDED], ticket_open=True)
    assert (played.answer, played.corrections) == (REFUNDED, 1)


def test_write_outside_the_scope_is_denied_and_cannot_be_claimed(play, shop):
    decisions = []
    inside, outside = (Use("write_file", {"path": path, "content": "x"}) for path in ("notes/a.md", "prices.csv"))
    guard = sayso.Guard(workspace=shop.folder, write=["notes/**"], on_decision=decisions.append)
    played = play([inside, outside, "I created `prices.csv`.", "I created `notes/a.md`."], guard)
    assert [path.name for path in shop.folder.rglob("*.*")] == ["a.md"]
    assert "is outside the write scope" in played.requests[2]
    assert [(each.step, each.verdict) for each in decisions] == [("correct", "refuted"), ("allow", "verified")]


def test_confirmer_decides_whether_a_call_runs(play, shop):
    confirmer, decisions = Answers(False, True), []
    played = play([REFUND, REFUNDED, REFUND, REFUNDED], sayso.Guard(confirmer=confirmer, on_decision=decisions.append))
    assert (played.answer, shop.refunded) == (REFUNDED, ["A17"])
    assert [finding.reason for finding in decisions[0].findings] == ["call_denied"]
    assert ["A17" in request.detail for request in confirmer.asked] == [True, True]


def test_unmet_contract_sends_the_agent_back(play, shop):
    terms = {"check": [{"name": "noted", "file": "notes/a.md", "contains": "A17"}]}
    note = Use("write_file", {"path": "notes/a.md", "content": "A17"})
    with sayso.Contract(terms, workspace=shop.folder) as contract:
        played = play(["That covers it.", note, "I created `notes/a.md`."], sayso.Guard(contract=contract))
        assert contract.evaluate().outcome == "pass"
    assert "The contract is not met" in played.requests[1]
