import asyncio

import pytest
from support.chats import decisions_on

import sayso

TERMS = {"check": [{"name": "report", "file": "report.md", "exists": True}]}
FINISHED = "That covers it."


@pytest.fixture
def contract(tmp_path):
    with sayso.Contract(TERMS, workspace=tmp_path) as contract:
        yield contract


def test_unmet_contract_shares_the_budget_and_ends_in_a_note(contract):
    decisions = decisions_on(sayso.Guard(contract=contract).turn(), "All tests pass.", "I was wrong.", FINISHED)
    assert [each.step for each in decisions][::2] == ["correct", "note"]
    assert (decisions[-1].contract.outcome, "report" in decisions[-1].notice) == ("fail", True)


def test_blocked_agent_is_not_sent_back(contract):
    [decision] = decisions_on(sayso.Guard(contract=contract).turn(), "I cannot write it without the figures.")
    assert (decision.step, decision.contract.outcome) == ("note", "fail")


def test_met_contract_passes_and_its_rails_run(tmp_path):
    rails = [{"append": "log.md", "text": f"{moment} {{outcome}}", "after": moment} for moment in ("turn", "run")]

    async def work():
        async with sayso.Contract(TERMS | {"rail": rails}, workspace=tmp_path) as contract:
            assert (await contract.aevaluate()).outcome == "fail"
            sayso.rails.write(tmp_path / "report.md", "Total")
            return decisions_on(sayso.Guard(contract=contract).turn(), FINISHED)

    assert [(each.step, each.contract.outcome) for each in asyncio.run(work())] == [("allow", "pass")]
    assert (tmp_path / "log.md").read_text() == "turn pass\nrun pass\n"


def test_contracts_file_sets_the_scope_and_what_is_asked(tmp_path):
    (tmp_path / "sayso.toml").write_text('[scope]\nwrite = ["src/**"]\n[confirm]\nshell = true\n')
    calls = {"write_file": {"path": "a.py"}, "bash": {"command": "ls"}}
    with sayso.Contract(tmp_path / "sayso.toml", workspace=tmp_path) as contract:
        turn = sayso.Guard(contract=contract, confirmer=sayso.HeadlessDeny()).turn()
        results = [turn.call(dict, id=name, name=name, arguments=arguments) for name, arguments in calls.items()]
    assert ("write scope" in results[0], "not approved" in results[1]) == (True, True)


def test_contract_that_is_not_locked_accepts_nothing(tmp_path):
    contract = sayso.Contract(TERMS, workspace=tmp_path)
    with pytest.raises(sayso.SaysoError, match="not locked"):
        sayso.Guard(contract=contract)
    with contract:
        guard = sayso.Guard(contract=contract)
    assert decisions_on(guard.turn(), FINISHED)[0].contract.outcome == "unmeasured"


def test_card_is_judged_by_the_locked_contract(contract, tmp_path):
    card = sayso.Card("Write report.md.")
    report = sayso.Report(status="completed", summary="Wrote the report.", changed_files=("report.md",))
    assert sayso.judge_card(card, report, contract=contract).outcome == "rejected"
    (tmp_path / "report.md").write_text("Total")
    assert sayso.judge_card(card, report, contract=contract).outcome == "accepted"


@pytest.mark.parametrize("wrong", [{"card": "Fix it"}, {"report": {}}, {"contract": "sayso.toml"}, {"judge": "url"}])
def test_judging_names_an_argument_of_the_wrong_type(wrong):
    right = {"card": sayso.Card("Fix it"), "report": sayso.Report(status="completed")}
    with pytest.raises(sayso.SaysoError, match=f"{next(iter(wrong))} must be a sayso"):
        sayso.judge_card(**right | wrong)


def test_report_does_not_take_a_string_apart_into_entries():
    with pytest.raises(sayso.SaysoError, match="`findings` must be a list"):
        sayso.Report(status="completed", findings="none")
