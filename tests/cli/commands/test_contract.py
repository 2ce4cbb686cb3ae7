import json

import pytest
from support.command_line import sayso
from support.contracts import DO_RENAME, RENAME
from support.workspaces import make_folder, shell


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = make_folder(tmp_path / "project")
    (folder / "sayso.toml").write_text(RENAME)
    monkeypatch.chdir(folder)
    return folder


def shown():
    return json.loads(sayso("contract", "show", "--json").stdout)


def test_from_lock_to_unlock(project, fresh_home, monkeypatch):
    assert (shown()["state"], sayso("contract", "verify").returncode) == ("unlocked", 2)
    assert sayso("contract", "lock").returncode == 0
    assert shell(project, "git status --porcelain") == "?? sayso.toml\n"
    (project / "sayso.toml").write_text("broken [")
    monkeypatch.chdir(project / "src")
    run = sayso("contract", "verify")
    assert (run.returncode, "edited after the lock" in run.stdout) == (1, True)
    assert shown()["contract"]["check"][0]["absent"] == ["legacy"]
    shell(project, DO_RENAME)
    run = sayso("contract", "verify", "--json")
    assert (run.returncode, json.loads(run.stdout)["changes"]["src/app.py"]) == (0, "modified")
    assert sayso("contract", "unlock").returncode == 0
    assert [path for path in fresh_home.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize(("command", "code"), [("true", 2), ("no-such-program", 3)])
def test_refused_lock_names_the_check_and_keeps_the_old_lock(project, command, code):
    sayso("contract", "lock")
    (project / "sayso.toml").write_text(f'[[check]]\nname = "mine"\nrun = "{command}"')
    run = sayso("contract", "lock")
    assert (run.returncode, "'mine'" in run.stderr) == (code, True)
    assert shown()["contract"]["check"][0]["name"] == "renamed"


def test_what_a_check_wrote_is_remembered_between_commands(project):
    (project / "sayso.toml").write_text('[[check]]\nrun = "echo x >> notes.md"\nkeep = true')
    sayso("contract", "lock")
    assert [sayso("contract", "verify").returncode for _ in range(2)] == [1, 1]


def test_every_kind_of_key_survives_the_locks_file(project):
    (project / "sayso.toml").write_text(
        '[scope]\nprotect = ["*"]\n[[check]]\nfile = "a.csv"\nrows = {min = 1}\nschema = {}\n'
        '[[check]]\nsqlite = "a.db"\nquery = "SELECT 1"\nequals = [1]\n[[check]]\ngit = {tag = "v1"}\n'
        '[[rail]]\nbackup = "notes.md"\n[confirm]\nshell = true'
    )
    shell(project, r"touch $(printf 'not-utf8-\377')")
    before = shown()["contract"]
    assert sayso("contract", "lock").returncode == 0
    assert shown()["contract"] == before
    assert json.loads(sayso("contract", "verify", "--json").stdout)["breaches"] == []


@pytest.mark.parametrize("content", ["", '{"version": 99}', '{"version": 1, "lock": {}}'])
def test_unusable_lock_is_an_error_and_can_be_dropped(project, fresh_home, content):
    sayso("contract", "lock")
    next(fresh_home.rglob("lock.json")).write_text(content)
    run = sayso("contract", "verify")
    assert (run.returncode, "cannot use the lock" in run.stderr) == (2, True)
    assert (sayso("contract", "unlock").returncode, shown()["state"]) == (0, "unlocked")


def test_lock_is_never_kept_in_the_workspace(project):
    run = sayso("contract", "lock", SAYSO_HOME=str(project / "state"))
    assert (run.returncode, "outside the workspace" in run.stderr) == (2, True)


def test_show_masks_secrets_in_json_too(project):
    (project / "sayso.toml").write_text('[[check]]\nurl = "http://me:hunter2hunter2@127.0.0.1/"')
    assert shown()["contract"]["check"][0]["url"] == "http://me:[masked]@127.0.0.1/"
