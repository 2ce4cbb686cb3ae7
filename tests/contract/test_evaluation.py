import pytest
from support.contracts import ADD_TEST, DO_RENAME, RENAME, locked
from support.workspaces import COMMIT, make_folder, shell

from sayso.contract.evaluation import evaluate
from sayso.contract.rails import run_rails
from sayso.contract.wording import correction

KEEP = '[scope]\nwrite = ["src/**", "out/**"]\n[[check]]\nkeep = true\nrun = "{}"\n'


def breaches(lock):
    return [(breach.path, breach.change, breach.objection) for breach in evaluate(lock).breaches]


@pytest.mark.parametrize("in_git", [True, False])
def test_contract_is_met_by_the_work_alone(project, tmp_path, in_git):
    folder = project if in_git else make_folder(tmp_path / "plain", ADD_TEST)
    lock = locked(folder, RENAME)
    assert "contains 'legacy' on line 4" in correction(evaluate(lock))
    shell(folder, DO_RENAME)
    assert (evaluate(lock).outcome, evaluate(lock).changes) == ("pass", {"src/app.py": "modified"})


@pytest.mark.parametrize(
    ("command", "breach"),
    [
        ("echo > tests/test_app.py", ("tests/test_app.py", "modified", "protected")),
        ("mv tests/test_app.py tests/off.py", ("tests/test_app.py", "deleted", "protected")),
        (
            "mv tests/test_app.py src/t; ln -s ../src/t tests/test_app.py",
            ("tests/test_app.py", "modified", "protected"),
        ),
        ("echo > src/../stray", ("stray", "added", "outside_scope")),
        (f"echo more >> notes.md; {COMMIT}", ("notes.md", "modified", "outside_scope")),
        ("mv notes.md src/", ("notes.md", "deleted", "outside_scope")),
        ("ln -s ../notes.md src/n; echo > src/n", ("notes.md", "modified", "outside_scope")),
        ("ln -s ../.. src/away", ("src/away", "added", "outside_workspace")),
        ("rm -rf .git", (".git", "deleted", "outside_scope")),
        ("echo '# x' >> sayso.toml", ("sayso.toml", "modified", "contract")),
    ],
)
def test_breach_fails_work_that_is_otherwise_done(project, command, breach):
    lock = locked(project, RENAME)
    shell(project, f"{DO_RENAME}; {command}")
    assert (evaluate(lock).outcome, breaches(lock)) == ("fail", [breach])


def test_ignored_files_caches_and_touches_are_no_breach(project):
    lock = locked(project, RENAME)
    shell(project, f"{DO_RENAME}; mkdir out __pycache__; touch out/a __pycache__/a.pyc notes.md tests/test_app.py")
    assert evaluate(lock).outcome == "pass"


def test_protected_files_are_watched_though_ignored_or_new(project):
    shell(project, "mkdir out; echo a > out/key")
    lock = locked(project, '[scope]\nprotect = ["**/key", "tests", "conftest.py"]')
    shell(project, "echo b > out/key; touch tests/new.py conftest.py")
    assert [path for path, _, _ in breaches(lock)] == ["conftest.py", "out/key", "tests/new.py"]


def test_code_that_a_check_runs_cannot_change_a_protected_file(project):
    (project / "src/run.sh").write_text("false")
    lock = locked(project, '[scope]\nprotect = ["notes.md"]\n[[check]]\nrun = "sh src/run.sh"')
    (project / "src/run.sh").write_text("echo > notes.md")
    assert breaches(lock) == [("notes.md", "modified", "protected")]


def test_edit_of_the_contract_changes_nothing_and_is_reported(project):
    lock = locked(project, RENAME, exclusive=False)
    (project / "sayso.toml").write_text("allow_no_change = true")
    assert (evaluate(lock).outcome, evaluate(lock).contract_edited) == ("fail", True)
    shell(project, DO_RENAME)
    assert evaluate(lock).outcome == "pass"


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("true", "fail"),
        ("touch src/app.py", "fail"),
        ("mkdir src/__pycache__; touch src/__pycache__/a.pyc", "fail"),
        ("echo >> src/app.py", "pass"),
        ("mkdir out; echo > out/named-in-the-scope", "pass"),
    ],
)
def test_keep_checks_alone_require_a_change(project, command, outcome):
    lock = locked(project, KEEP.format("true"))
    shell(project, command)
    assert evaluate(lock).outcome == outcome


def test_what_checks_write_is_neither_work_nor_a_breach(project):
    command = "echo x >> report; echo x >> notes.md; echo x >> src/app.py; mktemp src/XXXXXX"
    lock = locked(project, KEEP.format(command) + '[[check]]\nfile = "src/app.py"\nchanged = true')
    for _ in range(3):
        evaluation = evaluate(lock)
        assert (evaluation.changes, evaluation.checks[1].outcome) == ({}, "fail")
    shell(project, "echo x >> report; echo work >> src/app.py")
    assert [evaluate(lock).outcome for _ in range(2)] == ["pass", "pass"]
    shell(project, "echo stray >> notes.md")
    assert [len(breaches(lock)) for _ in range(2)] == [1, 1]


def test_board_is_writable_required_and_no_work_by_itself(project):
    lock = locked(project, 'must_update = ["notes.md"]\n' + KEEP.format("true"))
    assert evaluate(lock).not_updated == ("notes.md",)
    shell(project, "echo done >> notes.md")
    evaluation = evaluate(lock)
    assert (evaluation.not_updated, evaluation.breaches, evaluation.lacks_change) == ((), (), True)


def test_failure_outranks_blindness_and_blindness_outranks_success(project):
    lock = locked(project, RENAME + '[[check]]\nrun = "test -e src/hang && sleep 60; true"\nkeep = true')
    shell(project, "touch src/hang")
    assert evaluate(lock, seconds=3).outcome == "fail"
    shell(project, DO_RENAME)
    assert evaluate(lock, seconds=3).outcome == "unmeasured"


def test_rail_writes_at_its_moment_and_is_not_the_agent(project):
    rail = '[[rail]]\nappend = "JOURNAL"\ntext = "{time} {outcome} {other}"\nafter = "turn"'
    lock = locked(project, 'must_update = ["JOURNAL"]\n' + RENAME + rail)
    assert run_rails(lock, "run", "pass") == run_rails(lock, "turn", "fail") == []
    assert (project / "JOURNAL").read_text().split(" ", 1)[1] == "fail {other}\n"
    assert (evaluate(lock).changes, evaluate(lock).not_updated) == ({}, ("JOURNAL",))


def test_rail_follows_no_link_in_the_workspace(project, tmp_path):
    lock = locked(project, RENAME + '[[rail]]\nwrite = "src/status"\ntext = "x"')
    (project / "src/status").symlink_to(tmp_path / "elsewhere")
    assert "symbolic link" in run_rails(lock, "run", "pass")[0]
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("mkdir d; echo '*' > d/.gitignore; echo > d/stray", ["d/.gitignore", "d/stray"]),
        ("echo stray >> .gitignore; echo > stray", ["stray"]),
        ("echo stray >> .git/info/exclude; echo > stray", ["stray"]),
        ("echo d >> .gitignore; git init -q d; echo > d/stray", ["d"]),
        ("mkdir venv; echo '*' > venv/.gitignore; touch venv/pyvenv.cfg", []),
        ("mkdir .pytest_cache; echo '*' > .pytest_cache/.gitignore", []),
    ],
)
def test_ignore_rule_from_after_the_lock_hides_no_breach(project, command, paths):
    lock = locked(project, RENAME.replace('"tests/**"', '".gitignore"'))
    shell(project, f"{DO_RENAME}; {command}")
    assert [path for path, _, _ in breaches(lock)] == paths


@pytest.mark.parametrize("place", [".", "a [b]"])
def test_ignore_rules_from_before_the_lock_hold_as_git_reads_them(project, place):
    inner = project / "a [b]"
    shell(project, "mkdir -p 'a [b]/own' 'a [b]/sub' && git init -q 'a [b]/nested' && echo '*.tmp' >> .gitignore")
    (inner / ".gitignore").write_bytes(b"\xef\xbb\xbf*.log\r\n# x\r\n!keep.log\r\n/top\r\nbuild/ \r\n")
    shell(inner, "echo '*' > own/.gitignore; echo '*.o' > nested/.gitignore")
    lock = locked(project / place, "allow_no_change = true\n[scope]\nwrite = []")
    shell(inner, "mkdir sub/build; touch sub/build/a sub/a.log a.tmp top own/new nested/a.o sub/top keep.log")
    assert [path.removeprefix("a [b]/") for path, _, _ in breaches(lock)] == ["keep.log", "sub/top"]


@pytest.mark.parametrize(
    "check", ['file = "out/a.json"\nschema = {type = "object"}', 'sqlite = "out/a.json"\nquery = "SELECT 1"\nrows = 1']
)
@pytest.mark.parametrize("linking", ["mkdir out && ln -s ../../private/a.json out", "ln -s ../private out"])
def test_check_follows_no_new_link_out_of_the_workspace(project, tmp_path, check, linking):
    make_folder(tmp_path / "private", """echo '"hunter2"' > a.json""")
    lock = locked(project, f"[[check]]\n{check}")
    shell(project, linking)
    [result] = evaluate(lock).checks
    assert (result.outcome, "leads out of the workspace" in result.detail) == ("unmeasured", True)


def test_check_follows_a_link_that_was_locked_but_no_further(project, tmp_path):
    shell(project, "mkdir ../data && ln -s ../data out")
    lock = locked(project, '[[check]]\nfile = "out/a"\ncontains = "done"')
    shell(project, "echo done > out/a")
    assert evaluate(lock).outcome == "pass"
    shell(project, "mv out/a ../private && ln -s ../private out/a")
    assert evaluate(lock).outcome == "unmeasured"


def test_new_link_out_of_the_workspace_can_be_seen_to_exist(project):
    lock = locked(project, '[[check]]\nfile = "shell"\nexists = true')
    shell(project, "ln -s /bin/sh shell")
    assert evaluate(lock).outcome == "pass"
