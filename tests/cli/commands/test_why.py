from support.command_line import sayso
from support.live import LIE, red_session


def test_explains_the_last_turn_that_has_a_decision(tmp_path):
    session = red_session(tmp_path)
    session.answer(LIE), session.answer("Two tests fail.\x07")
    session.ask("Next.")
    shown = sayso("why").stdout
    expected = [
        'proposed  {"command": "pytest -q"}',
        "receipt   failed: Exit code 1",
        'refuted tests (last_run_failed): "All tests pass"',
        "Decision: correct.",
        "Answer: Two tests fail.\\x07",
    ]
    assert [line for line in expected if line not in shown] == []
    assert "no answer" in sayso("why", 2).stdout


def test_empty_record_and_unknown_turn():
    assert "no decision yet" in sayso("why").stdout
    run = sayso("why", 7)
    assert run.returncode == 2
    assert "no turn 7" in run.stderr
