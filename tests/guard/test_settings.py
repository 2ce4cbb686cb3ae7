from pathlib import Path

import pytest

from sayso.guard.settings import BadSettings, load_settings, user_file
from sayso.guard.types import Settings


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.fixture
def project(tmp_path):
    return tmp_path / ".sayso" / "settings.toml"


def test_no_files_give_the_defaults(tmp_path):
    assert load_settings(str(tmp_path)) == Settings()


def test_project_overrides_the_user_and_adds_to_their_commands_and_tools(tmp_path, project):
    save(Path(user_file()), 'mode="off"\nignore=["stall"]\nkeep_days=7\n[commands]\ntests="t"\n[tools]\nship="action"')
    save(project, 'mode="warn"\nkeep_days=1\n[commands]\ntests=["./ci  unit"]\n[tools]\nput="write"')
    settings = load_settings(str(tmp_path))
    assert (settings.mode, settings.ignore, settings.keep_days) == ("warn", ("stall",), 7)
    assert settings.declared.commands == {"tests": ("t", "./ci unit")}
    assert settings.declared.tools == {"ship": "action", "put": "write"}


def test_project_file_is_found_from_a_subfolder_but_not_from_another_repository(tmp_path, project):
    save(project, 'mode = "warn"')
    (tmp_path / "vendor" / ".git").mkdir(parents=True)
    assert load_settings(str(tmp_path / "src" / "app")).mode == "warn"
    assert load_settings(str(tmp_path / "vendor")).mode == "enforce"


def test_user_file_is_in_the_config_folder_without_sayso_home(monkeypatch, fresh_home):
    monkeypatch.delenv("SAYSO_HOME")
    assert user_file() == str(fresh_home / ".config" / "sayso" / "settings.toml")
    monkeypatch.setenv("XDG_CONFIG_HOME", "/elsewhere")
    assert user_file() == "/elsewhere/sayso/settings.toml"


def test_environment_overrides_the_files(tmp_path, project, monkeypatch):
    save(project, 'mode = "off"')
    monkeypatch.setenv("SAYSO_MODE", "Enforce")
    assert load_settings(str(tmp_path)).mode == "enforce"
    monkeypatch.setenv("SAYSO_MODE", "wran")
    with pytest.raises(BadSettings, match="SAYSO_MODE 'wran'; the nearest is 'warn'"):
        load_settings(str(tmp_path))


def test_switching_off_works_while_a_file_is_broken(tmp_path, project, monkeypatch):
    save(project, "[[[")
    monkeypatch.setenv("SAYSO_MODE", "off")
    assert load_settings(str(tmp_path)).mode == "off"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_file_as_windows_saves_it(tmp_path, project, encoding):
    save(project, '# café\r\nmode = "warn"\r\n'.encode(encoding))
    assert load_settings(str(tmp_path)).mode == "warn"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('mdoe = "warn"', "unknown key 'mdoe'; the nearest is 'mode'"),
        ("mode = false", "unknown mode False"),
        ('ignore = ["test"]', "the nearest is 'tests'"),
        ('[commands]\ntypecheck = "x"', "the nearest is 'types'"),
        ('[commands]\ntests = [""]', "commands.tests must be a string"),
        ('commands = "make"', "commands must be a table"),
        ('[tools]\nput = "writes"', "the nearest is 'write'"),
        ('block_shortcuts = "yes"', "true or false"),
        ("keep_days = 0", "a whole number from 1"),
        ("\nmode = warn", "line 2"),
    ],
)
def test_mistake_names_the_file_and_the_cause(tmp_path, project, content, cause):
    save(project, content)
    with pytest.raises(BadSettings) as error:
        load_settings(str(tmp_path))
    assert str(project) in str(error.value)
    assert cause in str(error.value)
