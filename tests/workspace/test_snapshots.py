import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.workspaces import make_folder, shell, watch

from sayso.workspace import Skipped, discard_snapshot, load_snapshot, prune_snapshots, take_snapshot, witness


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "work")


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


def ask_everything(disk):
    assert disk.changes()["notes.md"] == "modified"
    assert disk.text_before("notes.md") == "notes\n"
    disk.knows_commit("abcdef1"), disk.knows_ref("main"), disk.made_commits(), disk.is_pushed()
    disk.set_aside("notes.md"), disk.changed("src/app.py")


def test_nothing_under_dot_git_is_touched(folder, state):
    def record():
        return {p: (p.stat().st_ctime_ns, p.is_file() and p.read_bytes()) for p in (folder / ".git").rglob("*")}

    shell(folder, "git update-index --split-index && touch src/app.py && echo x > untracked")
    before = record()
    disk = watch(folder, state)
    (folder / "notes.md").write_text("new\n")
    ask_everything(disk)
    assert record() == before


def test_no_filter_hook_or_monitor_runs(folder, state, tmp_path, monkeypatch):
    spy = folder / ".git/hooks/post-index-change"
    spy.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n")
    spy.chmod(0o755)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    (folder / ".gitattributes").write_text("*.md filter=local\n*.py filter=global\n")
    shell(folder, f"git config filter.local.clean {spy} && git config --global filter.global.clean {spy}")
    shell(folder, f"git config core.fsmonitor {spy} && touch src/app.py")
    disk = watch(folder, state)
    (folder / "notes.md").write_text("NOTES\n")
    ask_everything(disk)
    assert not (tmp_path / "ran").exists()
    shell(folder, "git status < /dev/null")
    assert (tmp_path / "ran").exists()


def test_variables_of_a_git_hook_are_ignored(folder, state, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(make_folder(tmp_path / "other", "git init -q") / ".git"))
    assert watch(folder, state).knows_ref("main")


def test_without_git_the_folder_is_walked(folder, state, monkeypatch):
    monkeypatch.setenv("PATH", "")
    disk = watch(folder, state)
    (folder / "notes.md").write_text("new\n")
    assert (disk.changes(), disk.knows_ref("main")) == ({"notes.md": "modified"}, None)


def test_another_process_takes_it_without_heavy_imports(folder, state):
    code = "import sys, sayso.workspace as w; print(w.take_snapshot(*sys.argv[1:]).location); print(*sys.modules)"
    location, modules = subprocess.check_output([sys.executable, "-c", code, folder, state], text=True).splitlines()
    (folder / "notes.md").unlink()
    assert witness(str(folder), load_snapshot(location)).changes() == {"notes.md": "deleted"}
    assert {"msgspec", "dataclasses", "sayso.workspace.disk"}.isdisjoint(modules.split())


def test_parallel_sessions_keep_their_own_baselines(folder, state):
    with ThreadPoolExecutor(8) as pool:
        early = list(pool.map(lambda _: watch(folder, state), range(8)))
    (folder / "notes.md").write_text("new\n")
    assert watch(folder, state).changes() == {}
    assert [disk.changes() for disk in early] == [{"notes.md": "modified"}] * 8


def test_snapshot_is_private_and_holds_no_content(folder, state):
    (folder / ".env").write_text("PASSWORD=swordfish\n")
    location = Path(take_snapshot(str(folder), str(state)).location)
    assert location.stat().st_mode & 0o077 == 0
    assert not any(b"swordfish" in path.read_bytes() for path in location.rglob("*") if path.is_file())


@pytest.mark.parametrize(("place", "reason"), [("~", "home folder"), ("~/..", "home folder"), ("~/no", "not a folder")])
def test_folders_that_are_skipped(state, place, reason):
    assert reason in take_snapshot(str(Path(place).expanduser()), str(state)).reason


def test_root_is_skipped(state):
    assert "root of the file system" in take_snapshot("/", str(state), 0).reason


def test_spent_budget_leaves_nothing_behind(folder, state):
    assert take_snapshot(str(folder), str(state), 0) == Skipped("reading the folder takes more than 0 s")
    assert list(state.iterdir()) == []


def test_state_folder_that_cannot_be_made(folder):
    assert "Not a directory" in take_snapshot(str(folder), str(folder / "notes.md")).reason


def test_corrupt_index(folder, state):
    (folder / ".git/index").write_text("nonsense")
    assert "could not read the index" in take_snapshot(str(folder), str(state)).reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (json.dumps({"version": 0}), "another version"),
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1}', "damaged"),
    ],
)
def test_file_that_cannot_be_loaded(tmp_path, text, reason):
    (tmp_path / "snapshot.json").write_text(text)
    assert reason in load_snapshot(str(tmp_path)).reason


def test_discarded_snapshot_answers_nothing(folder, state):
    snapshot = take_snapshot(str(folder), str(state))
    discard_snapshot(snapshot.location)
    assert witness(str(folder), snapshot).changes() is None
    assert isinstance(load_snapshot(snapshot.location), Skipped)


def test_only_old_snapshots_are_pruned(folder, state):
    old, new = (Path(take_snapshot(str(folder), str(state)).location) for _ in range(2))
    (state / "other").mkdir()
    for path in (old, state / "other"):
        os.utime(path, (0, 0))
    prune_snapshots(str(state))
    assert set(state.iterdir()) == {new, state / "other"}
