import json

import pytest
from support.mishaps import state
from support.workspaces import NEW_REPOSITORY, make_folder, shell

from sayso.backup import BackupError, find_backup, list_backups, plan_restore, prune_backups, restore, take_backup
from sayso.backup.backup_store import BackupStore


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "work")


def objects(folder):
    return set((BackupStore(folder).folder / "objects").iterdir())


def test_backup_is_private_and_leaves_the_workspace_alone(folder, fresh_home):
    before = state(folder), state(folder / ".git")
    take_backup(folder)
    assert (state(folder), state(folder / ".git")) == before
    assert {mode for mode, _ in state(fresh_home).values()} == {"drwx------", "-rw-------"}


def test_second_backup_stores_only_new_content(folder):
    first, stored = take_backup(folder), objects(folder)
    shell(folder, "cp notes.md copy.md; echo new > new.txt")
    second = take_backup(folder)
    assert [path.read_text() for path in objects(folder) - stored] == ["new\n"]
    assert list_backups(folder) == [second.id, first.id]


def test_damaged_copy_is_not_reused(folder):
    take_backup(folder)
    for path in objects(folder):
        path.write_text("rot")
    take_backup(folder)
    assert b"rot" not in {path.read_bytes() for path in objects(folder)}


def test_it_says_what_it_leaves_out(folder):
    shell(folder, "mkdir out; truncate -s 2M out/a out/b; mkfifo pipe")
    assert take_backup(folder).summary() == ("3 files and git's history; leaves out out (ignored); pipe (not a file)")


@pytest.mark.parametrize(
    ("globs", "taken"),
    [
        ("out/**", "a.db b.txt deep/c.db"),
        ("./out/", "a.db b.txt deep/c.db"),
        ("out/*.db", "a.db"),
        ("**/*.db", "a.db deep/c.db"),
        ("out/deep/c.db", "deep/c.db"),
        ("*.db", ""),
        (".", "a.db b.txt deep/c.db"),
        ("out/** !out/deep", "a.db b.txt"),
    ],
)
def test_named_ignored_files_are_taken_in(folder, globs, taken):
    shell(folder, "mkdir -p out/deep; cd out; truncate -s 1025K a.db b.txt deep/c.db")
    backup = take_backup(folder, globs.split())
    files = {path[4:] for path, entry in backup.entries.items() if path.startswith("out/") and entry.kind == "file"}
    assert files == set(taken.split())
    assert ("out" in backup.left_out) == (len(files) < 3)


def test_tracked_file_in_an_ignored_folder_is_taken(folder):
    shell(folder, "mkdir out; truncate -s 2M out/kept out/built; git add -f out/kept")
    backup = take_backup(folder)
    assert ("out/kept" in backup.entries, backup.left_out["out/built"]) == (True, "ignored")


def test_nested_repository_has_its_own_rules(folder):
    make_folder(folder / "vendor", "echo '*.o' > .gitignore; truncate -s 2M a.o; git init -q")
    backup = take_backup(folder)
    assert "vendor/src/app.py" in backup.entries
    assert sorted(backup.left_out) == [".git", "vendor/.git", "vendor/a.o"]


@pytest.mark.parametrize("place", ["src", "out", "out/deep"])
def test_folder_inside_a_repository_can_be_the_workspace(folder, place):
    shell(folder, f"mkdir -p {place}; touch {place}/mine")
    assert "mine" in take_backup(folder / place).entries


def test_plain_folder_leaves_out_only_what_tools_generate(tmp_path):
    folder = make_folder(tmp_path / "plain", "mkdir out node_modules; touch out/a node_modules/b")
    backup = take_backup(folder)
    assert ("out/a" in backup.entries, backup.left_out) == (True, {"node_modules": "ignored"})


def test_sayso_home_inside_the_workspace_is_left_out(folder, monkeypatch):
    monkeypatch.setenv("SAYSO_HOME", str(folder / "state"))
    assert take_backup(folder, ["**"]).left_out["state"] == "sayso's home"


def test_home_and_missing_folders_are_refused(tmp_path, fresh_home):
    with pytest.raises(BackupError, match="home folder"):
        take_backup(fresh_home)
    with pytest.raises(BackupError, match="not a folder"):
        take_backup(tmp_path / "missing")


def test_backup_is_found_by_the_start_of_its_id(folder):
    first = take_backup(folder)
    assert find_backup(folder, first.id[:8]) == first
    take_backup(folder)
    with pytest.raises(BackupError, match="2 backups"):
        find_backup(folder, "2")
    with pytest.raises(BackupError, match=f"no backup, but {folder} has"):
        find_backup(folder / "src")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "has format 3"),
        ({"entries": 7}, "damaged"),
        ({"workspace": "/elsewhere"}, "another folder"),
        *[({"entries": {path: ["folder", [448, 0, 0]]}}, "no restore may write") for path in ("../x", "/x", ".GIT/x")],
    ],
)
def test_manifest_that_cannot_be_trusted_is_refused(folder, change, message):
    path = BackupStore(folder).folder / f"{take_backup(folder).id}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(BackupError, match=message):
        find_backup(folder)


def test_prune_frees_only_what_no_backup_needs(tmp_path):
    folder = make_folder(tmp_path / "work", f"echo oldest > notes.md; {NEW_REPOSITORY}")
    oldest = take_backup(folder)
    shell(folder, "echo newer > notes.md")
    kept, before = take_backup(folder), state(folder)
    shell(folder, "rm -r src notes.md")
    undo = restore(plan_restore(kept))
    assert prune_backups(folder, 1) == [oldest.id]
    assert list_backups(folder) == [undo.id, kept.id]
    assert b"oldest\n" not in {path.read_bytes() for path in objects(folder)}
    shell(folder, "rm -r src notes.md")
    restore(plan_restore(kept))
    assert state(folder) == before


def test_damaged_manifest_stops_a_prune_unless_all_are_to_go(folder):
    take_backup(folder)
    (BackupStore(folder).folder / f"{take_backup(folder).id}.json").write_text("{")
    with pytest.raises(BackupError, match="damaged"):
        prune_backups(folder, 1)
    assert len(prune_backups(folder, 0)) == 2
    assert objects(folder) == set()
