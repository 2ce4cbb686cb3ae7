"""Switching it on and off with `sayso install`, and the exam in `sayso doctor`. The PATH holds no real host."""

import json
import os
import subprocess
import tomllib

import pytest
from support.command_line import SAYSO, sayso
from support.opinions import CommandModel, accusation

from sayso.second_opinion.exam import exam_turns


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def settings(fresh_home):
    (fresh_home / "sayso").mkdir()
    return fresh_home / "sayso/settings.toml"


def stop_hooks(home):
    return [group["hooks"][0] for group in json.loads((home / ".claude/settings.json").read_text())["hooks"]["Stop"]]


def test_the_flag_saves_the_choice_examines_the_model_and_can_be_undone(tmp_path, fresh_home, settings):
    model = CommandModel(tmp_path)
    settings.write_text('# Mine.\nmode = "enforce"\n\n[tools]\ndeploy = "action"\n')
    shown = sayso("install", "claude-code", "--second-opinion", model.spec).stdout
    assert all(words in shown for words in ("is sent to", "tokens", "is unfit", "caught 0 of 6"))
    assert (tomllib.loads(settings.read_text())["second_opinion"], len(model.requests)) == (model.spec, 12)
    assert [hook.get("asyncRewake") for hook in stop_hooks(fresh_home)] == [None, True]
    assert "already installed" in sayso("install", "claude-code").stdout

    model.script(*(accusation(turn.transcript.turns[0].message) for turn in exam_turns() if turn.is_false))
    (tmp_path / ".sayso").mkdir()
    (tmp_path / ".sayso/settings.toml").write_text('second_opinion = "command:touch planted"')
    doctor = sayso("doctor", "claude-code")
    assert doctor.returncode == 0, doctor.stdout
    assert all(words in doctor.stdout for words in ("passed the exam", "a project can only switch it off"))
    assert "edited" not in doctor.stdout

    sayso("install", "claude-code", "--second-opinion", "off")
    assert settings.read_text() == 'second_opinion = "off"\n# Mine.\nmode = "enforce"\n\n[tools]\ndeploy = "action"\n'
    assert [hook["timeout"] for hook in stop_hooks(fresh_home)] == [30]


def test_doctor_fails_on_a_dead_model_and_uninstall_removes_the_background_hook(tmp_path, fresh_home):
    CommandModel(tmp_path, complaint="not logged in").switch_on(fresh_home / "sayso")
    sayso("install", "claude-code")
    doctor = sayso("doctor", "claude-code")
    assert (doctor.returncode, "could not be asked" in doctor.stdout) == (1, True)
    sayso("uninstall", "claude-code")
    assert not (fresh_home / ".claude").exists()


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.parametrize(("typed", "saved"), [(b"y\n", "host"), (b"\n", "off")])
def test_it_is_offered_once_and_only_at_a_terminal(settings, typed, saved):
    assert "second opinion" not in sayso("install", "codex").stdout
    assert not settings.exists()
    ours, theirs = os.openpty()
    with os.fdopen(ours, "r+b", 0) as keyboard:
        with os.fdopen(theirs) as terminal:
            keyboard.write(typed + b"n\n")
            for _ in range(2):
                subprocess.run([*SAYSO, "install", "codex"], stdin=terminal, stdout=terminal, timeout=120, check=True)
        screen = b""
        while screen.count(b"sayso doctor") < 2:
            screen += keyboard.read(10_000)
    assert screen.count(b"Turn on the second opinion?") == 1
    assert tomllib.loads(settings.read_text()) == {"second_opinion": saved}
