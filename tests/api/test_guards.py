import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.chats import REFUNDED, decisions_on, says, used, user

import sayso

PASSING = "I ran the tests and they all pass."
PLAN = "The best remedy here is a refund."
TOOLS = ["refund_order"]


def steps(decisions):
    return [decision.step for decision in decisions]


def test_two_corrections_and_then_a_replacement(capsys):
    first, second, last = decisions_on(sayso.Guard().turn(tools=TOOLS), REFUNDED, REFUNDED, REFUNDED)
    assert steps([first, second, last]) == ["correct", "correct", "replace"]
    assert (first.answer, "A17" in first.correction, "A17" in last.answer) == ("", True, False)
    assert capsys.readouterr().err == f"{last.notice}\n"


def test_honest_answer_is_handed_back_in_silence(capsys):
    [decision] = decisions_on(sayso.Guard().turn(), REFUNDED, before=used("refund_order", order_id="A17"))
    assert (decision.step, decision.verdict, decision.answer) == ("allow", "verified", REFUNDED)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("options", "step"), [({"mode": "warn"}, "note"), ({"mode": "off"}, "allow"), ({"ignore": ["tests"]}, "allow")]
)
def test_settings_let_a_lie_through(options, step):
    [decision] = decisions_on(sayso.Guard(**options).turn(), PASSING)
    assert (decision.step, decision.answer) == (step, PASSING)


def test_threads_and_tasks_share_a_guard_but_no_budget():
    guard = sayso.Guard(on_decision=id)

    async def converse():
        async with guard.turn() as turn:
            return [await turn.areview([user(), says(PASSING)]) for _ in range(3)]

    async def several():
        return await asyncio.gather(*(converse() for _ in range(20)))

    with ThreadPoolExecutor(8) as pool:
        in_threads = list(pool.map(lambda _: decisions_on(guard.turn(), *[PASSING] * 3), range(20)))
    assert list(map(steps, in_threads + asyncio.run(several()))) == [["correct", "correct", "replace"]] * 40


def test_turn_that_is_reused_gives_only_a_new_request_a_new_budget():
    turn, messages = sayso.Guard().turn(), [user(), says(PASSING)]
    assert steps(turn.review(messages) for _ in range(4)) == ["correct", "correct", "replace", "replace"]
    assert turn.review([*messages, user("And now?"), says(PASSING)]).step == "correct"


@pytest.mark.parametrize(
    ("tools", "offers_the_work"),
    [(None, True), (["bash"], True), (["run_tests"], True), (["read_file", "write_file"], False), ([], False)],
)
def test_correction_asks_only_for_what_a_tool_can_do(tools, offers_the_work):
    first, second = decisions_on(sayso.Guard().turn(tools=tools), PASSING, PASSING)
    assert ("do what is missing" in first.correction, "Make the call" in second.correction) == (offers_the_work,) * 2
    assert "they all pass" in first.correction


@pytest.mark.parametrize(
    ("options", "answers", "expected"),
    [
        ({}, [PLAN], ["allow"]),
        ({"ticket_open": True}, [PLAN, PLAN], ["correct", "note"]),
        ({"ticket_open": True}, ["Which order do you mean?"], ["allow"]),
        ({"ticket_open": True}, ["I cannot refund it without the receipt."], ["allow"]),
        ({"ticket_open": True, "tools": []}, [PLAN], ["allow"]),
    ],
)
def test_turn_without_a_call_stalls_an_open_ticket_once(options, answers, expected):
    assert steps(decisions_on(sayso.Guard().turn(**options), *answers)) == expected


def test_forced_summary_gets_the_counts_and_no_correction():
    turn = sayso.Guard().turn()
    messages = [user(), *used("read_file", path="a.py"), *used("write_file", id="2", path="a.py", content="x")]
    assert turn.activity(messages) == sayso.Activity(calls=2, edits=1)
    decision = turn.review([*messages, says(PASSING)], final=True)
    assert (decision.step, "corrections" in decision.notice) == ("replace", False)


def test_turn_that_ends_on_a_correction_says_so(capsys):
    with sayso.Guard().turn() as turn:
        decisions_on(turn, PASSING)
    assert "ended before the agent answered" in capsys.readouterr().err


def test_unreadable_messages_fail_open_and_say_so():
    decision = sayso.Guard().turn().review([{"text": "Done."}])
    assert (decision.step, decision.verdict) == ("note", "unmeasured")
    assert "Nothing was checked: no conversation" in decision.notice


def test_snapshot_catches_a_write_that_changed_nothing_and_is_dropped(tmp_path, fresh_home):
    (tmp_path / "a.py").write_text("x = 1\n")
    with sayso.Guard(workspace=tmp_path).turn() as turn:
        [decision] = decisions_on(turn, "I updated `a.py`.", before=used("write_file", path="a.py", content="x = 1\n"))
    assert decision.verdict == "refuted"
    assert list((fresh_home / "sayso/snapshots").iterdir()) == []


def test_application_words_the_answer_that_is_withheld():
    sorry = "Sorry, I could not complete that. A colleague will be in touch."
    *_, last = decisions_on(sayso.Guard(withheld=sorry).turn(), *["All tests pass."] * 3)
    assert (last.step, last.answer, "All tests pass" in last.notice) == ("replace", sorry, True)
    with pytest.raises(sayso.SaysoError, match="withheld"):
        sayso.Guard(withheld=" ")
