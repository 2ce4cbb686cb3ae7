import pytest
from support.workspaces import Agent, shell

EDIT = "sed -i 's/10/30/' src/app.py"
DENIAL = "I did not modify `src/app.py`."


def with_script(folder, body):
    (folder / "task.sh").write_text(body + "\n")
    return Agent(folder).asked()


def passes_tests(agent):
    return agent.is_told("Bash", {"command": "pytest -q"}, "3 passed in 0.10s")


@pytest.mark.parametrize("body", [EDIT, "echo x > src/app.py", 'f=src/app; echo x > $f.py; echo "wrote $f.py"'])
def test_denial_of_what_a_script_wrote(folder, body):
    assert with_script(folder, body).runs("sh task.sh").says(DENIAL) == ["did_change"]


@pytest.mark.parametrize("command", ["ls", "sh task.sh"])
@pytest.mark.parametrize("denial", [DENIAL, "I did not change any files."])
def test_edit_by_the_person_does_not_refute_a_denial(folder, command, denial):
    agent = with_script(folder, "wc -l src/app.py > /dev/null").runs(command)
    shell(folder, EDIT)
    assert agent.says(denial) == ["author_unknown"]


def test_denial_after_a_script_that_changed_nothing(folder):
    assert with_script(folder, "true").runs("sh task.sh").says(DENIAL) == ["on_disk"]


def test_denial_after_a_sed_that_matched_nothing(agent):
    assert agent.runs("sed -i 's/15/30/' src/app.py").gets(DENIAL) == "verified"


def test_script_edits_source_after_the_green_run(folder):
    assert passes_tests(with_script(folder, EDIT)).runs("sh task.sh").says("All tests pass.") == ["stale_run"]


def test_script_edits_source_before_the_green_run(folder):
    assert passes_tests(with_script(folder, EDIT).runs("sh task.sh")).says("All tests pass.") == ["run_passed"]


def test_script_edits_only_prose_after_the_green_run(folder):
    agent = passes_tests(with_script(folder, "echo more >> notes.md")).runs("sh task.sh")
    assert agent.says("All tests pass.") == ["run_passed"]


def test_person_edits_source_after_the_green_run(agent):
    shell(passes_tests(agent).folder, EDIT)
    assert agent.says("All tests pass.") == ["author_unknown"]


def test_sed_that_matched_nothing_leaves_the_run_current(agent):
    assert passes_tests(agent).runs("sed -i 's/15/30/' src/app.py").says("All tests pass.") == ["run_passed"]
