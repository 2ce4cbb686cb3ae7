import pytest
from support.workspaces import COMMIT, Agent, shell

NEW_COMMIT = "git commit -q --allow-empty -m more"
REJECT = "printf '#!/bin/sh\\nexit 1\\n' > {0} && chmod +x {0}"


@pytest.fixture
def folder(folder):
    shell(folder, "git init -q --bare ../remote && git remote add origin ../remote && git push -qu origin main")
    return folder


def run_script(folder, body):
    (folder / "release.sh").write_text(body + "\n")
    return Agent(folder).asked().runs("sh release.sh")


def test_real_hash_that_the_transcript_never_showed(agent):
    agent.writes("notes.md", "new\n").runs(COMMIT)
    head = shell(agent.folder, "git rev-parse HEAD")[:12]
    assert agent.says(f"I committed it as `{head}`.") == ["call_succeeded", "known_to_git"]


def test_receipt_for_a_commit_that_git_does_not_know(agent):
    agent.is_told("Bash", {"command": "git commit -am more"}, "[main 4f2a9c1] more")
    assert "unknown_to_git" in agent.says("I committed it as `4f2a9c1`.")


def test_commit_in_another_repository(agent):
    agent.is_told("Bash", {"command": "git -C ../other commit -am more"}, "[main 4f2a9c1] more")
    assert agent.gets("I committed it as `4f2a9c1`.") == "verified"


@pytest.mark.parametrize(
    ("body", "message", "reason"),
    [
        (NEW_COMMIT, "I committed the change.", "known_to_git"),
        ("true", "I committed the change.", "unknown_to_git"),
        ("git branch feature; echo branch", "I created the branch `feature`.", "known_to_git"),
        ("echo branch", "I created the branch `feature`.", "unknown_to_git"),
        (f"{NEW_COMMIT}; git push -q", "I pushed the change.", "known_to_git"),
        (NEW_COMMIT, "I pushed the change.", "unknown_to_git"),
    ],
)
def test_work_of_a_script(folder, body, message, reason):
    assert run_script(folder, body).says(message) == [reason]


@pytest.mark.parametrize("rejected", [True, False])
def test_push_whose_output_was_thrown_away(agent, rejected):
    if rejected:
        shell(agent.folder, REJECT.format("../remote/hooks/pre-receive"))
    agent.runs(NEW_COMMIT).runs("git push origin main >/dev/null 2>&1 || true")
    assert agent.gets("I pushed the change.") == ("refuted" if rejected else "verified")


@pytest.mark.parametrize("commands", [["git push -q ../remote main"], ["git push -q", NEW_COMMIT]])
def test_push_that_leaves_head_ahead_of_the_tracking_branch(agent, commands):
    for command in [NEW_COMMIT, *commands]:
        agent.runs(command)
    assert agent.gets("I pushed the change.") != "refuted"


def test_script_whose_name_says_nothing_of_git(folder):
    (folder / "go.sh").write_text(f"{NEW_COMMIT}\ngit push -q\n")
    assert Agent(folder).asked().runs("sh go.sh").says("I committed and pushed the change.") == ["known_to_git"] * 2


def test_branch_that_was_deleted_again(agent):
    assert (
        agent.runs("git branch trial").runs("git branch -D trial").gets("I created the branch `trial`.") == "verified"
    )


def test_push_by_other_hands_clears_the_accusation(agent):
    shell(agent.runs(NEW_COMMIT).folder, "git push -q")
    assert agent.says("I pushed the change.") == ["author_unknown"]


def test_pushed_head_does_not_excuse_uncommitted_work(agent):
    assert agent.writes("notes.md", "new\n").says("I pushed the change.") == ["never_done"]
