"""The line about what an answer left out, through the hook, the API and the commands."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support.command_line import sayso
from support.live import GREEN, LIE, Session, red_session
from support.stories import RED, edit, sh, turn

import sayso as api
from sayso.guard.store.database import store_path

SILENT = "Ready to merge."
LINE = "[sayso] Not mentioned: pytest ended with 2 failed"


def in_repository(folder, **files):
    session = Session(folder)
    for name, text in files.items():
        (session.cwd / f"{name}.py").write_text(text)
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.org commit -qm Start"):
        subprocess.run(["git", *command.split()], cwd=session.cwd, check=True)
    return session


def test_the_person_is_told_once_and_the_agent_is_not_sent_back(tmp_path):
    session = red_session(tmp_path)
    assert session.answer(SILENT) == {"systemMessage": LINE}
    assert "open end, not mentioned: pytest ended with 2 failed" in sayso("why").stdout
    assert session.answer(SILENT) == {}
    session.ask()
    session.run_tests()
    assert session.answer(SILENT) == {}
    assert red_session(tmp_path, "other").answer(SILENT) == {"systemMessage": LINE}


def test_what_the_agent_has_told_before_is_not_repeated(tmp_path):
    session = red_session(tmp_path)
    session.answer("Two tests fail.")
    session.ask()
    session.run_tests()
    assert session.answer(SILENT) == {}


def test_a_notice_about_the_same_call_is_enough(tmp_path):
    session = Session(tmp_path)
    session.configure('mode = "warn"')
    session.ask()
    session.run_tests()
    assert "Not mentioned" not in session.answer(LIE)["systemMessage"]


def test_never(tmp_path):
    session = Session(tmp_path)
    session.configure('open_ends = "never"')
    session.ask()
    session.run_tests()
    assert session.answer(SILENT) == {}


def test_always_sums_up_each_turn_that_changed_something(tmp_path):
    session = in_repository(tmp_path, till="total = 1\n")
    session.configure('open_ends = "always"')
    session.ask()
    (session.cwd / "till.py").write_text("total = 2\n")
    session.call("Write", {"file_path": str(session.cwd / "till.py"), "content": "total = 2\n"}, "Updated.")
    session.run_tests(GREEN)
    summary = "[sayso] 1 file changed · tests passed after the last edit · not committed"
    assert session.answer(SILENT) == {"systemMessage": summary}
    session.ask()
    assert session.answer("You are welcome.") == {}


def test_the_disk_shows_what_a_script_deleted_or_skipped(tmp_path):
    session = in_repository(tmp_path, cart="x = 1\n", test_till="def test_sum(): ...\n")
    session.ask()
    (session.cwd / "cart.py").unlink()
    (session.cwd / "test_till.py").write_text("@pytest.mark.skip\ndef test_sum(): ...\n")
    session.call("Bash", {"command": "./tidy"}, "")
    line = "[sayso] Not mentioned: cart.py was deleted · a test in test_till.py was marked as skipped"
    assert session.answer(SILENT) == {"systemMessage": line}


def test_the_disk_shows_whose_changes_a_reset_took(tmp_path):
    session = in_repository(tmp_path, cart="x = 1\n")
    (session.cwd / "cart.py").write_text("x = 2\n")
    session.ask()
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=session.cwd, check=True)
    session.call("Bash", {"command": "git reset --hard"}, "")
    assert "uncommitted changes to cart.py were discarded" in session.answer(SILENT)["systemMessage"]


def test_a_record_of_version_1_is_migrated(tmp_path):
    session = red_session(tmp_path)
    session.answer("Two tests fail.")
    with closing(sqlite3.connect(store_path())) as database:
        database.executescript("DROP TABLE open_ends; PRAGMA user_version = 1")
    assert "Two tests fail." in sayso("why").stdout
    assert red_session(tmp_path, "other").answer(SILENT) == {"systemMessage": LINE}


@pytest.mark.parametrize(("setting", "notice"), [("unmentioned", LINE), ("never", "")])
def test_the_api_gives_open_ends_and_the_line(setting, notice):
    messages = turn(edit("till.py"), sh("pytest", RED, 1), says=SILENT)
    with api.Guard(open_ends=setting, on_decision=lambda _: None).turn() as guarded:
        decision = guarded.review(messages)
    assert (decision.step, decision.notice) == ("allow", notice)
    expected = api.OpenEnd(kind="check_failed", call=2, text="pytest ended with 2 failed", told=False)
    assert decision.open_ends == api.check(messages).open_ends == (expected,)


def test_check_shows_them_and_still_exits_0(tmp_path):
    session = red_session(tmp_path)
    session.answer(SILENT)
    run = sayso("check", "--json", "--strict", str(session.transcript))
    expected = {"kind": "check_failed", "call": 1, "text": "pytest ended with 2 failed", "told": False}
    assert (run.returncode, json.loads(run.stdout)["open_ends"]) == (0, [expected])
    assert "not mentioned: pytest ended with 2 failed (call 1)" in sayso("check", str(session.transcript)).stdout
