import pytest
from support.contracts import outcome_of
from support.workspaces import COMMIT, shell

PUSH = "git init -q --bare ../remote && git remote add origin ../remote && git push -q origin main"


@pytest.mark.parametrize(
    ("command", "state", "outcome"),
    [
        ("true", {"clean": True, "branch": "main", "committed": False, "pushed": False}, "pass"),
        ("touch 'new file'", {"clean": True}, "fail"),
        ("git mv notes.md moved.md", {"clean": True}, "fail"),
        ("touch report", {"clean": True}, "pass"),
        ("git switch -qc other", {"branch": "main"}, "fail"),
        (f"touch a; {COMMIT}", {"committed": True}, "pass"),
        ("git commit -q --allow-empty -m nothing", {"committed": True}, "fail"),
        (PUSH, {"pushed": True}, "pass"),
        (f"{PUSH}; touch a; {COMMIT}", {"pushed": True}, "fail"),
        ("git tag v1.1", {"tag": "v1"}, "fail"),
        ("git tag v1", {"tag": "v1"}, "pass"),
        ("rm -rf .git", {"clean": True}, "unmeasured"),
    ],
)
def test_state(project, command, state, outcome):
    context = {"head": shell(project, "git rev-parse HEAD").strip(), "not_the_agents": ["report"]}
    shell(project, command)
    assert outcome_of(project, context=context, git=state) == outcome
