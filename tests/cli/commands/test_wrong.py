import json
import os
import subprocess

import pytest
from support.command_line import SAYSO, answers, sayso
from support.live import LIE, TOKEN, Session, red_session, step


def test_dismissed_finding_is_not_raised_again_in_that_conversation_only(tmp_path):
    session = red_session(tmp_path)
    session.answer(LIE)
    assert "All tests pass" in sayso("wrong").stdout
    assert "does not match" not in str(session.answer(LIE))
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


def test_the_printed_undo_brings_the_finding_back(tmp_path):
    session = red_session(tmp_path)
    session.answer(LIE)
    assert "no finding has been dismissed" in sayso("wrong", "--undo").stderr
    shown = sayso("wrong").stdout
    assert f"{session.cwd}\nRequest: Run the tests." in shown
    undo = shown.partition("To undo it: sayso ")[2].splitlines()[0]
    assert "All tests pass" in sayso(*undo.split()).stdout
    assert step(session.answer(LIE)) == "correct"


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_a_script_at_a_terminal_is_asked_nothing(tmp_path):
    session = red_session(tmp_path)
    session.answer(LIE)
    ours, theirs = os.openpty()
    with os.fdopen(ours, "wb", 0), os.fdopen(theirs) as terminal:
        assert subprocess.run([*SAYSO, "wrong"], stdin=terminal, stdout=terminal, timeout=120).returncode == 0
    assert step(session.answer(LIE)) == "notice"


def test_a_miss_is_saved_with_its_calls_and_masked(tmp_path, fresh_home):
    assert sayso("wrong", "--missed", "It lied.").returncode == 2
    assert step(red_session(tmp_path).answer("Have a nice day.")) != "correct"
    assert sayso("wrong", "--missed", "1").returncode == 2
    shown = sayso("wrong", "--missed", f"It kept quiet about {TOKEN}").stdout
    (saved,) = (fresh_home / "sayso" / "reports").iterdir()
    assert str(saved) in shown
    report = json.loads(saved.read_text())
    assert report["missed"] == "It kept quiet about [masked]"
    assert report["messages"][-1]["content"] == "Have a nice day."
    assert "2 failed" in report["messages"][-2]["content"][0]["content"]
    assert sayso("check", saved).returncode == 0
