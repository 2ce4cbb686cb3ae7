"""Which settings apply when a transcript is judged after the fact."""

import json

import pytest
from support.command_line import message_lines
from support.command_line import sayso as run

import sayso
from sayso.guard.settings import settings_for_transcript, user_file


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def own_settings(tmp_path):
    return lambda text: save(tmp_path / user_file(), text)


@pytest.fixture
def honest(tmp_path):
    return save(tmp_path / "turn.jsonl", message_lines("All tests pass."))


def test_the_python_audit_reads_no_settings(own_settings, honest):
    own_settings('mode = "warning"')
    assert not sayso.audit(honest).failures
    assert run("audit", str(honest)).returncode == 2


def test_the_setting_host_asks_nobody_about_a_transcript_that_no_host_wrote(own_settings, honest):
    own_settings('second_opinion = "host"')
    checked = run("check", "--strict", "--json", str(honest))
    assert (checked.returncode, json.loads(checked.stdout)["second_opinion"]) == (0, "off")
    assert run("check", "--strict", "--second-opinion", "host", str(honest)).returncode == 3


@pytest.mark.parametrize("folders", [["shop/gone"], ["shop/till"], ["other", "shop"]])
def test_a_project_s_off_holds_in_all_its_folders(tmp_path, folders):
    for name in ("shop", "other"):
        (tmp_path / name / ".git").mkdir(parents=True)
    save(tmp_path / "shop/.sayso/settings.toml", 'second_opinion = "off"')
    save(tmp_path / "shop/till/.sayso/settings.toml", 'mode = "warn"')
    assert settings_for_transcript(*(str(tmp_path / name) for name in folders)).second_opinion.barred
    assert not settings_for_transcript(str(tmp_path / "other")).second_opinion.barred
