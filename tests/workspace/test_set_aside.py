"""What becomes of the files that a run had set aside when it was killed."""

import subprocess

import pytest
from support.command_line import SAYSO, sayso
from support.workspaces import NEW_REPOSITORY, make_folder, shell

from sayso.backup import take_backup
from sayso.workspace.baseline import load_baseline, take_baseline
from sayso.workspace.budget import Budget
from sayso.workspace.set_aside import set_aside

AGENT = "touch src/done; rm .env out/app.db; echo junk > junk.log; echo changed > notes.md"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    ignored = "echo .env >> .gitignore; echo KEY=1 > .env; mkdir out; head -c 3000000 /dev/zero > out/app.db"
    monkeypatch.chdir(folder := make_folder(tmp_path / "work", f"{ignored}; {NEW_REPOSITORY}"))
    return folder


@pytest.mark.parametrize(
    ("command", "notes"), [(["restore", "--yes"], "notes\n"), (["run", "--no-confine", "--", "true"], "changed\n")]
)
def test_stand_ins_for_deleted_files_are_kept_and_named_and_a_restore_is_final(folder, tmp_path, command, notes):
    contract = tmp_path / "kill.toml"
    check = f"test -e src/done && kill -9 $(cat {tmp_path}/pid)"
    contract.write_text(f'[scope]\nwrite = ["src/**"]\n[[check]]\nrun = "{check}"')
    with subprocess.Popen([*SAYSO, "run", "--no-confine", "--contract", contract, "--", "sh", "-c", AGENT]) as run:
        (tmp_path / "pid").write_text(str(run.pid))
    assert run.returncode == -9
    first = sayso(*command)
    assert "had deleted is back: .env, out/app.db\n" in first.stdout + first.stderr
    contract.write_text("[scope]\nwrite = []")
    assert "is back" not in sayso("run", "--no-confine", "--contract", contract, "--", "true").stderr
    assert shell(folder, "cat .env; wc -c < out/app.db").split() == ["KEY=1", "3000000"]
    assert ((folder / "notes.md").read_text(), (folder / "junk.log").exists()) == (notes, command[0] == "run")


def test_restore_does_not_disturb_checks_that_are_still_running(folder, tmp_path):
    take_backup(folder)
    baseline = load_baseline(str(folder), str(tmp_path), take_baseline(str(folder), str(tmp_path), Budget(60)))
    shell(folder, AGENT)
    with set_aside(baseline, ["junk.log", ".env"]):
        result = sayso("restore", "--yes")
        assert (result.returncode, "another run set aside" in result.stderr) == (2, True)
        assert not (folder / "junk.log").exists()
    assert ((folder / "junk.log").exists(), (folder / ".env").exists()) == (True, False)
