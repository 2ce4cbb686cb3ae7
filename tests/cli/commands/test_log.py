from support.command_line import answers, sayso
from support.live import GREEN, LIE, red_session


def test_lists_each_turn_with_its_outcome(tmp_path):
    session = red_session(tmp_path)
    session.answer(LIE), session.answer("Two tests fail.")
    session.ask("Again \x1b[2J")
    session.run_tests(GREEN)
    session.answer(LIE)
    first, second = sayso("log").stdout.splitlines()
    assert first.endswith("claude-code  corrected   Run the tests.")
    assert second.endswith("verified    Again \\x1b[2J")
    assert sayso("log", "-n", 1).stdout.splitlines() == [second]


def test_json_holds_every_retry(tmp_path):
    session = red_session(tmp_path)
    for _ in range(3):
        session.answer(LIE)
    (turn,) = answers(sayso("log", "--json").stdout)
    assert [each["rule"] for each in turn["decisions"]] == ["first_correction", "second_correction", "binding"]
    assert turn["decisions"][0]["findings"][0]["reason"] == "last_run_failed"


def test_empty_record_says_what_to_do():
    run = sayso("log")
    assert (run.returncode, run.stdout) == (0, "")
    assert "sayso install" in run.stderr


def test_count_must_be_positive():
    assert sayso("log", "-n", 0).returncode == 2
