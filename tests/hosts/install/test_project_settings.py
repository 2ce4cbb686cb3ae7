"""What `sayso install --project` writes is committed, and then runs on a colleague's machine."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sayso.hosts import HOSTS, load_host
from sayso.hosts.install import trial
from sayso.hosts.install.changes import install, installed_lines, uninstall
from sayso.hosts.install.files import SettingsFile
from sayso.hosts.install.places import Place


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only folder on the PATH. It has no sayso."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for program in ("git", "sh"):
        (folder / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(folder))
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return folder


def lines_of(place):
    return [line for [line] in installed_lines(place, SettingsFile(place.path())).values()]


@pytest.mark.parametrize("name", HOSTS)
def test_settings_name_no_personal_path_and_do_nothing_without_sayso(name, fresh_home, tmp_path, monkeypatch):
    place = Place(load_host(name), project=True)
    install(place)
    assert not any(str(path) in place.path().read_text() for path in (fresh_home, tmp_path, sys.prefix))
    assert install(place) == "already installed"
    monkeypatch.setenv("HOME", str(tmp_path / "colleague"))
    for line in set(lines_of(place)):
        run = subprocess.run(line, shell=True, input="{}", capture_output=True, text=True)
        assert (run.returncode, json.loads(run.stdout), run.stderr) == (0, {}, "")
    assert uninstall(place)
    assert list(Path.cwd().iterdir()) == []


def test_hooks_find_the_sayso_that_installed_them_or_one_on_the_path(programs, tmp_path, monkeypatch):
    place = Place(load_host("claude-code"), project=True)
    install(place)
    assert trial.fault_in(place.host, lines_of(place)[-1]) is None
    monkeypatch.setenv("HOME", str(tmp_path / "colleague"))
    (programs / "sayso").symlink_to(Path(sys.executable).with_name("sayso"))
    assert trial.fault_in(place.host, lines_of(place)[-1]) is None
