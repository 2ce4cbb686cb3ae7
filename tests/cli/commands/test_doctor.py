"""`sayso doctor`, on a PATH that holds no real host. tests/e2e asks the real Codex."""

import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support.command_line import SAYSO, sayso
from support.live import LIE, Session, hook, red_session
from support.rows import Claude

from sayso.hosts import HOSTS, load_host
from sayso.hosts.install.hook_table import whole_file
from sayso.hosts.install.places import Place

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
CAUGHT = 'caught a false "All tests pass." and passed an honest report'


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for program in ("git", "sh"):
        (tmp_path / "bin" / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def rewrite(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def complaint():
    run = sayso("doctor")
    assert run.returncode == 1, run.stdout + run.stderr
    [line] = [line for line in run.stdout.splitlines() if line.startswith("  wrong")]
    return line


@pytest.mark.parametrize("host", HOSTS)
def test_fresh_installation_works_and_the_trial_leaves_no_turn(host):
    sayso("install", host)
    run = sayso("doctor")
    assert run.returncode == 0, run.stdout
    assert CAUGHT in run.stdout
    assert "no turn is on record" in run.stdout


def test_real_turn_is_reported_for_its_own_host(project):
    sayso("install", "claude-code")
    sayso("install", "gemini")
    sayso("hook", "gemini", stdin=json.dumps({"hook_event_name": "BeforeAgent", "cwd": str(project)}).encode())
    assert "last fired on" in sayso("doctor", "gemini").stdout
    assert "no turn is on record" in sayso("doctor", "claude-code").stdout


def test_no_installation_is_wrong():
    assert "not installed in any host" in complaint()


@pytest.mark.parametrize("host", ["claude-code", "opencode"])
def test_python_that_is_gone_is_wrong(project, host):
    (project / "env").symlink_to(sys.prefix)
    subprocess.run([project / "env/bin/python", *SAYSO[1:], "install", host], check=True)
    assert sayso("doctor").returncode == 0
    (project / "env").unlink()
    assert "the hook does not run" in complaint()


@pytest.mark.parametrize(
    ("reply", "fault"),
    [("{}", "a false report was not caught"), ('{"decision": "block"}', "an honest report did not pass")],
)
def test_hook_that_always_answers_the_same_is_wrong(project, reply, fault):
    sayso("install", "claude-code")
    save(project / "python", f"#!/bin/sh\necho '{reply}'\n")
    (project / "python").chmod(0o755)
    rewrite(Place(load_host("claude-code")).path(), sys.executable, str(project / "python"))
    assert fault in complaint()


def test_program_named_by_a_cloned_project_is_not_run(project):
    sayso("install", "claude-code", "--project")
    assert CAUGHT in sayso("doctor").stdout
    save(project / "python", f"#!/bin/sh\n: > {project}/ran\n")
    (project / "python").chmod(0o755)
    rewrite(project / ".claude/settings.json", "command -v sayso", str(project / "python"))
    assert "so they were not run" in complaint()
    assert not (project / "ran").exists()


def test_missing_event_is_wrong():
    sayso("install", "claude-code")
    rewrite(Place(load_host("claude-code")).path(), '"Stop"', '"Stopp"')
    assert "has no hook for Stop" in complaint()


@pytest.mark.parametrize(
    ("host", "file", "text", "cause"),
    [
        ("claude-code", ".claude/settings.local.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("claude-code", ".claude/settings.json", "{", "not valid JSON"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "hooksConfig.enabled"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["sayso"]}}', "hooksConfig.disabled"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "features.hooks"),
    ],
)
def test_project_setting_that_stops_the_hooks_is_named(project, host, file, text, cause):
    sayso("install", host)
    save(project / file, text)
    assert cause in complaint()


def test_codex_that_does_not_answer_is_wrong(project):
    sayso("install", "codex")
    save(project / "bin/codex", "#!/bin/sh\nexit 1\n")
    (project / "bin/codex").chmod(0o755)
    assert "did not list its hooks" in complaint()


def test_byte_order_mark_that_the_host_rejects_is_wrong():
    load_host("codex").user_folder().mkdir()
    Place(load_host("codex")).path().write_text("{}", encoding="utf-8-sig")
    sayso("install", "codex")
    assert "byte order mark" in complaint()


def test_record_that_cannot_be_opened_is_wrong(fresh_home):
    sayso("install", "claude-code")
    save(fresh_home / "sayso/record.sqlite3", "not a database")
    assert "cannot use the record" in complaint()


def test_mode_off_is_wrong(monkeypatch):
    sayso("install", "claude-code")
    monkeypatch.setenv("SAYSO_MODE", "off")
    assert "the mode is off" in complaint()


def test_extension_needs_sayso_on_the_path_and_counts_only_while_enabled(fresh_home, project):
    extensions = fresh_home / ".gemini/extensions"
    shutil.copytree(ROOT / "plugins/gemini", extensions / "sayso")
    assert "the plugin needs sayso on the PATH" in complaint()
    (project / "bin/sayso").symlink_to(Path(sys.executable).with_name("sayso"))
    assert CAUGHT in sayso("doctor").stdout
    save(extensions / "extension-enablement.json", json.dumps({"sayso": {"overrides": [f"!{project}/*"]}}))
    assert "not installed in any host" in complaint()


def test_answer_that_went_unchecked_is_wrong_until_the_next_is_checked(project):
    sayso("install", "claude-code")
    session = red_session(project)
    session.configure("mode = ")
    hook("claude-code", session.payload("UserPromptSubmit", prompt="Again."))
    hook("claude-code", session.payload("Stop", last_assistant_message=LIE))
    assert "its last answer, in turn 1, was not checked" in complaint()
    assert "settings.toml" in sayso("log").stderr
    session.configure('mode = "warn"')
    session.ask()
    session.answer(LIE)
    run = sayso("doctor")
    assert (run.returncode, "turn 2 ended with a notice" in run.stdout) == (0, True), run.stdout


@pytest.mark.parametrize(
    ("case", "is_missed"), [("skipped", True), ("heard", False), ("begun earlier", False), ("mode off", False)]
)
def test_session_that_no_hook_reported_is_found_in_the_hosts_history(fresh_home, project, case, is_missed):
    sayso("install", "claude-code")
    session = Session(project)
    session.transcript = fresh_home / ".claude/projects/-project/s1.jsonl"
    session.transcript.parent.mkdir(parents=True)
    if case == "heard":
        session.fire("UserPromptSubmit", prompt="Go.")
    if case == "mode off":
        session.configure('mode = "off"')
    began = datetime.now(UTC) - timedelta(hours=case == "begun earlier")
    session.record(Claude.user("Go.", timestamp=began.isoformat(), sessionId="s1"), Claude.says(LIE))
    assert sayso("doctor").returncode == is_missed
    assert (f"in {session.cwd}, was not checked" in sayso("log").stderr) == is_missed


@pytest.mark.parametrize(
    ("settings", "variables", "cause"),
    [
        ({}, {"GEMINI_CLI_TRUST_WORKSPACE": "false"}, "does not trust this folder"),
        ({}, {"GEMINI_SANDBOX": "sandbox-exec"}, "$GEMINI_SANDBOX starts gemini in a sandbox"),
        ({"tools": {"sandbox": True}}, {}, '"tools.sandbox" in'),
        ({"tools": {"sandbox": True}}, {"GEMINI_SANDBOX": "false"}, None),
        ({}, {"GITHUB_SHA": "abc"}, "keeps these from its hooks: SAYSO_HOME"),
        ({"security": {"environmentVariableRedaction": {"allowed": ["SAYSO_HOME"]}}}, {"GITHUB_SHA": "abc"}, None),
    ],
)
def test_what_keeps_geminis_hooks_from_working_is_named(fresh_home, monkeypatch, settings, variables, cause):
    save(fresh_home / ".gemini/settings.json", json.dumps(settings))
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    wrong = [text for state, text in load_host("gemini").checks(project_only=False) if state == "wrong"]
    assert [cause in text for text in wrong] == ([True] if cause else [])


@pytest.mark.parametrize(
    ("rules", "states"),
    [
        ({}, ["note"]),
        ({"..": "TRUST_FOLDER"}, []),
        ({"sibling": "TRUST_PARENT"}, []),
        ({"..": "TRUST_FOLDER", ".": "DO_NOT_TRUST"}, ["wrong"]),
    ],
)
def test_geminis_longest_rule_decides_whether_the_folder_is_trusted(fresh_home, project, rules, states):
    levels = {str((project / path).resolve()): level for path, level in rules.items()}
    save(fresh_home / ".gemini/trustedFolders.json", json.dumps(levels))
    assert [state for state, _ in load_host("gemini").checks(project_only=False)] == states


def test_project_hooks_that_name_this_python_as_they_once_did_still_pass(project):
    words = [sys.executable, "-EP", "-Xproject", "-m", "sayso", "hook", "claude-code"]
    save(project / ".claude/settings.json", json.dumps(whole_file(load_host("claude-code"), words)))
    run = sayso("doctor")
    assert (run.returncode, CAUGHT in run.stdout) == (0, True), run.stdout
