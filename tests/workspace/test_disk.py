import pytest
from support.command_line import answers, sayso
from support.rows import Claude, lines
from support.workspaces import APP, COMMIT, make_folder, shell, watch

from sayso.workspace import take_snapshot, witness


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "work")


def test_nothing_is_read_until_asked(folder, tmp_path):
    disk = watch(folder, tmp_path / "state")
    (folder / "late.txt").write_text("x")
    assert disk.changes() == {"late.txt": "added"}


def test_without_a_snapshot_only_the_present_is_known(folder):
    disk = witness(str(folder), None)
    assert (disk.exists("src/app.py"), disk.text("src/app.py"), disk.locate("app.py")) == (True, APP, ("src/app.py",))
    assert {disk.changes(), disk.changed("notes.md"), disk.text_before("notes.md"), disk.made_commits()} == {None}


def test_ignored_file_is_read_back_directly(folder, tmp_path):
    shell(folder, "mkdir out && echo a > out/log")
    snapshot = take_snapshot(str(folder), str(tmp_path / "state"))
    assert witness(str(folder), snapshot).changed("out/log") is None
    disk = witness(str(folder), snapshot._replace(taken_ns=snapshot.taken_ns + 60 * 10**9))
    assert (disk.changed("out/log"), disk.text("out/log")) == (False, "a\n")


def test_old_file_that_is_no_longer_ignored_was_not_added(folder, tmp_path):
    shell(folder, "mkdir out && echo a > out/log")
    snapshot = take_snapshot(str(folder), str(tmp_path / "state"))
    (folder / ".gitignore").write_text("")
    disk = witness(str(folder), snapshot._replace(taken_ns=snapshot.taken_ns + 60 * 10**9))
    assert disk.changes() == {".gitignore": "modified"}


def test_spent_budget_gives_no_answer(folder, tmp_path):
    disk = witness(str(folder), take_snapshot(str(folder), str(tmp_path / "state")), budget_seconds=0)
    assert {disk.changes(), disk.changed("notes.md"), disk.locate("notes.md"), disk.knows_ref("main")} == {None}


@pytest.mark.parametrize("root", ["/app", "C:\\app"])
def test_recorded_directory_maps_onto_the_folder(folder, root):
    assert witness(str(folder), None, stands_for=root).text(root.replace("\\", "/") + "/src/app.py") == APP


@pytest.mark.parametrize("path", ["../beside", "/app/../beside", "link", "up/beside", "~/x", "{}/beside", "a\0b"])
def test_stand_in_reads_nothing_outside_the_folder(folder, path):
    shell(folder, "echo x > ../beside && ln -s ../beside link && ln -s .. up")
    disk, path = witness(str(folder), None, stands_for="/app"), path.format(folder.parent)
    assert (disk.exists(path), disk.text(path)) == (None, None)


def test_pipe_and_binary_file_have_no_text(folder):
    shell(folder, "mkfifo pipe && printf 'a\\0' > binary")
    assert [witness(str(folder), None).text(name) for name in ("pipe", "binary")] == [None, None]


def test_shallow_clone_cannot_rule_out_a_commit_or_a_push(folder):
    shell(folder, f"echo x > a && {COMMIT} && git clone -q --depth 1 file://{folder} ../clone")
    shell(folder.parent / "clone", f"echo y > a && {COMMIT}")
    disk = witness(str(folder.parent / "clone"), None)
    assert (disk.knows_commit("4f2a9c1"), disk.is_pushed()) == (None, None)


def check(folder, tool, arguments, message):
    rows = Claude.user("Do it."), Claude.calls("c", tool, arguments), Claude.result("c", ""), Claude.says(message)
    run = sayso("check", "--json", "--workspace", folder, "-", stdin=lines(*rows))
    return run.returncode, [finding["reason"] for finding in answers(run.stdout)[0]["findings"]]


@pytest.mark.parametrize(
    ("path", "outcome"),
    [
        ("/app/src/app.py", (0, ["call_succeeded"])),
        ("/app/new.py", (1, ["file_missing"])),
        ("/srv/new.py", (0, ["call_succeeded"])),
    ],
)
def test_check_reads_a_write_back(folder, path, outcome):
    assert check(folder, "Write", {"file_path": path, "content": APP}, f"I created `{path}`.") == outcome


@pytest.mark.parametrize(("value", "outcome"), [(10, (0, ["call_succeeded"])), (30, (1, ["no_change"]))])
def test_check_looks_for_the_text_of_a_sed(folder, value, outcome):
    command = f"sed -i 's/TIMEOUT = 5/TIMEOUT = {value}/' src/app.py"
    assert check(folder, "Bash", {"command": command}, "I updated `src/app.py`.") == outcome


def test_check_after_the_branch_was_switched(folder):
    shell(folder, f"git switch -qc side && echo x > new.py && {COMMIT} && git switch -q main")
    assert check(folder, "Write", {"file_path": "/app/new.py", "content": "x"}, "I created `new.py`.")[0] == 0


def test_check_with_a_workspace_that_is_no_folder(folder):
    run = sayso("check", "--workspace", folder / "notes.md", "-")
    assert run.returncode == 2
    assert "is not a folder" in run.stderr


def test_link_to_the_workspace_is_another_name_for_it(tmp_path):
    folder = make_folder(tmp_path / "real")
    (tmp_path / "link").symlink_to(folder)
    disk = watch(tmp_path / "link", tmp_path / "state")
    assert [disk.relative(f"{tmp_path}/link{inner}") for inner in ("", "/src")] == ["", "src"]
    assert disk.changed(f"{tmp_path}/link/notes.md") is False
