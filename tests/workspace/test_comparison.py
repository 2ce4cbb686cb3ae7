import os
import sys

import pytest
from support.workspaces import COMMIT, NEW_REPOSITORY, make_folder, shell, watch

# An index older than its copy, with entries older still, is one that git trusts without reading any file.
AGED = "touch -t 202001010000 notes.md src/app.py .gitignore"
SETUPS = {
    "no repository": "true",
    "no commit": "git init -q",
    "clean": NEW_REPOSITORY,
    "trusted index": f"{AGED} && {NEW_REPOSITORY} && touch -t 202101010000 .git/index",
    "dirty": f"{NEW_REPOSITORY} && echo more >> src/app.py && echo more >> notes.md",
    "sha256": f"git init -q --object-format=sha256 && {COMMIT}",
    "split index": f"{NEW_REPOSITORY} && git update-index --split-index",
    "assume-unchanged": f"{NEW_REPOSITORY} && git update-index --assume-unchanged src/app.py notes.md",
    "skip-worktree": f"{NEW_REPOSITORY} && git update-index --skip-worktree src/app.py notes.md",
    "nested": f"(cd src && {NEW_REPOSITORY}) && git init -q",
    "nested without a commit": "git init -q src && git init -q",
    "nested in a plain folder": f"cd src && {NEW_REPOSITORY}",
    "submodule": f"(cd src && {NEW_REPOSITORY}) && {NEW_REPOSITORY}",
    "below the root": f"cd .. && {NEW_REPOSITORY}",
    "ignored by the repository above": f"cd .. && echo work > .gitignore && {NEW_REPOSITORY}",
    "linked worktree": f"mv ../work ../main && cd ../main && {NEW_REPOSITORY} && git worktree add -q ../work",
    "broken repository": "echo nonsense > .git",
}


@pytest.fixture
def start(tmp_path):
    def start(setup=NEW_REPOSITORY, **options):
        folder = make_folder(tmp_path / "above" / "work", setup)
        return folder, watch(folder, tmp_path / "state", **options)

    return start


@pytest.mark.parametrize("setup", SETUPS.values(), ids=SETUPS)
def test_changes_are_found(start, setup):
    folder, disk = start(setup)
    shell(folder, "echo new >> src/app.py && rm notes.md && mkdir lib && echo x > lib/new.py && echo x > ../beside")
    assert disk.changes() == {"src/app.py": "modified", "notes.md": "deleted", "lib/new.py": "added"}


@pytest.mark.parametrize("setup", SETUPS.values(), ids=SETUPS)
def test_same_bytes_are_no_change(start, setup):
    folder, disk = start(setup)
    shell(folder, "touch notes.md && chmod +x notes.md && sed -i.bak s/absent/x/ src/app.py && rm src/app.py.bak")
    assert disk.changes() == {}
    assert disk.changed("src/app.py") is False


@pytest.mark.parametrize("setup", ["true", NEW_REPOSITORY, f"{NEW_REPOSITORY} && git config core.trustctime false"])
def test_edit_that_keeps_size_and_time(start, setup):
    folder, disk = start(f"{AGED} && {setup}")
    shell(folder, f"echo NOTES > notes.md && {AGED}")
    assert disk.changes() == {"notes.md": "modified"}


def test_commit_hides_no_change_and_adds_none(start):
    folder, disk = start(f"{NEW_REPOSITORY} && echo x > old.txt")
    shell(folder, f"echo new > notes.md && {COMMIT}")
    assert disk.changes() == {"notes.md": "modified"}


def test_restoring_a_dirty_file_is_a_change(start):
    folder, disk = start(f"{NEW_REPOSITORY} && echo more >> notes.md && rm src/app.py")
    shell(folder, "git checkout -q .")
    assert disk.changes() == {"notes.md": "modified", "src/app.py": "added"}


def test_removed_nested_repository(start):
    folder, disk = start(SETUPS["submodule"])
    shell(folder, "rm -rf src")
    assert disk.changes() == {"src/app.py": "deleted"}


def test_repository_made_during_the_turn(start):
    folder, disk = start()
    shell(folder, "git init -q lib && echo x > lib/new.py")
    assert disk.changes() == {"lib/new.py": "added"}


def test_sparse_index(start):
    folder, disk = start(f"{NEW_REPOSITORY} && git sparse-checkout set --cone --sparse-index docs")
    shell(folder, "echo new > notes.md")
    assert disk.changes() == {"notes.md": "modified"}


def test_links_are_compared_and_not_followed(start):
    folder, disk = start(f"ln -s notes.md link && ln -s . loop && ln -s nowhere dangling && {NEW_REPOSITORY}")
    shell(folder, "rm link dangling && ln -s src/app.py link && ln -s nowhere dangling && mkfifo pipe")
    assert disk.changes() == {"link": "modified"}


@pytest.mark.parametrize("setup", ["true", "git init -q", NEW_REPOSITORY])
def test_odd_names(tmp_path, setup):
    names = ["a b", "-n", "new\nline", "tab\t", ":(glob)*", '"q"', "日本"] + ["\udcff"] * (sys.platform == "linux")
    folder = make_folder(tmp_path / "my work", "true")
    for name in names:
        (folder / name).write_text("old")
    shell(folder, setup)
    disk = watch(folder, tmp_path / "state")
    for name in names:
        (folder / name).write_text("newer")
    assert disk.changes() == dict.fromkeys(names, "modified")


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads everything")
def test_unreadable_file_is_compared_by_its_times(start):
    folder, disk = start("echo a > kept && echo a > written && chmod 200 kept written && mkdir -m 0 shut")
    shell(folder, "echo more >> written")
    assert disk.changes() == {"written": "modified"}


def test_file_too_large_to_hash_is_compared_by_its_times(start):
    folder, disk = start("for name in kept written; do dd of=$name bs=1 seek=70000000 count=0; done")
    shell(folder, "echo more >> written")
    assert disk.changes() == {"written": "modified"}


@pytest.mark.parametrize(("command", "changes"), [("touch crlf", {}), ("echo a > crlf", {"crlf": "modified"})])
def test_line_endings_that_git_converts(start, command, changes):
    converted = "printf 'a\\r\\n' > crlf && touch -t 202001010000 crlf && echo '* text' > .gitattributes"
    folder, disk = start(f"{converted} && {NEW_REPOSITORY} && touch -t 202101010000 .git/index")
    shell(folder, command)
    assert disk.changes() == changes


def test_ignored_files_are_left_out_unless_included(start):
    setup = f"mkdir out && echo a > out/kept && {NEW_REPOSITORY} && echo '*.env' > .git/info/exclude"
    folder, disk = start(setup, include=["out", "a.env"])
    shell(folder, "echo b > out/kept && echo x > out/new && echo x > a.env && echo x > b.env")
    assert disk.changes() == {"out/kept": "modified", "out/new": "added", "a.env": "added"}


def test_state_inside_the_workspace_is_no_change(tmp_path):
    folder = make_folder(tmp_path / "work")
    assert watch(folder, folder / "state").changes() == {}
