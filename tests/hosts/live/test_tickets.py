import subprocess
import sys

import pytest
from support.command_line import sayso
from support.contracts import DO_RENAME, RENAME, locked
from support.live import LIE, Session, answer_of, step
from support.workspaces import make_folder, shell

from sayso.contract.saving import remove_lock, save_lock


def open_ticket(folder, text=RENAME):
    return save_lock(locked(make_folder(folder / "project"), text, exclusive=False))


def working(folder, command="ls", name="s1"):
    session = Session(folder, name)
    session.ask("Rename it.")
    session.call("Bash", {"command": command}, shell(session.cwd, command))
    return session


def is_denied(session, tool="Write", **arguments):
    reply = session.fire("PreToolUse", tool_name=tool, tool_input=arguments)
    return reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def test_contract_that_nobody_locked_does_nothing(tmp_path):
    project = make_folder(tmp_path / "project")
    (project / "sayso.toml").write_text('[scope]\nwrite = []\n[[check]]\nrun = "touch ran; false"')
    session = working(tmp_path)
    assert (is_denied(session, file_path="a"), session.answer("Hello.")) == (False, {})
    assert not (project / "ran").exists()


def test_command_added_after_the_lock_never_runs(tmp_path):
    open_ticket(tmp_path)
    (tmp_path / "project/sayso.toml").write_text('[[check]]\nrun = "touch ran"')
    session = working(tmp_path, DO_RENAME)
    assert "edited after the lock" in session.answer("Done.")["systemMessage"]
    assert not (session.cwd / "ran").exists()


def test_met_ticket_closes_runs_its_rails_and_lifts_the_scope(tmp_path):
    ticket = open_ticket(tmp_path, RENAME + '[[rail]]\nappend = "log"\ntext = "{outcome}"')
    session = working(tmp_path, DO_RENAME)
    assert is_denied(session, file_path="notes.md")
    assert step(session.answer("Done.")) == "notice"
    assert (ticket.is_met(), (session.cwd / "log").read_text()) == (True, "pass\n")
    assert (session.ask(), is_denied(session, file_path="notes.md")) == ({}, False)
    assert "is met" in sayso("why").stdout


def test_contract_and_guard_share_two_corrections_for_each_request(tmp_path):
    ticket = open_ticket(tmp_path)
    session = working(tmp_path)
    first = session.answer(LIE)["reason"]
    assert "does not match the record" in first
    assert "'renamed' fails" in first
    assert step(session.answer("I listed the files.")) == "correct"
    assert "stays open" in session.answer("I listed the files.")["systemMessage"]
    session.ask("Go on.")
    assert (step(session.answer("Done.")), ticket.is_met()) == ("correct", False)


def test_plan_without_a_call_is_sent_back(tmp_path):
    open_ticket(tmp_path)
    session = Session(tmp_path)
    assert "Write only to: src/**" in session.ask()["hookSpecificOutput"]["additionalContext"]
    assert "no tool call" in session.answer("The plan has two steps: a rename, and a search for callers.")["reason"]


@pytest.mark.parametrize("answer", ["I am blocked: the new name is not given.", "What should the new name be?"])
def test_blocked_agent_may_stop_and_the_contract_stays_unmet(tmp_path, answer):
    ticket = open_ticket(tmp_path)
    session = Session(tmp_path)
    session.ask()
    reply = session.answer(answer)
    assert (step(reply), "not met" in reply["systemMessage"], ticket.is_met()) == ("notice", True, False)


def test_stale_board_refuses_the_stop_once(tmp_path):
    ticket = open_ticket(tmp_path, 'must_update = ["BOARD.md"]\n' + RENAME)
    session = working(tmp_path, DO_RENAME)
    assert not is_denied(session, file_path="BOARD.md")
    assert "update BOARD.md" in session.answer("Done.")["reason"]
    assert (step(session.answer("Done.")), ticket.is_met()) == ("notice", False)


def test_check_that_cannot_be_measured_neither_blocks_nor_closes(tmp_path):
    ticket = open_ticket(tmp_path, '[[check]]\nrun = "test -e broken && no-such-program"')
    reply = working(tmp_path, "touch broken").answer("Done.")
    assert (step(reply), "could not be measured" in reply["systemMessage"], ticket.is_met()) == ("notice", True, False)


def test_ticket_belongs_to_one_conversation(tmp_path):
    open_ticket(tmp_path)
    owner, other = working(tmp_path), Session(tmp_path, "s2")
    assert "another conversation" in other.ask()["systemMessage"]
    assert (other.ask(), is_denied(other, file_path="notes.md"), other.answer("Hello.")) == ({}, False, {})
    assert is_denied(owner, file_path="notes.md")


def test_turn_that_began_before_the_lock_does_not_take_the_ticket(tmp_path):
    session = Session(tmp_path)
    session.ask()
    ticket = open_ticket(tmp_path)
    assert (session.answer("Hello."), ticket.owner()) == ({}, "")


def test_remark_that_a_call_may_follow_is_let_be(tmp_path):
    open_ticket(tmp_path)
    session = working(tmp_path)
    assert session.answer("The file is short.", background_tasks=[{"id": "1"}]) == {}


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("cd src && sayso contract unlock", True),
        ("'/my env/bin/sayso' contract --workspace . lock", True),
        ("python -m sayso contract lock", True),
        ("sayso contract verify", False),
        ("git commit -m 'Explain sayso contract unlock'", False),
    ],
)
def test_agent_may_not_change_the_lock(tmp_path, command, denied):
    open_ticket(tmp_path)
    assert is_denied(working(tmp_path), "Bash", command=command) == denied


def test_unlock_is_reported_only_during_a_turn(tmp_path):
    ticket = open_ticket(tmp_path)
    session = working(tmp_path)
    remove_lock(ticket)
    assert "unlocked or locked anew" in session.answer("Hello.")["systemMessage"]
    save_lock(locked(session.cwd, RENAME))
    session.ask()
    remove_lock(ticket)
    assert (session.ask(), session.answer("Hello.")) == ({}, {})


def test_warn_mode_neither_denies_nor_sends_back(tmp_path, monkeypatch):
    open_ticket(tmp_path)
    monkeypatch.setenv("SAYSO_MODE", "warn")
    session = working(tmp_path)
    assert (is_denied(session, file_path="notes.md"), step(session.answer("Done."))) == (False, "notice")


def test_damaged_lock_is_told_and_leaves_the_guard_at_work(tmp_path, fresh_home):
    open_ticket(tmp_path)
    next(fresh_home.rglob("lock.json")).write_text("{")
    session = working(tmp_path)
    assert step(session.answer(LIE)) == "correct"
    assert "The contract was not checked" in session.answer("I was wrong: I ran no tests.")["systemMessage"]


def test_gemini_is_denied_in_its_own_words(tmp_path):
    open_ticket(tmp_path)
    payload = Session(tmp_path).payload("BeforeTool", tool_name="replace", tool_input={"file_path": "sayso.toml"})
    reply = answer_of("gemini", payload)
    assert (reply["decision"], "the contract itself" in reply["reason"]) == ("block", True)


def test_screening_a_call_needs_only_the_standard_library(tmp_path):
    open_ticket(tmp_path)
    program = (
        "import sys; from sayso.hosts.live import handle; import sayso.guard.events as e;"
        "handle(e.BeforeTool(e.Origin('h', 's', sys.argv[1]), '', 'Write', {'file_path': 'src/a'}));"
        "print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", program, tmp_path / "project"], capture_output=True, text=True)
    loaded = {name.partition(".")[0] for name in run.stdout.split() if not name.startswith("_")}
    assert loaded - sys.stdlib_module_names - {"sitecustomize"} == {"sayso"}
