import itertools
import shutil

import pytest
from support.mishaps import killed_at_step, on_small_disk, state, unprivileged, with_size_limit
from support.workspaces import NEW_REPOSITORY, make_folder, shell

from sayso.backup import BackupError, find_backup, plan_restore, restore, take_backup
from sayso.backup.backup_store import BackupStore
from sayso.backup.tree import Tree

EXTRAS = r"""
    printf '\0\377\r\n' > blob; echo run > tool; chmod 750 tool; ln -s ./src/ link; ln -s nowhere dangling
    mkdir -m 700 empty; echo odd > "$(printf 'line\nbreak')"; echo latin > "$(printf 'caf\351')"
"""
DAMAGE = [
    "echo changed > notes.md; rm blob tool caf* line*",
    "cp -p notes.md stamp; echo NOTES > notes.md; touch -r stamp notes.md",
    "chmod 644 tool; chmod 755 empty",
    "mkdir -p a/b; touch a/b/c src/new.py",
    "mv src lib; rmdir empty",
    "rm -r src; echo file > src",
    "rm notes.md; mkdir -p notes.md/out notes.md/node_modules; touch notes.md/out/a notes.md/node_modules/b",
    "rm link dangling; mkdir link; ln -s elsewhere dangling",
    "rm -r ./* .gitignore",
    "echo 'blob' >> .gitignore; echo changed > blob",
]


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "work")


@pytest.mark.parametrize("setup", [NEW_REPOSITORY, "true"], ids=["git", "plain"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_restore_goes_back_and_can_be_undone(tmp_path, setup, damage):
    folder = make_folder(tmp_path / "work", setup + EXTRAS)
    take_backup(folder)
    before = state(folder)
    shell(folder, damage)
    damaged = state(folder)
    plan = plan_restore(find_backup(folder))
    assert state(folder) == damaged != before
    undo = restore(plan)
    assert state(folder) == before
    assert plan_restore(find_backup(folder)).changes == ()
    restore(plan_restore(find_backup(folder, undo.id)))
    assert state(folder) == damaged


def test_deleted_workspace_comes_back(folder):
    backup, before = take_backup(folder), state(folder)
    shutil.rmtree(folder)
    restore(plan_restore(backup))
    assert state(folder) == before


def test_git_is_never_touched(folder):
    backup = take_backup(folder, ["**", ".git/**"])
    shell(folder, "echo more >> notes.md; git commit -qam more; git init -q clone; touch clone/file")
    repositories = state(folder / ".git"), state(folder / "clone/.git")
    restore(plan_restore(backup))
    assert (state(folder / ".git"), state(folder / "clone/.git")) == repositories
    assert not (folder / "clone/file").exists()


@pytest.mark.parametrize("unveil", ["rm .gitignore", "rm -rf .git", "git add -f out"])
def test_what_was_left_out_is_not_taken_for_new(folder, unveil):
    shell(folder, "mkdir out; echo precious > out/data")
    backup = take_backup(folder)
    shell(folder, unveil)
    restore(plan_restore(backup))
    assert (folder / "out/data").read_text() == "precious\n"


def test_new_ignored_file_is_removed_only_if_a_glob_names_it(folder):
    shell(folder, "mkdir out; echo old > out/a.db; echo old > out/log")
    backup = take_backup(folder, ["out/*.db"])
    shell(folder, "cd out; echo new | tee a.db b.db log new")
    restore(plan_restore(backup))
    assert {path.name: path.read_text() for path in (folder / "out").iterdir()} == {
        "a.db": "old\n",
        "log": "old\n",
        "new": "new\n",
    }


def test_new_ignored_files_stay_and_are_named(folder):
    backup = take_backup(folder)
    shell(folder, "mkdir -p new/out; touch new/out/built new/source")
    plan = plan_restore(backup)
    assert (plan.changes, plan.staying) == ((("new/source", "remove"),), ("new/out",))


@pytest.mark.parametrize(
    "plant",
    [
        "rm -r src; ln -s ../outside src",
        "ln -sf ../../outside/app.py src/app.py",
        "ln -s ../outside added",
        "ln -f ../outside/app.py src/app.py",
        "ln -f ../outside/notes.md notes.md",
    ],
)
def test_link_leads_no_write_out_of_the_workspace(tmp_path, folder, plant):
    backup, before = take_backup(folder), state(folder)
    shell(tmp_path, "mkdir outside; echo theirs > outside/app.py; install -m 600 work/notes.md outside")
    outside = state(tmp_path / "outside")
    shell(folder, plant)
    restore(plan_restore(backup))
    assert (state(folder), state(tmp_path / "outside")) == (before, outside)


def test_link_that_appears_in_the_middle_of_a_restore_is_not_followed(tmp_path, folder):
    backup = take_backup(folder)
    shell(folder, "mkdir ../outside; rm -r src; ln -s ../outside src")
    with pytest.raises(NotADirectoryError):
        Tree(BackupStore(folder)).put("src/app.py", backup.entries["src/app.py"])
    assert state(tmp_path / "outside") == {}


def test_workspace_that_became_a_link_is_refused(tmp_path, folder):
    backup = take_backup(folder)
    shell(tmp_path, "mv work moved; mkdir outside; ln -s outside work")
    with pytest.raises(BackupError, match="through a link"):
        plan_restore(backup)


@pytest.mark.parametrize("obstacle", ["rm notes.md; git init -q notes.md", "rm -r src; mkfifo src"])
def test_what_cannot_be_backed_up_is_not_destroyed(folder, obstacle):
    backup = take_backup(folder)
    shell(folder, obstacle)
    with pytest.raises(BackupError, match="in the way"):
        plan_restore(backup)


def test_damaged_content_is_found_before_anything_changes(folder):
    backup = take_backup(folder)
    shell(folder, "rm notes.md src/app.py; touch added")
    plan, before = plan_restore(backup), state(folder)
    (BackupStore(folder).folder / "objects" / backup.entries["src/app.py"].content).write_text("rot")
    with pytest.raises(BackupError, match=r"lost the content of src/app\.py"):
        restore(plan)
    assert state(folder) == before


def test_only_what_was_shown_is_done(folder):
    backup = take_backup(folder)
    shell(folder, "rm notes.md")
    plan = plan_restore(backup)
    shell(folder, "touch later")
    with pytest.raises(BackupError, match="has changed since"):
        restore(plan)
    assert (folder / "later").exists()


def test_read_only_and_unreadable_paths_without_roots_powers(folder):
    shell(folder, "echo secret > closed; chmod 0 closed; chmod 444 src/app.py; chmod 555 src")
    assert "closed (unreadable)" in unprivileged("rail", "backup", folder).stderr
    shell(folder, "chmod 600 closed")
    before = state(folder)
    shell(folder, "chmod -R u+w src; echo changed > src/app.py; touch src/new; chmod 555 src")
    assert unprivileged("restore", "--workspace", folder, "--yes").returncode == 0
    assert state(folder) == before


def test_kill_at_each_step_leaves_whole_files_and_a_restore_that_can_go_on(folder):
    take_backup(folder)
    before = state(folder)
    contents = [content for _, content in before.values()]
    for number in itertools.count(1):
        shell(folder, "echo changed > notes.md; rm -r src; echo changed > added")
        if not killed_at_step(number, "restore", "--workspace", folder, "--yes"):
            break
        assert {content for _, content in state(folder).values()} <= {b"changed\n", *contents}
        if not (folder / "added").exists():
            assert "added" in find_backup(folder, BackupStore(folder).ids()[0]).entries
        restore(plan_restore(find_backup(folder)))
        assert state(folder) == before
    assert number > 10


def test_no_room_for_the_present_state_changes_nothing(folder):
    take_backup(folder)
    (folder / "notes.md").write_bytes(b"x" * 50_000)
    before = state(folder)
    result = with_size_limit(10_000, "restore", "--workspace", folder, "--yes")
    assert (result.returncode, "nothing was changed" in result.stderr, state(folder)) == (2, True, before)


def test_full_disk_leaves_no_half_file_and_the_restore_can_go_on(tmp_path):
    script = """
        printf %0100000d 0 > data; mkdir node_modules; sayso rail backup . >/dev/null
        echo changed > data; cat /dev/zero > node_modules/filler 2>/dev/null; truncate -s -20k node_modules/filler
        sayso restore --yes >/dev/null; echo "exit $?"; ls -A; cat data
        rm node_modules/filler; sayso restore --yes >/dev/null; wc -c < data
    """
    result = on_small_disk(tmp_path, script)
    assert result.stdout == "exit 2\ndata\nnode_modules\nchanged\n100000\n"
    assert "cannot restore data: No space left on device" in result.stderr
