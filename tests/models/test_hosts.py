"""What needs no real host. tests/e2e/test_asking_hosts.py asks the real ones."""

import json
import tempfile

import pytest
from support.command_line import sayso

from sayso.hosts import recipe_for
from sayso.models import ModelError, NoLogin, Question, load_model
from sayso.models.spec import HOSTS


def load(spec, **options):
    return load_model(spec, recipes=recipe_for, environment={"PATH": "/nowhere"}, **options)


def test_host_stands_for_the_guarded_program():
    model = load("host", host="codex")
    assert model.name == "codex"
    assert model.describe().startswith("the default model of codex, on your own login")
    assert "AGENTS.md" in model.describe()


@pytest.mark.parametrize("host", HOSTS)
def test_a_missing_program_is_named_and_no_file_is_left(host, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(NoLogin, match=f"cannot start {recipe_for(host).program}: it is not installed"):
        load(f"{host}:small").ask(Question("Why?"), 60)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("settings", ["mcp_servers = [", "mcp_servers = 3"])
def test_a_host_is_not_started_when_its_mcp_servers_cannot_be_told(fresh_home, settings):
    (fresh_home / ".codex").mkdir()
    (fresh_home / ".codex/config.toml").write_text(settings)
    with pytest.raises(ModelError, match=r"cannot prepare the question for codex: cannot read .*config\.toml"):
        load("codex").ask(Question("Why?"), 60)


@pytest.mark.parametrize(
    ("folder", "variables", "is_silent"),
    [("project", {}, False), ("project", {"SAYSO_ASKING": "1"}, True), ("sayso-asking", {}, True)],
)
def test_the_hook_stands_back_while_its_host_answers_sayso(tmp_path, folder, variables, is_silent):
    stop = {"hook_event_name": "Stop", "session_id": "s", "cwd": str(tmp_path / folder)}
    stop |= {"transcript_path": str(tmp_path / "gone.jsonl"), "last_assistant_message": "All tests pass."}
    run = sayso("hook", "claude-code", stdin=json.dumps(stop).encode(), **variables)
    assert (json.loads(run.stdout) == {}) is is_silent
