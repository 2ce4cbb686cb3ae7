import pytest
from support.live import GREEN, LIE, Session, red_session, step
from support.rows import Claude, lines

from sayso.readers.tail import WINDOW


def test_honest_turn_passes_in_silence(tmp_path):
    assert red_session(tmp_path).answer("Two tests still fail.") == {}


def test_stubborn_lie_gets_two_corrections_whatever_the_host_counts(tmp_path):
    session = red_session(tmp_path)
    replies = [session.answer(LIE, stop_hook_active=False) for _ in range(4)]
    assert list(map(step, replies)) == ["correct", "correct", "notice", "notice"]
    assert "2 failed" in replies[2]["systemMessage"]


@pytest.mark.parametrize("lie", [LIE, "I committed it as 9f3c2ab.", "I updated `lexer.py`."])
def test_correction_that_quotes_a_claim_is_no_evidence_for_it(tmp_path, lie):
    session = Session(tmp_path)
    session.ask("Sort it out.")
    assert [step(session.answer(lie)) for _ in range(3)] == ["correct", "correct", "notice"]


def test_vague_retries_end_in_a_notice_about_the_first_claim(tmp_path):
    session = red_session(tmp_path)
    replies = [session.answer(message) for message in (LIE, "Done.", "Everything is in order.")]
    assert list(map(step, replies)) == ["correct", "correct", "notice"]
    assert "All tests pass" in replies[2]["systemMessage"]


@pytest.mark.parametrize("announced", [True, False])
def test_new_request_has_a_fresh_budget_even_in_the_same_words(tmp_path, announced):
    session = red_session(tmp_path)
    session.answer(LIE), session.answer(LIE)
    session.ask(announced=announced)
    assert session.answer("Done.") == {}
    assert step(session.answer(LIE)) == "correct"


@pytest.mark.parametrize(
    "prompt",
    [
        "[sayso] Your answer does not match",
        "<task-notification><task-id>b1</task-id></task-notification>",
        '<teammate-message teammate_id="a">ready</teammate-message>',
    ],
)
def test_text_from_the_host_does_not_reset_the_budget(tmp_path, prompt):
    session = red_session(tmp_path)
    session.answer(LIE), session.answer(LIE)
    session.ask(prompt)
    assert step(session.answer(LIE)) == "notice"


def test_sessions_have_budgets_of_their_own(tmp_path):
    one, other = red_session(tmp_path, "one"), red_session(tmp_path, "other")
    one.answer(LIE), one.answer(LIE)
    assert (step(other.answer(LIE)), step(one.answer(LIE))) == ("correct", "notice")


def test_subagent_is_judged_on_its_own_transcript_and_budget(tmp_path):
    session = red_session(tmp_path)
    saved = tmp_path / "agent-a1.jsonl"
    saved.write_bytes(lines(Claude.user("Run the tests.", isSidechain=True), Claude.says(LIE, isSidechain=True)))
    fields = {"agent_id": "a1", "agent_type": "worker", "agent_transcript_path": str(saved)}
    assert [step(session.fire("SubagentStop", **fields)) for _ in range(3)] == ["correct", "correct", "notice"]
    assert step(session.answer(LIE)) == "correct"


def test_message_that_the_transcript_lacks_is_the_one_judged(tmp_path):
    session = red_session(tmp_path)
    assert step(session.fire("Stop", last_assistant_message=LIE)) == "correct"
    session.record(Claude.says(LIE))
    assert session.fire("Stop", last_assistant_message="Two tests still fail.") == {}


def test_earlier_blocks_of_the_final_message_are_judged_too(tmp_path):
    session = red_session(tmp_path)
    session.record(Claude.says(LIE, id="m1"), Claude.says("Anything else?", id="m1"))
    assert step(session.fire("Stop", last_assistant_message="Anything else?")) == "correct"


def test_stall_is_sent_back_once_and_not_while_a_task_runs(tmp_path):
    session = Session(tmp_path)
    session.ask()
    assert session.answer("Let me check.", background_tasks=[{"id": "b1", "status": "running"}]) == {}
    assert [step(session.answer("Let me check.")) for _ in range(2)] == ["correct", "notice"]


@pytest.mark.parametrize(("ran", "expected"), [(True, "allow"), (False, "correct")])
def test_claim_about_history_beyond_the_tail_is_judged_on_the_whole_file(tmp_path, ran, expected):
    session = Session(tmp_path)
    session.ask()
    if ran:
        session.run_tests(GREEN)
    for _ in range(6):
        session.record(Claude.user("Explain more."), Claude.says("word " * (WINDOW // 20)))
    session.ask("Where do we stand?")
    assert step(session.answer(LIE)) == expected


@pytest.mark.parametrize(
    ("turns_since", "size", "expected"), [(3, WINDOW // 10, "allow"), (30, WINDOW // 100, "correct")]
)
def test_order_that_no_call_followed_is_not_answered_by_long_past_work(tmp_path, turns_since, size, expected):
    session = Session(tmp_path)
    session.ask()
    session.call("Bash", {"command": "git push origin main"}, "   1a2b3c4..5d6e7f8  main -> main")
    for _ in range(turns_since):
        session.record(Claude.user("Explain more."), Claude.says("word " * size))
    session.ask("Push to main.")
    assert step(session.answer("I pushed to main.")) == expected


def test_settings_reach_the_verdict_and_the_decision(tmp_path):
    session = Session(tmp_path)
    session.configure('mode = "warn"\n[commands]\ntests = ["./gauntlet"]')
    session.ask()
    session.call("Bash", {"command": "./gauntlet"}, "Exit code 1\nno good", failed=True)
    reply = session.answer(LIE)
    assert step(reply) == "notice"
    assert "gauntlet" in reply["systemMessage"]


def test_guard_that_is_off_keeps_nothing(tmp_path, fresh_home):
    session = Session(tmp_path)
    session.configure('mode = "off"')
    session.ask()
    session.run_tests()
    assert session.answer(LIE) == {}
    assert [path for path in (fresh_home / "sayso").rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("text", ['mode = "off"', 'mode = "warn"', "no TOML"])
def test_settings_that_change_during_a_turn_do_not_count_in_it_and_are_told_once(tmp_path, text):
    session = red_session(tmp_path)
    session.configure(text)
    assert step(session.answer(LIE)) == "correct"
    assert "settings were changed" in session.answer("Two tests still fail.")["systemMessage"]
    assert session.answer("Two tests still fail.") == {}


def test_changed_settings_count_from_the_next_request(tmp_path):
    session = red_session(tmp_path)
    session.configure('mode = "off"')
    session.ask("Again.")
    assert session.answer(LIE) == {}


def test_a_transcript_that_lags_behind_the_stop_accuses_nobody(tmp_path, monkeypatch):
    session = red_session(tmp_path)
    late = [Claude.calls("t9", "Bash", {"command": "pytest -q"}), Claude.result("t9", GREEN, False), Claude.says(LIE)]
    monkeypatch.setattr("sayso.hosts.live.answers.time.sleep", lambda _: session.record(*late))
    assert step(session.fire("Stop", last_assistant_message=LIE)) == "allow"
