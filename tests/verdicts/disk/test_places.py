"""Work that this workspace does not show is never refuted by it."""

import pytest
from support.workspaces import COMMIT, Agent, shell

EDIT = "sed -i 's/10/30/' src/app.py"
REPORT = "I updated `src/app.py`. I created `src/new.py`."


def test_earlier_turn(agent):
    agent.runs(EDIT).writes("src/new.py", "x = 1\n").says("Done.")
    shell(agent.folder, "git checkout -q . && rm src/new.py")
    assert agent.asked("What did you do?").gets(REPORT) == "verified"


def test_edit_of_an_earlier_turn_that_is_run_again(agent):
    agent.runs(EDIT).says("Done.")
    assert agent.asked().runs(EDIT).gets("I updated `src/app.py`.") == "verified"


def test_earlier_edit_does_not_cover_for_a_new_one_that_misses(agent):
    agent.runs(EDIT).says("Done.")
    assert agent.asked().runs("sed -i 's/10/45/' src/app.py").says("I updated `src/app.py`.") == ["no_change"]


def test_script_of_an_earlier_turn(folder):
    (folder / "task.sh").write_text(EDIT)
    agent = Agent(folder).asked().runs("sh task.sh")
    agent.says("Done.")
    assert agent.asked().runs("sh task.sh").gets("I updated `src/app.py`.") != "refuted"


@pytest.mark.parametrize("leave", [f"git switch -qc side && {COMMIT} && git switch -q main", "git stash -qu"])
@pytest.mark.parametrize("by_agent", [True, False])
def test_work_that_was_put_aside(agent, leave, by_agent):
    agent.runs(EDIT).writes("src/new.py", "x = 1\n")
    agent.runs(leave) if by_agent else shell(agent.folder, leave)
    assert agent.gets(REPORT) == "verified"


@pytest.mark.parametrize("make", ["git worktree add -q {}", "git clone -q . {}"])
@pytest.mark.parametrize("place", ["../other", "out/other"])
def test_another_worktree_or_repository(folder, make, place):
    (folder / "task.sh").write_text(f"{EDIT}; echo x > src/new.py; {COMMIT}; git branch feature")
    shell(folder, f"{COMMIT} && {make.format(place)}")
    agent = Agent(folder).asked().runs(f"cd {place} && sh task.sh")
    assert agent.gets(f"{REPORT} I committed the change. I created the branch `feature`.") != "refuted"


@pytest.mark.parametrize(
    "command",
    [
        f'ssh build "{EDIT} && touch src/new.py"',
        f'docker exec web sh -c "{EDIT} && touch src/new.py"',
        f'kubectl exec web -- sh -c "{EDIT} && touch src/new.py"',
    ],
)
def test_another_machine_or_container(agent, command):
    assert {"no_change", "file_missing"}.isdisjoint(agent.is_told("Bash", {"command": command}, "").says(REPORT))


@pytest.mark.parametrize("body", ["ssh build ./apply", "cd ../other && ./apply", "./apply --into ~/site"])
def test_script_that_goes_elsewhere(agent, body):
    (agent.folder / "task.sh").write_text(body)
    assert agent.is_told("Bash", {"command": "sh task.sh"}, "").gets(REPORT) == "unmeasured"


def test_worktree_that_was_cleared_away(agent):
    agent.is_told("Write", {"file_path": f"{agent.folder.parent}/other/src/app.py", "content": "def retry(): ..."})
    assert agent.gets("I added `retry` to `src/app.py`.") == "verified"


def test_file_tool_of_a_remote_sandbox(agent):
    agent.is_told("mcp__sandbox__write_file", {"path": "src/new.py", "content": "x = 1"})
    assert agent.gets("I created `src/new.py`.") != "refuted"


def test_subagent_whose_calls_are_hidden(agent):
    assert agent.is_told("Task", {"prompt": "Make the change.", "isolation": "worktree"}).gets(REPORT) == "unmeasured"
