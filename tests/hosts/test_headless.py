import json
import shlex

import pytest

from sayso.errors import SaysoError
from sayso.hosts.headless import recognise


def agent(line):
    return recognise(shlex.split(line))


def test_host_is_known_by_its_programs_name():
    assert agent("/opt/bin/claude -p hi").host.name == "claude-code"
    assert agent("./wrapper claude -p hi") is None


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("claude -p hi --allowedTools Bash", "claude --resume=S -p hi --allowedTools Bash"),
        ("claude --session-id 1 -c -p -- -c", "claude --resume=S -p -- -c"),
        ("claude --resume -p hi", "claude --resume=S -p hi"),
        ("codex exec -m x hi", "codex exec -m x hi resume S -"),
        ("codex exec resume --last hi", "codex exec resume S -"),
        ("gemini --resume=latest -p hi", "gemini --resume=S -p hi"),
        ("opencode run -s old hi", "opencode run hi --session=S"),
    ],
)
def test_resume_keeps_the_options_and_names_the_one_session(first, again):
    resumed = agent(first).resume("S")
    assert resumed.command.words() == shlex.split(again)


@pytest.mark.parametrize(
    ("line", "is_text"),
    [
        ("claude -p hi", True),
        ("claude -p hi --output-format=json", False),
        ("claude -p -- --output-format=json", True),
        ("codex exec hi --json", False),
        ("gemini -o text -p hi", True),
        ("opencode run --format json hi", False),
    ],
)
def test_format_of_the_output(line, is_text):
    assert agent(line).prints_text() == is_text


def test_options_that_switch_off_hooks_or_sandbox_are_seen():
    assert agent("claude -p hi --bare").blinded_by() == "--bare"
    assert agent("codex exec hi").has_own_sandbox()
    assert not agent("codex exec -s danger-full-access hi").has_own_sandbox()


def test_gemini_keeps_the_persons_settings_and_hooks_in_a_copy(fresh_home, tmp_path):
    own = {"hooks": [{"type": "command", "command": "notify"}]}
    text = "\ufeff// mine\n" + json.dumps({"model": {"name": "m"}, "hooks": {"AfterAgent": [own]}})
    (fresh_home / ".gemini").mkdir()
    (fresh_home / ".gemini/settings.json").write_text(text)
    (fresh_home / ".gemini/GEMINI.md").write_text("Be brief.")
    agent("gemini -p hi").launch(tmp_path, "/run/socket")
    copy = json.loads((tmp_path / ".gemini/settings.json").read_text())
    assert (copy["model"], copy["hooks"]["AfterAgent"][0]) == ({"name": "m"}, own)
    assert "--socket /run/socket" in copy["hooks"]["AfterAgent"][1]["hooks"][0]["command"]
    assert (tmp_path / ".gemini/GEMINI.md").read_text() == "Be brief."
    assert (fresh_home / ".gemini/settings.json").read_text() == text


def test_broken_gemini_settings_are_named(fresh_home, tmp_path):
    (fresh_home / ".gemini").mkdir()
    (fresh_home / ".gemini/settings.json").write_text("{")
    with pytest.raises(SaysoError, match=r"settings\.json: line 1"):
        agent("gemini -p hi").launch(tmp_path, "/run/socket")


def test_opencode_keeps_the_persons_plugins_and_waits_as_long_as_a_question_may_take(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", '{"model": "m", "plugin": ["mine"]}')
    launch = agent("opencode run hi").launch(tmp_path, "/run/socket")
    plugin = tmp_path / "sayso-run.js"
    assert json.loads(launch.environment["OPENCODE_CONFIG_CONTENT"]) == {
        "model": "m",
        "plugin": ["mine", plugin.as_uri()],
    }
    assert '"TOOL_TIMEOUT_MS": 360000' in plugin.read_text()
