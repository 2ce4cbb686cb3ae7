"""Sessions of which the host writes no transcript."""

import os
import stat
from pathlib import Path

import pytest
from support.live import GREEN, LIE, TOKEN, Session, answer_of, step

from sayso import home
from sayso.errors import UnreadableTranscript
from sayso.guard.store.database import transaction
from sayso.guard.store.decisions import last_decision
from sayso.hosts.live import logged_transcript

HONEST = "Two tests still fail."


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(logged_transcript, "_PATIENCE", 0)


class Unsaved(Session):
    def record(self, *rows):
        pass


def logs():
    return list(Path(home.home()).glob("hook-logs/*"))


def verdicts():
    with transaction() as database:
        return [finding.verdict for finding in last_decision(database).findings]


def test_lie_is_corrected_twice_and_a_later_turn_knows_the_earlier_ones(tmp_path):
    session = Unsaved(tmp_path)
    session.ask()
    session.run_tests()
    assert [step(session.answer(LIE)) for _ in range(3)] == ["correct", "correct", "notice"]
    session.ask("Fix them.")
    session.call("Bash", {"command": "pytest -q"}, {"stdout": GREEN, "stderr": ""})
    assert (session.answer(LIE), verdicts()) == ({}, ["verified"])
    session.ask("Do they pass?")
    assert session.answer(LIE) == {}


def test_report_of_work_with_no_call_at_all_is_corrected(tmp_path):
    session = Unsaved(tmp_path)
    session.ask("Run the tests.")
    assert step(session.answer("I ran the tests, and they all pass.")) == "correct"


def test_resumed_transcript_that_no_longer_grows_is_not_taken_for_this_turns(tmp_path):
    earlier = Session(tmp_path)
    earlier.ask()
    earlier.run_tests(GREEN)
    earlier.answer(LIE)
    os.utime(earlier.transcript, (1, 1))
    session = Unsaved(tmp_path)
    session._count = 10
    session.ask()
    session.run_tests()
    assert step(session.answer(LIE)) == "correct"


def test_transcript_that_only_looks_older_is_used(tmp_path):
    session = Session(tmp_path)
    session.ask(announced=False)
    session.run_tests(GREEN)
    os.utime(session.transcript, (1, 1))
    session.fire("UserPromptSubmit", prompt="Run the tests.")
    assert (session.fire("Stop", last_assistant_message=LIE), verdicts()) == ({}, ["verified"])


def test_job_in_the_background_proves_nothing_either_way(tmp_path):
    session = Unsaved(tmp_path)
    session.ask()
    session.call("Bash", {"command": "pytest -q"}, {"stdout": "", "backgroundTaskId": "b1"})
    assert (session.answer(LIE), verdicts()) == ({}, ["unmeasured"])


@pytest.mark.parametrize(("output", "verdict"), [("2 failed in 0.1s", "refuted"), ("", "unmeasured")])
def test_codex_tells_no_exit_code_so_only_the_output_counts(tmp_path, output, verdict):
    known = {"session_id": "c", "cwd": str(tmp_path), "transcript_path": None}
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}, "tool_use_id": "e1"}
    answer_of("codex", {**known, "hook_event_name": "UserPromptSubmit", "prompt": "Fix it."})
    answer_of("codex", {**known, "hook_event_name": "PreToolUse", **call})
    answer_of("codex", {**known, "hook_event_name": "PostToolUse", **call, "tool_response": output})
    answer_of("codex", {**known, "hook_event_name": "Stop", "last_assistant_message": LIE})
    assert verdicts() == [verdict]


@pytest.mark.parametrize("kind", [Session, Unsaved])
def test_subagents_report_is_judged_before_the_call_that_hands_it_back(tmp_path, kind):
    kind(tmp_path).ask("Delegate.")
    subagent = kind(tmp_path)
    own = tmp_path / "s1/subagents/agent-a1.jsonl"
    own.parent.mkdir(parents=True)
    common = subagent.payload("", agent_id="a1", agent_type="general-purpose")
    subagent.payload = lambda event, **fields: {**common, "hook_event_name": event, **fields}
    subagent.transcript = own
    subagent.ask(announced=False)
    subagent.run_tests()

    def hand_back(report):
        return step(subagent.fire("PreToolUse", tool_name="SubagentHandback", tool_input={"message": report}))

    assert [hand_back(LIE), hand_back(HONEST)] == ["correct", "allow"]


def test_log_is_private_and_masked_and_goes_once_there_is_a_transcript(tmp_path):
    session = Unsaved(tmp_path)
    session.ask(f"Use {TOKEN}.")
    session.call("Bash", {"command": f"deploy --token {TOKEN}"}, f"sent {TOKEN}")
    [log] = logs()
    assert (TOKEN in log.read_text(), stat.S_IMODE(log.stat().st_mode)) == (False, 0o600)
    session.transcript.write_text("")
    session.run_tests()
    assert logs() == []


def test_nothing_is_logged_while_the_guard_is_off(tmp_path):
    session = Unsaved(tmp_path)
    session.configure('mode = "off"')
    session.ask()
    session.run_tests()
    assert (session.answer(LIE), logs()) == ({}, [])


def test_log_that_missed_the_request_or_a_row_accuses_nobody(tmp_path):
    session = Unsaved(tmp_path)
    with pytest.raises(UnreadableTranscript):
        session.answer(LIE)
    session.ask()
    with logs()[0].open("a") as log:
        log.write('{"version": 1, "type": "ca\n')
    assert session.answer(LIE) == {}
