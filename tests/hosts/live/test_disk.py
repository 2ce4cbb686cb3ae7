from support.live import Session, step

from sayso.guard.store.actions import actions_of
from sayso.guard.store.database import transaction


def session_with_file(tmp_path):
    session = Session(tmp_path)
    (session.cwd / "app.py").write_text("old\n")
    session.ask("Rename it.")
    return session


def sed(session, result):
    (session.cwd / "app.py").write_text(result)
    session.call("Bash", {"command": "sed -i s/old/new/ app.py"}, "")


def test_sed_that_changed_nothing_is_caught_and_its_three_records_differ(tmp_path):
    session = session_with_file(tmp_path)
    sed(session, "old\n")
    assert step(session.answer("I updated app.py.")) == "correct"
    with transaction() as database:
        (action,) = actions_of(database, 1)
    assert "sed -i" in action.proposed
    assert action.failed is False
    assert action.read_backs == {str(session.cwd / "app.py"): "unchanged"}


def test_real_edit_passes(tmp_path):
    session = session_with_file(tmp_path)
    sed(session, "new\n")
    assert session.answer("I updated app.py.") == {}


def test_start_announced_in_mid_turn_does_not_hide_the_edits_before_it(tmp_path):
    session = session_with_file(tmp_path)
    sed(session, "new\n")
    session.fire("UserPromptSubmit", prompt="And be quick.")
    session.call("Bash", {"command": "ls"}, "app.py")
    assert session.answer("I updated app.py.") == {}
    with transaction() as database:
        assert [bool(action.read_backs) for action in actions_of(database, 1)] == [True, False]


def test_home_folder_gets_one_notice_instead_of_snapshots(tmp_path, fresh_home):
    session = Session(tmp_path)
    session.cwd = fresh_home
    assert "home folder" in session.ask()["systemMessage"]
    assert session.ask() == {}


def test_snapshots_do_not_pile_up(tmp_path, fresh_home):
    session = Session(tmp_path)
    for _ in range(6):
        session.ask()
    assert len(list((fresh_home / "sayso" / "snapshots").iterdir())) == 3
