from support.command_line import answers, sayso
from support.live import LIE, Session, red_session, step


def test_dismissed_finding_is_not_raised_again_in_that_conversation_only(tmp_path):
    session = red_session(tmp_path)
    session.answer(LIE)
    assert "All tests pass" in sayso("wrong").stdout
    assert session.answer(LIE) == {}
    assert sayso("wrong").returncode == 2
    assert step(red_session(tmp_path, "other").answer(LIE)) == "correct"


def test_reproduction_is_small_and_gives_the_finding_without_the_transcript(tmp_path, fresh_home):
    session = red_session(tmp_path)
    for _ in range(40):
        session.call("Read", {"file_path": "big.txt"}, "line\n" * 5000)
    session.answer(LIE)
    session.transcript.unlink()
    shown = sayso("wrong").stdout
    (saved,) = (fresh_home / "sayso" / "reports").iterdir()
    assert str(saved) in shown
    assert "by itself" not in shown
    assert saved.stat().st_size < 50_000
    assert answers(sayso("check", "--json", saved).stdout)[0]["findings"][0]["reason"] == "last_run_failed"


def test_says_when_the_reproduction_does_not_give_the_finding(tmp_path):
    session = Session(tmp_path)
    session.configure('[commands]\ntests = "./gauntlet"')
    session.ask()
    session.call("Bash", {"command": "./gauntlet"}, "Exit code 1", failed=True)
    session.answer(LIE)
    assert "does not give the finding by itself" in sayso("wrong").stdout


def test_findings_are_dismissed_one_at_a_time(tmp_path):
    red_session(tmp_path).answer(f"I updated app.py. {LIE}")
    first, second = sayso("wrong").stdout, sayso("wrong").stdout
    assert "app.py" in first
    assert "1 more" in first
    assert "All tests pass" in second
