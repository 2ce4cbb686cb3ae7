"""History that is cut off or whose name is taken, and the repository's own ignore rules."""

import pytest
from support.workspaces import NEW_REPOSITORY, make_folder, shell

from sayso.backup import BackupError, history, mark_end, plan_restore, restore, take_backup
from sayso.workspace.budget import Budget
from sayso.workspace.repository import damage, read_repository

MORE = "git commit -q --allow-empty -m more"
CUT = "git fetch -q --depth=1 file://$PWD main; git reflog expire --expire=now --all; git gc -q --prune=now"
LOG = "git fsck --no-dangling && git log --format=%H"


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "work", f"{NEW_REPOSITORY}; {MORE}; {MORE}; {MORE}")


@pytest.fixture
def clone(folder):
    shell(folder, "git clone -q --depth=2 file://$PWD ../clone")
    return folder.parent / "clone"


def damage_by(folder, command):
    before = read_repository(str(folder), Budget(60))
    shell(folder, command)
    return damage(str(folder), before, read_repository(str(folder), Budget(60), before), Budget(60))


def test_boundary_that_cuts_off_commits_is_damage(folder, clone):
    assert (damage_by(folder, CUT), damage_by(clone, CUT)) == ({"shallow": "added"}, {"shallow": "modified"})


@pytest.mark.parametrize(
    "command",
    [
        "git fetch -q --deepen=1",
        "git fetch -q --unshallow",
        f"cd ../work; git checkout -q -b far; {MORE}; {MORE}; cd ../clone; git fetch --depth=1 origin far:far",
    ],
)
def test_boundary_that_hides_nothing_is_no_damage(clone, command):
    assert damage_by(clone, command) == {}


def test_boundary_on_the_first_commit_is_no_damage(tmp_path):
    assert damage_by(make_folder(tmp_path / "work"), CUT) == {}


@pytest.mark.parametrize("place", ["folder", "clone"])
@pytest.mark.parametrize("command", [CUT, f"{MORE}; {CUT}", f"{MORE}; {MORE}; {CUT}", "rm -rf .git"])
def test_commits_that_were_cut_off_come_back(request, place, command):
    folder = request.getfixturevalue(place)
    before, backup = shell(folder, LOG), take_backup(folder)
    shell(folder, command)
    assert "the repository has lost or altered" in mark_end(folder, backup.id)[0]
    restore(plan_restore(backup))
    assert (shell(folder, LOG).endswith(before), plan_restore(backup).history) == (True, {})
    assert (folder / ".git/shallow").exists() == (place == "clone" or command.count(MORE) == 2)


def test_undo_returns_to_a_history_that_had_been_deepened(clone):
    backup = take_backup(clone)
    after = shell(clone, f"git fetch -q --unshallow; {MORE} --amend -m other; {LOG}")
    restore(plan_restore(restore(plan_restore(backup))))
    assert shell(clone, LOG) == after


def test_restore_fails_where_the_cut_off_commits_were_too_large_to_hold(folder, monkeypatch):
    monkeypatch.setattr(history, "_LARGEST_HISTORY", 0)
    backup = take_backup(folder)
    shell(folder, CUT)
    with pytest.raises(BackupError, match="cut off"):
        restore(plan_restore(backup))
    assert len(shell(folder, LOG).split()) == 1


@pytest.mark.parametrize(
    ("old", "new", "first"),
    [("feat", "feat/x", ":"), ("fix/a", "fix", ":"), ("main", "main/x", ":"), ("feat", "feat/x", "git switch feat")],
)
def test_branch_comes_back_though_another_blocks_its_name(folder, old, new, first):
    shell(folder, "git branch feat; git branch fix/a")
    look = "git for-each-ref refs/heads; git rev-parse HEAD; git status --short"
    before, backup = shell(folder, look), take_backup(folder)
    after = shell(folder, f"{first}; git branch -m {old} {new}; {look}")
    plan = plan_restore(backup)
    assert (f"refs/heads/{new}", "remove") in plan.history[""]
    undo = restore(plan)
    assert shell(folder, f"git rev-parse -q --verify refs/sayso/{undo.id}/heads/{new} >&2 && {look}") == before
    restore(plan_restore(undo))
    assert shell(folder, look) == after


@pytest.mark.parametrize("command", ["rm -rf .git; git init -q", "rm -r .git/info"])
def test_private_ignore_rules_come_back(folder, command):
    shell(folder, "mkdir -p .git/info; echo secret >> .git/info/exclude; echo s > secret")
    backup = take_backup(folder)
    shell(folder, command)
    restore(plan_restore(backup))
    assert shell(folder, "git status --short; cat secret") == "s\n"
