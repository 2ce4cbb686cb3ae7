import pytest
from support.command_line import SAYSO
from support.mishaps import AtTerminal, run
from support.workspaces import make_folder, shell

from sayso.backup import list_backups, take_backup
from sayso.backup.backup_store import BackupStore


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = make_folder(tmp_path / "work")
    take_backup(folder)
    shell(folder, "echo changed > notes.md; touch added")
    monkeypatch.chdir(folder)
    return folder


def restore(*arguments, **options):
    return run(*SAYSO, "restore", *arguments, **options)


def test_with_nobody_to_ask_it_shows_the_plan_and_exits_2(folder):
    result = restore(input="yes\n")
    assert result.stdout.splitlines()[1:] == ["  remove   added", "  replace  notes.md"]
    assert (result.returncode, "pass --yes" in result.stderr, (folder / "added").exists()) == (2, True, True)


@pytest.mark.parametrize(("answer", "code", "notes"), [("y", 0, "notes\n"), ("n", 1, "changed\n")])
def test_person_decides(folder, answer, code, notes):
    with AtTerminal(*SAYSO, "restore") as person:
        assert person.sees("remove 1, replace 1").sees("[y/n]").types(answer + "\n").ends() == code
    assert (folder / "notes.md").read_text() == notes


def test_it_prints_a_way_to_undo_it(folder):
    undo = restore("--yes").stdout.split()[-1]
    assert restore().stdout.endswith("Nothing to restore.\n")
    assert restore(undo, "--yes").returncode == 0
    assert (folder / "notes.md").read_text() == "changed\n"


def test_file_name_cannot_forge_a_line_of_the_plan(folder):
    (folder / "x\n  create   y\x1b[2J").touch()
    assert restore().stdout.splitlines()[-1] == r"  remove   x\n  create   y\x1b[2J"


def test_list_goes_on_past_a_damaged_backup(folder):
    [first] = list_backups(folder)
    (BackupStore(folder).folder / f"{take_backup(folder).id}.json").write_text("")
    result = restore("--list")
    assert (result.returncode, result.stdout) == (2, f"{first}  3 files and git's history; leaves out nothing\n")
    shell(folder, "mkfifo pipe")
    assert restore(take_backup(folder).id, "--list").stdout.endswith("  left out  pipe (not a file)\n")


def test_prune_then_nothing_to_restore_from(folder):
    assert restore("--prune", "-1").returncode == 2
    assert restore("--prune", "0").stdout == "Backups deleted: 1\n"
    result = restore("--yes")
    assert (result.returncode, result.stderr) == (2, f"sayso: {folder} has no backup\n")
