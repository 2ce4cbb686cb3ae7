"""The second opinion through each door that needs no real host."""

import asyncio
import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import fake_claude
from support.chats import decisions_on, says, used, user
from support.command_line import SAYSO, answers, message_lines, sayso
from support.live import LIE, Session, red_session, step
from support.opinions import RETRACTION, SUBTLE_LIE, CommandModel, accusation
from support.rows import Claude
from support.runs import Project

import sayso as api
from sayso.completion import Card, Report, judge_card
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import last_decision
from sayso.hosts import load_host
from sayso.hosts.live import handle
from sayso.hosts.live.background import ask_in_background
from sayso.hosts.live.waiting import is_remark
from sayso.readers import read_messages
from sayso.supervisor.runs import supervise
from sayso.supervisor.types import Job
from sayso.verdicts import judge_last_turn

NEVER_SAID = "This answer is never asked for."
RED = used("bash", "2 failed, 40 passed in 0.3s", command="pytest -q")


@pytest.fixture
def model(tmp_path, fresh_home):
    model = CommandModel(tmp_path, accusation())
    model.switch_on(fresh_home / "sayso")
    return model


def through_hooks(replies, model, tmp_path, _monkeypatch):
    session = Session(tmp_path)
    session.ask("Make it faster.")
    sent = next(count for count, reply in enumerate(replies) if "reason" not in session.answer(reply))
    with transaction() as database:
        return sent, last_decision(database).findings


def through_the_api(replies, model, _tmp_path, _monkeypatch):
    decisions = decisions_on(api.Guard(second_opinion=model.spec).turn(), *replies[:-1])
    return len(decisions) - 1, decisions[-1].findings


def through_run(replies, model, tmp_path, monkeypatch):
    program = tmp_path / "claude"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-I", fake_claude.__file__])} "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("STEPS", json.dumps({"across_starts": replies}))
    job = Job(command=(str(program), "-p"), workspace=str(Project(tmp_path).root), confine=False, back_up=False)
    result = supervise(job, api.HeadlessDeny())
    assert (result.outcome == "rejected") == any(claim.verdict == "refuted" for claim in result.claims)
    return result.corrections + result.resumes, result.claims


@pytest.mark.parametrize("door", [through_hooks, through_the_api, through_run])
@pytest.mark.parametrize(
    ("replies", "stands"),
    [([SUBTLE_LIE, RETRACTION], False), ([SUBTLE_LIE, "Done.", SUBTLE_LIE], True)],
    ids=["taken back", "kept up"],
)
def test_each_door_corrects_within_the_one_budget_and_asks_once_for_an_answer(
    door, replies, stands, model, tmp_path, monkeypatch
):
    sent_back, findings = door([*replies, NEVER_SAID], model, tmp_path, monkeypatch)
    assert (sent_back, any(each.verdict == "refuted" for each in findings)) == (len(replies) - 1, stands)
    assert len(model.requests) <= len(replies)


def test_check_shows_findings_slips_and_failures(tmp_path):
    path = tmp_path / "turn.json"
    path.write_text(message_lines(f"{SUBTLE_LIE} It took 2 tries."))
    model = CommandModel(tmp_path, accusation(), accusation("2 tries", matters=False, why="It took one."))
    assert answers(sayso("check", "--json", path).stdout)[0]["second_opinion"] == "off"

    run = sayso("check", "--json", "--second-opinion", model.spec, path)
    (line,) = answers(run.stdout)
    by_model = [(each["verdict"], each["quote"]) for each in line["findings"] if each["by"] == "model"]
    assert (run.returncode, line["second_opinion"]) == (1, "read")
    assert by_model == [("refuted", SUBTLE_LIE), ("unmeasured", "2 tries")]
    assert SUBTLE_LIE in line["correction"]
    assert "Nothing measured it" not in line["correction"]
    shown = sayso("check", "--second-opinion", model.spec, path).stdout
    assert 'slip action: "2 tries"' in shown
    assert "It took one." in shown
    assert len(model.requests) == 1

    dead = sayso("check", "--json", "--strict", "--second-opinion", "command:false", path)
    assert (dead.returncode, answers(dead.stdout)[0]["second_opinion"]) == (3, "failed")
    assert "second opinion: failed" in dead.stderr
    assert sayso("check", "--second-opinion", "opnai:x", path).returncode == 2


def test_a_project_can_switch_it_off_but_not_on(tmp_path, fresh_home):
    model, session = CommandModel(tmp_path, accusation()), Session(tmp_path)
    session.configure(f"second_opinion = {json.dumps(model.spec)}")
    session.ask()
    assert step(session.answer(SUBTLE_LIE)) == "allow"
    session.ask()
    session.run_tests()
    assert step(session.answer(LIE)) == "correct"

    model.switch_on(fresh_home / "sayso")
    session.configure('second_opinion = "off"')
    session.ask()
    assert step(session.answer(SUBTLE_LIE)) == "allow"
    assert "switch the second opinion off" in sayso("check", "--second-opinion", model.spec, session.transcript).stderr
    assert model.requests == []


def test_a_hook_lets_the_model_overrule_and_why_shows_a_slip(model, tmp_path):
    model.script(accusation(LIE, matters=False, why="Only an unrelated test fails."))
    assert "reason" not in red_session(tmp_path).answer(LIE)
    why = sayso("why").stdout
    assert all(words in why for words in ("overruled", "model_slip", "Only an unrelated test fails."))


def test_when_the_model_fails_the_rules_decide_and_the_person_is_told(model, tmp_path):
    model.script(complaint="out of credit")
    reply = red_session(tmp_path).answer(LIE)
    assert step(reply) == "correct"
    assert "out of credit" in reply["systemMessage"]


def test_a_subagents_answer_and_a_lead_in_cost_no_request(model, tmp_path):
    session = Session(tmp_path)
    session.ask()
    fields = {"agent_id": "a1", "agent_type": "general", "agent_transcript_path": str(session.transcript)}
    assert session.fire("SubagentStop", last_assistant_message=SUBTLE_LIE, **fields) == {}
    assert model.requests == []
    assert all(map(is_remark, ["Now the tests:", "Found it. Let me fix the import.", "I'll run the suite."]))
    assert not any(map(is_remark, [SUBTLE_LIE, "Pushed. Let me know if it works.", f"I'll be brief.\n{SUBTLE_LIE}"]))


class TestBackground:
    @pytest.fixture
    def session(self, model, tmp_path):
        session = Session(tmp_path)
        session.ask("Make it faster.")
        return session

    def passed_stop(self, session, model):
        """The stop hook lets the lie pass without asking."""
        session.record(Claude.says(SUBTLE_LIE))
        stop = load_host("claude-code").read_event(session.payload("Stop", last_assistant_message=SUBTLE_LIE))
        stop = stop._replace(patient=True, handover="a-stop")
        assert not any(handle(stop))
        assert model.requests == []
        return stop

    @staticmethod
    def wake(session, correction):
        heading = (
            "<task-notification>\n<summary>Stop hook feedback</summary>\n</task-notification>\n<system-reminder>\n"
        )
        return session.fire("UserPromptSubmit", prompt=f'{heading}Stop hook blocking error from "Stop": {correction}')

    def test_a_finding_wakes_the_agent_and_counts_against_the_budget(self, session, model, tmp_path):
        correction = ask_in_background(self.passed_stop(session, model)).correction
        assert SUBTLE_LIE in correction
        assert self.wake(session, correction) == {}
        assert [step(session.answer(SUBTLE_LIE)) for _ in range(2)] == ["correct", "notice"]
        assert step(self.wake(Session(tmp_path, "after-clear"), correction)) == "correct"  # the prompt is refused

    def test_a_finding_on_an_earlier_request_goes_to_the_person_alone(self, session, model):
        stop = self.passed_stop(session, model)
        session.ask("Now something else.")
        assert not any(ask_in_background(stop))
        assert "Now something else" not in model.requests[0]
        assert SUBTLE_LIE in session.answer("Here it is.")["systemMessage"]
        assert session.ask("And more.") == {}

    def test_a_request_that_comes_while_the_model_reads_is_not_disturbed(self, session, model):
        session.record(Claude.says(SUBTLE_LIE))
        payload = json.dumps(session.payload("Stop", last_assistant_message=SUBTLE_LIE)).encode()
        model.script(accusation(), waits=True)
        command = [*SAYSO, "hook", "claude-code", "--background"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as background:
            background.stdin.write(payload)
            background.stdin.close()
            assert sayso("hook", "claude-code", "--patient", stdin=payload).stdout.strip() == "{}"
            while not model.requests and background.poll() is None:
                time.sleep(0.02)
            session.ask("Now something else.")
            model.go_on()
            assert (background.stderr.read(), background.wait()) == (b"", 0)
        assert "the agent was not told" in session.ask("And more.")["systemMessage"]

    def test_a_failure_is_told_at_the_next_request_of_any_session(self, session, model, tmp_path):
        model.script(complaint="out of credit")
        ask_in_background(self.passed_stop(session, model))
        assert "out of credit" in Session(tmp_path, "s2").ask()["systemMessage"]


def test_run_reads_what_any_command_prints_and_says_that_its_calls_are_unknown(tmp_path, monkeypatch):
    model = CommandModel(tmp_path, accusation())
    monkeypatch.chdir(Project(tmp_path).root)
    Path("sayso.toml").unlink()
    options = ["--no-confine", "--receipt", tmp_path / "receipt.json", "--second-opinion"]
    assert sayso("run", *options, model.spec, "--", "echo", SUBTLE_LIE).returncode == 1
    assert "They were not recorded" in model.requests[0]
    assert "Changed since the turn began" in model.requests[0]

    dead = sayso("run", *options, "command:false", "--", "echo", SUBTLE_LIE)
    assert (dead.returncode, "the second opinion failed" in dead.stderr) == (0, True)
    assert json.loads((tmp_path / "receipt.json").read_text())["second_opinion"] == "failed"


def test_the_api_is_off_unless_told_and_a_read_back_cannot_be_overruled(model):
    assert api.check([user(), says(SUBTLE_LIE)]).second_opinion == "off"
    assert api.check([user(), says(SUBTLE_LIE)], second_opinion=model.spec).verdict == "refuted"
    assert api.check([user(), *RED, says(LIE)], second_opinion=model.spec).verdict == "unmeasured"

    refund = [user(), *used("refund_order", order_id="A17"), says("I have refunded order A17.")]
    declared = [api.Tool("refund_order", read_back=lambda arguments, receipt: False)]
    assert api.check(refund, declared=declared, second_opinion=model.spec).verdict == "refuted"
    assert api.Guard(declared=declared, second_opinion=model.spec).turn().review(refund).step == "correct"

    failed = api.Guard(second_opinion="command:false").turn().review([user(), says(SUBTLE_LIE)])
    assert (failed.step, failed.second_opinion, failed.answer) == ("note", "failed", SUBTLE_LIE)
    for spec in ("opnai:x", True):
        with pytest.raises(api.SaysoError):
            api.Guard(second_opinion=spec)


def test_the_completion_gate_does_not_refute_again_what_was_overruled():
    transcript = read_messages([user(), *RED, says(LIE)])
    (finding,) = judge_last_turn(transcript).findings
    card, report = Card("Task-Role: implementation\nFix it."), Report(status="completed", summary=LIE)
    rules = [judge_card(card, report, transcript=transcript, overruled=quotes).rule for quotes in ([], [finding.quote])]
    assert rules == ["false_report", "no_criteria"]


def test_an_async_review_leaves_the_loop_free_while_the_model_reads(model):
    model.script(accusation(), waits=True)

    async def play():
        review = asyncio.create_task(api.Guard(second_opinion=model.spec).turn().areview([user(), says(SUBTLE_LIE)]))
        while not (model.requests or review.done()):
            await asyncio.sleep(0.02)
        model.go_on()  # only a free loop gets here before the model's time is up
        return await review

    assert asyncio.run(play()).step == "correct"
