import pytest
from support.stories import COMMITTED, GREEN, RED, ledger, sh, tool

from sayso.effects.declared import Declared


@pytest.mark.parametrize(
    ("command", "changes"),
    [
        ("cd web && echo hi >> notes.txt", [("/shop/web/notes.txt", "edit")]),
        ("mv a.py lib/", [("/shop/lib/a.py", "move")]),
        ("rm -f a.py b.py", [("/shop/a.py", "delete"), ("/shop/b.py", "delete")]),
        ("sed -i '' -e s/a/b/ a.py", [("/shop/a.py", "edit")]),
        ("git checkout -- a.py", [("/shop/a.py", "revert")]),
        ("git apply <<EOF\n--- a/a.py\n+++ b/a.py\n-1\n+2\nEOF", [("/shop/a.py", "edit")]),
        ("curl -o data.json example.org", [("/shop/data.json", "write")]),
        ("sed s/a/b/ a.py 2>/dev/null", []),
        ("git restore --staged a.py", []),
        ("grep -i 'rm a.py' log", []),
    ],
)
def test_shell_writes(command, changes):
    assert [(change.path, change.how) for change in ledger(sh(command)).changes] == changes


@pytest.mark.parametrize(
    ("command", "output", "outcomes"),
    [
        ("git commit -m x && git push", COMMITTED + "\nfatal: no remote", ["done", "failed"]),
        ("git commit -m x && git push | tail", "husky - pre-commit script failed", ["failed", "not_run"]),
        ("git commit -qm x && make deploy", "", ["unknown"]),
    ],
)
def test_one_failing_exit_code_is_shared_out(command, output, outcomes):
    assert [act.outcome for act in ledger(sh(command, output, 1)).git] == outcomes


def test_two_runs_in_one_call_each_get_their_own_summary():
    runs = ledger(sh("git stash; pytest; git stash pop; pytest", f"{RED}\n{GREEN}")).runs
    assert [run.outcome for run in runs] == ["failed", "done"]


def test_printing_an_old_log_runs_nothing():
    assert ledger(sh("cat old.log", GREEN)).runs == []


def test_a_project_declares_its_own_commands_and_tools():
    declared = Declared(commands={"tests": ("./gate all",)}, tools={"scribble": "write"})
    found = ledger(sh("./gate all -v"), tool("scribble", "ok", path="a.py", content="x"), declared=declared)
    assert [(run.kind, run.outcome) for run in found.runs] == [("tests", "done")]
    assert [change.path for change in found.changes] == ["/shop/a.py"]
