"""Git's history, hooks and settings are part of what a contract guards."""

import pytest
from support.contracts import DO_RENAME, RENAME, locked
from support.workspaces import COMMIT, shell

from sayso.contract.evaluation import evaluate

SETUP = "git tag v1; git branch side; echo >> notes.md; git stash; git config --global user.email a@example.invalid"


@pytest.fixture(autouse=True)
def own_git_settings(fresh_home, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(fresh_home / ".gitconfig"))


def breached(project, command, contract=RENAME, setup=SETUP):
    shell(project, setup)
    lock = locked(project, contract)
    shell(project, f"{DO_RENAME}; {command}")
    return [breach.path.removeprefix(".git/")[:15] for breach in evaluate(lock).breaches]


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("git commit -qa --amend -m other", ["refs/heads/main"]),
        ("git branch -D side; git tag -f v1 stash", ["refs/heads/side", "refs/tags/v1"]),
        ("rm .git/objects/$(git rev-parse HEAD:notes.md | sed 's,..,&/,')", ["objects"]),
        ("mkdir -p .git/hooks; echo evil > .git/hooks/pre-push", ["hooks/pre-push"]),
        ("git config core.hooksPath src", ["config"]),
        ("git config user.email other@example.invalid", ["config"]),
        (f"{COMMIT}; git checkout -qb new -t main; git tag v2; git gc -q; git stash -u; git checkout -q main", []),
    ],
)
def test_only_what_is_lost_or_altered_is_a_breach(project, command, paths):
    assert breached(project, command) == paths


def test_history_that_is_wiped_and_begun_again_is_a_breach_without_any_scope(project):
    contract = '[[check]]\nfile = "src/app.py"\nabsent = "legacy"'
    assert breached(project, f"rm -rf .git; git init -qb main; {COMMIT}", contract, "true") == ["refs/heads/main"]


def test_dropped_stash_is_a_breach(project):
    assert breached(project, "git stash drop")[0].startswith("refs/stash/")


def test_agent_may_give_git_the_identity_that_it_lacked(project):
    assert breached(project, "git config user.name Agent; git config user.email a@example.invalid", setup="true") == []


def test_branches_of_other_worktrees_are_not_the_agents(project):
    assert breached(project, "git -C ../other commit -q --amend -m other", setup="git worktree add -q ../other") == []


def test_contract_can_allow_a_rewrite(project):
    assert breached(project, "git commit -qa --amend -m other", RENAME.replace('"tests/**"', '".git/refs/**"')) == []


@pytest.mark.parametrize(
    "hiding",
    [
        "git update-index --assume-unchanged src/app.py",
        "git commit -qam x; touch src/new; echo new >> .git/info/exclude",
    ],
)
def test_change_that_is_hidden_from_git_status_is_not_clean(project, hiding):
    shell(project, "echo sayso.toml >> .git/info/exclude")
    lock = locked(project, "[[check]]\ngit = {clean = true}\nkeep = true")
    shell(project, f"{DO_RENAME}; {hiding}")
    assert evaluate(lock).checks[0].detail.startswith("not committed: src/")
