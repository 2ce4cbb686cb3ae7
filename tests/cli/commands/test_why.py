from support.command_line import sayso
from support.live import LIE, red_session


def test_explains_the_last_turn_that_has_a_decision(tmp_path):
    session = red_session(tmp_path)
    session.answer(LIE), session.answer("Two tests fail.\x07")
    session.ask("Next.")
    shown = sayso("why").stdout
    expected = [
        "Outcome: corrected\n",
        "  Bash (failed): pytest -q\n    | Exit code 1\n    | 2 failed, 40 passed in 0.31s",
        'refuted tests (last_run_failed): "All tests pass',
        "The guard sent it back.",
        "Answer: Two tests fail.\\x07",
    ]
    assert [line for line in expected if line not in shown] == []
    assert "no answer" in sayso("why", 2).stdout


def test_empty_record_and_unknown_turn():
    assert "no decision yet" in sayso("why").stdout
    run = sayso("why", 7)
    assert run.returncode == 2
    assert "no turn 7" in run.stderr


def test_a_long_structured_result_is_shown_as_text_with_its_end(tmp_path):
    session = red_session(tmp_path)
    call = {"tool_name": "Bash", "tool_input": {"command": "make test", "timeout": 9}, "tool_use_id": "long"}
    session.fire("PreToolUse", **call)
    session.fire("PostToolUse", **call, tool_response={"stdout": "a case passed\n" * 500 + "1 failed", "stderr": ""})
    session.answer(LIE)
    shown = sayso("why").stdout
    assert "Bash (ok): make test\n" in shown
    assert shown.endswith("    | a case passed\n    | 1 failed\n")
    assert "{" not in shown
