import sys
from pathlib import Path

import pytest

from sayso import home


@pytest.mark.parametrize(
    ("platform", "settings", "expected"),
    [
        ("linux", {}, ".local/state/sayso"),
        ("linux", {"SAYSO_HOME": "~/mine"}, "mine"),
        ("linux", {"XDG_STATE_HOME": "/var/state"}, "/var/state/sayso"),
        ("linux", {"XDG_STATE_HOME": "relative"}, ".local/state/sayso"),
        ("darwin", {}, "Library/Application Support/sayso"),
        ("win32", {"LOCALAPPDATA": "/local"}, "/local/sayso"),
    ],
)
def test_place_follows_the_platform_and_the_settings(platform, settings, expected, fresh_home, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    for name, value in {"SAYSO_HOME": "", **settings}.items():
        monkeypatch.setenv(name, value)
    assert Path(home.home()) == fresh_home / expected


def test_asking_for_the_place_makes_nothing():
    assert not Path(home.home()).exists()


def test_every_level_is_private():
    inner = Path(home.folder("a", "b"))
    assert inner == Path(home.home(), "a", "b")
    assert [path.stat().st_mode & 0o777 for path in (inner, *inner.parents[:2])] == [0o700] * 3


def test_folder_that_exists_keeps_its_files():
    Path(home.folder("a"), "kept").write_text("yes")
    assert Path(home.folder("a"), "kept").read_text() == "yes"
