"""`sayso install` and `sayso uninstall`, on a PATH that holds no real host."""

import pytest
from support.command_line import sayso


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_hosts_are_found_by_program_or_by_folder(fresh_home, project):
    (project / "bin").mkdir()
    (project / "bin/codex").touch(0o755)
    (fresh_home / ".gemini").mkdir()
    run = sayso("install")
    assert run.returncode == 0
    assert f"codex: installed in {fresh_home}/.codex/hooks.json\n  Start codex and approve" in run.stdout
    assert f"gemini: installed in {fresh_home}/.gemini/settings.json" in run.stdout
    assert not (fresh_home / ".claude").exists()
    assert sayso("uninstall").stdout.count("removed from") == 2


def test_no_host_is_an_error():
    run = sayso("install")
    assert run.returncode == 2
    assert "found no host" in run.stderr


@pytest.mark.parametrize(
    ("host", "variable", "file"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("copilot", "COPILOT_HOME", "hooks/sayso.json"),
        ("qwen", "QWEN_HOME", "settings.json"),
        ("pi", "PI_CODING_AGENT_DIR", "extensions/sayso.js"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/sayso.js"),
        ("opencode", "OPENCODE_CONFIG_DIR", "plugins/sayso.js"),
    ],
)
def test_hosts_own_choice_of_folder_is_followed(project, host, variable, file):
    assert sayso("install", host, **{variable: str(project / "moved")}).returncode == 0
    assert (project / "moved" / file).is_file()


def test_project_scope_leaves_the_users_settings_alone(fresh_home, project):
    sayso("install", "claude-code", "--project")
    assert not (fresh_home / ".claude").exists()
    sayso("uninstall")
    assert (project / ".claude/settings.json").is_file()
    sayso("uninstall", "--project")
    assert not (project / ".claude").exists()


@pytest.mark.parametrize(("command", "outcome"), [("install", "installed in"), ("uninstall", "was not in")])
def test_broken_settings_of_one_host_do_not_stop_the_next(fresh_home, command, outcome):
    for name in (".claude", ".codex"):
        (fresh_home / name).mkdir()
    (fresh_home / ".claude/settings.json").write_text("{")
    run = sayso(command)
    assert run.returncode == 2
    assert "settings.json was left as it is: line 1" in run.stderr
    assert f"codex: {outcome}" in run.stdout


def test_host_may_be_named_by_its_program(fresh_home):
    assert sayso("install", "claude").stdout.startswith("claude-code: installed")
    assert " hook claude-code" in (fresh_home / ".claude/settings.json").read_text()
    assert "removed from" in sayso("uninstall", "claude").stdout
    refused = sayso("install", "clod")
    assert (refused.returncode, "name one of claude-code, codex" in refused.stderr) == (2, True)
