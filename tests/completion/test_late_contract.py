import pytest
from support.cards import TASK, ScriptedJudge, done
from support.workspaces import COMMIT, NEW_REPOSITORY, make_folder, shell

from sayso.completion import judge_card
from sayso.contract.parsing import load_contract

EDIT = "sed -i s/10/30/ src/app.py"
RAISED = '[[check]]\nrun = "grep -q 30 src/app.py"\n'
CHANGED = '[[check]]\nfile = "src/app.py"\nchanged = true\n'
KEPT = '[[check]]\nrun = "true"\nkeep = true\n'
SCOPE = '[scope]\nwrite = ["src/**"]\n'


def decide(folder, contract, work, setup=NEW_REPOSITORY, judge=None, **fields):
    (folder / "sayso.toml").write_text(contract)
    shell(make_folder(folder, setup), work)
    own = folder / "sayso.toml"
    return judge_card(TASK, done(**fields), workspace=folder, contract=load_contract(own), judge=judge, own_files=[own])


@pytest.mark.parametrize(
    ("contract", "work", "outcome"),
    [
        (RAISED, EDIT, "accepted"),
        (RAISED, f"{EDIT} && {COMMIT}", "accepted"),
        (RAISED, "true", "rejected"),
        (RAISED, f"{EDIT}; echo >> sayso.toml", "rejected"),
        (SCOPE + RAISED, EDIT, "accepted"),
        (SCOPE + RAISED, f"{EDIT}; rm notes.md", "rejected"),
        (CHANGED, EDIT, "accepted"),
        (CHANGED, f"{EDIT} && {COMMIT}", "unmeasured"),
        (KEPT, EDIT, "accepted"),
        (KEPT, "true", "unmeasured"),
        ('must_update = ["notes.md"]\n' + RAISED, EDIT, "unmeasured"),
        ("[[check]]\ngit = { committed = true }\n", "true", "unmeasured"),
        (
            '[[check]]\nfile = "a.json"\nschema = "s.json"\n',
            """echo 1 >a.json; echo '{"type":"array"}' >s.json""",
            "rejected",
        ),
    ],
)
def test_head_stands_in_for_the_lock(tmp_path, contract, work, outcome):
    assert decide(tmp_path, contract, work).outcome == outcome


def test_a_committed_breach_that_the_report_lists(tmp_path):
    work = f"{EDIT}; echo more >> notes.md; {COMMIT}"
    assert "notes.md was modified" in decide(tmp_path, SCOPE + RAISED, work, changed_files=("notes.md",)).reason


def test_a_scope_outside_git_is_unmeasured_whatever_the_judge_says(tmp_path):
    assert decide(tmp_path, SCOPE + RAISED, EDIT, setup="true", judge=ScriptedJudge()).rule == "contract_unmeasured"
