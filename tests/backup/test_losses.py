"""What a backup holds beyond the work tree, and what a restore must leave alone."""

import json

import pytest
from support.command_line import sayso
from support.mishaps import killed_at_step, state
from support.workspaces import COMMIT, make_folder, shell

from sayso.backup import BackupError, find_backup, mark_end, plan_restore, prune_backups, restore, take_backup
from sayso.backup.backup_store import BackupStore

LARGE = "mkdir -p out; head -c 1100000 /dev/urandom > out/data.db"
REFS = (
    "git symbolic-ref HEAD; git for-each-ref refs/heads refs/tags; git stash list --format=%H; git fsck --no-dangling"
)


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "work", f"echo .env >> .gitignore; echo KEY=1 > .env; git init -qb main; {COMMIT}")


def run_in(folder, command, **options):
    """The backup, and the notices about what the command destroyed."""
    backup = take_backup(folder, **options)
    shell(folder, command)
    return backup, mark_end(folder, backup.id)


@pytest.mark.parametrize("command", ["git clean -fdxq", "mv .env env.bak", "echo KEY= > .env"])
def test_small_ignored_file_is_reported_and_comes_back(folder, command):
    before = state(folder)
    backup, [notice] = run_in(folder, command)
    assert ": .env; `sayso restore" in notice
    restore(plan_restore(backup))
    assert state(folder) == before


@pytest.mark.parametrize("command", ["rm -r out", ": > out/data.db"])
def test_ignored_file_that_is_too_large_is_reported_when_destroyed(folder, command):
    shell(folder, LARGE)
    backup, [notice] = run_in(folder, command)
    assert notice.startswith("ignored files that no backup holds were deleted or overwritten: out")
    assert len(plan_restore(backup).lost) == 1


@pytest.mark.parametrize(
    ("command", "copy"),
    [
        ("mv out/data.db kept", "kept"),
        ("cp out/data.db kept; rm -r out", "kept"),
        ("mv out moved", "moved/data.db"),
        ("tar cf out.tar out; rm -r out", "out.tar"),
        ("mv out/data.db notes.md", "notes.md"),
    ],
)
def test_only_copy_of_an_ignored_file_is_not_removed(folder, command, copy):
    shell(folder, LARGE)
    backup, _ = run_in(folder, f"{command}; echo new > scratch")
    plan = plan_restore(backup)
    restore(plan)
    assert (plan.last_copies, plan.changes) == ((copy,), (("scratch", "remove"),))
    assert (folder / copy).stat().st_size >= 1100000


NESTED = (
    f"mkdir -p out/lib out/vendor; echo only > out/vendor/prices.csv; (cd out/lib; echo 1 > f; git init -q; {COMMIT})"
)


def test_folders_skipped_within_an_ignored_one_are_left_out_and_their_loss_is_reported(folder):
    shell(folder, NESTED)
    backup, notices = run_in(folder, "rm -rf out")
    assert backup.omissions() == {"out/lib/.git": "version control", "out/vendor": "ignored"}
    assert [notice.rpartition(": ")[2] for notice in notices[1:]] == ["out/vendor", "out/lib/.git"]
    assert plan_restore(backup).lost == ("out/lib/.git", "out/vendor")


@pytest.mark.parametrize("include", [[], ["out/**"]])
def test_skipped_folder_is_not_taken_for_new_once_it_is_no_longer_ignored(folder, include):
    shell(folder, NESTED)
    before = state(folder)
    backup, notices = run_in(folder, "echo .env > .gitignore", include=include)
    restore(plan_restore(backup))
    assert (notices, state(folder)) == ([], before)


SUBMODULE = f"git clone -q . ../up; git -c protocol.file.allow=always submodule -q add ../up sub; {COMMIT}"
WORKTREE = "mv .git ../main.git; git -C ../main.git worktree add -q ../linked; mv ../linked/.git ."


@pytest.mark.parametrize(
    ("setup", "command", "lost"),
    [
        ("mkdir -p .hg/store", "rm -rf .hg", (".hg",)),
        ("mkdir -p .git/lfs/objects", "rm -rf .git/lfs", (".git/lfs/objects",)),
        (SUBMODULE, "rm -rf .git/modules sub", (".git/modules", "sub/.git")),
        (SUBMODULE, "rm -rf .git/modules/sub", ("sub/.git",)),
        (SUBMODULE, "git -C sub commit -q --allow-empty -m more", ()),
        (WORKTREE, "rm -rf .git; git init -q", (".git",)),
        (WORKTREE, "git commit -q --allow-empty -m more", ()),
    ],
)
def test_version_control_that_no_backup_holds_is_reported_when_destroyed(folder, setup, command, lost):
    shell(folder, setup)
    backup, notices = run_in(folder, command)
    assert [notice.rpartition(": ")[2] for notice in notices] == [", ".join(lost)] * bool(lost)
    assert plan_restore(backup).lost == lost


def test_backup_of_format_1_keeps_what_may_be_a_renamed_ignored_file(folder):
    backup = take_backup(folder)
    path = BackupStore(folder).folder / f"{backup.id}.json"
    saved = json.loads(path.read_text())
    del saved["entries"][".env"]
    old = {key: saved[key] for key in ("id", "workspace", "include", "entries")}
    path.write_text(json.dumps(old | {"version": 1, "left_out": {".env": "ignored", ".git": "version control"}}))
    shell(folder, "mv .env env.bak; rm notes.md")
    restore(plan_restore(find_backup(folder)))
    assert [(folder / name).read_text() for name in ("env.bak", "notes.md")] == ["KEY=1\n", "notes\n"]


def test_installed_packages_come_in_only_by_name_and_are_never_taken_for_new(folder):
    shell(folder, "echo venv >> .gitignore; mkdir venv; touch venv/pyvenv.cfg")
    assert "venv/pyvenv.cfg" in take_backup(folder, ["venv/**"]).entries
    backup, _ = run_in(folder, "rm .gitignore", include=["**"])
    assert ("venv" in backup.entries, plan_restore(backup).changes) == (False, ((".gitignore", "create"),))


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf .git",
        f"rm -rf .git; git init -qb other; {COMMIT}",
        f"rm -rf .git; git init -qb main; {COMMIT}",
        "git branch -D side; git tag -d v1; git stash drop; git reflog expire --expire=now --all; git prune",
        "git commit -q --amend -m rewritten",
        "rm -rf .git/objects/??",
        "git config core.pager evil; mv .git/hooks/post-merge .git/hooks/pre-push",
    ],
)
def test_history_comes_back(folder, command):
    shell(
        folder, "git tag -am one v1; git checkout -qb side; git commit -q --allow-empty -m side; git checkout -q main"
    )
    shell(folder, "echo wip >> notes.md; git stash -q; mkdir -p .git/hooks; echo mine > .git/hooks/post-merge")
    look = f"{REFS}; cat .git/config; ls .git/hooks | grep -v sample; git status --short"
    before = shell(folder, look)
    take_backup(folder)
    backup, [notice] = run_in(folder, command)
    assert "the repository has lost or altered .git" in notice
    prune_backups(folder, 1)
    restore(plan_restore(backup))
    assert set(before.splitlines()) <= set(shell(folder, look).splitlines())
    assert (shell(folder, "git status --short"), plan_restore(backup).history) == ("", {})


def test_rewritten_branch_is_saved_before_it_is_set_back_and_the_undo_returns_to_it(folder):
    backup, _ = run_in(folder, "git commit -q --amend -m rewritten")
    undo = restore(plan_restore(backup))
    assert shell(folder, f"git log --format=%s refs/sayso/{undo.id}/heads/main") == "rewritten\n"
    restore(plan_restore(undo))
    assert shell(folder, "git log --format=%s") == "rewritten\n"


def test_commit_that_stays_is_named(folder):
    _, notices = run_in(folder, "echo more >> notes.md; git commit -qam 'Add more'")
    commit = shell(folder, "git log -1 --oneline")
    printed = sayso("restore", "--workspace", folder, "--yes").stdout
    assert (notices, f"keep     commit {commit}" in printed, shell(folder, "git log -1 --oneline")) == (
        [],
        True,
        commit,
    )


def test_undo_of_one_task_leaves_the_next_or_names_it(folder):
    first, _ = run_in(folder, "mkdir new; echo a | tee new/a notes.md; rm src/app.py", label="task A")
    run_in(folder, "echo b | tee new/b b.txt notes.md; rmdir src", label="task B")
    assert plan_restore(first).later == dict.fromkeys(["b.txt", "new/b", "notes.md"], "task B")
    printed = sayso("restore", first.id, "--only-run", "--workspace", folder, "--yes").stdout
    assert "Warning: this also undoes later work by task B, in notes.md." in printed
    assert shell(folder, "ls new src; cat b.txt notes.md").split() == ["new:", "b", "src:", "app.py", "b", "notes"]


def test_only_run_needs_to_know_where_the_run_ended(folder):
    backup = take_backup(folder)
    with pytest.raises(BackupError, match="without --only-run"):
        plan_restore(backup, only_run=True)


def test_undo_after_a_killed_restore_is_the_state_before_the_first_try(folder):
    backup = take_backup(folder)
    shell(folder, "echo changed | tee notes.md src/app.py added")
    before = state(folder)
    for number in range(12, 40):
        killed_at_step(number, "restore", "--workspace", folder, "--yes")
        if (folder / "notes.md").read_text() == "notes\n":
            break
    assert (folder / "src/app.py").read_text() == "changed\n"
    (folder / "meanwhile").write_text("mine")
    undo = restore(plan_restore(backup))
    restore(plan_restore(undo))
    assert (folder / "meanwhile").read_text() == "mine"
    (folder / "meanwhile").unlink()
    assert state(folder) == before
