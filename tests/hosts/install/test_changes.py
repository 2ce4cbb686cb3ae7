import codecs
import json
import shutil
import stat
from pathlib import Path

import pytest

from sayso import home
from sayso.errors import SaysoError
from sayso.hosts import HOSTS, load_host
from sayso.hosts.install.changes import install, uninstall
from sayso.hosts.install.files import SettingsFile
from sayso.hosts.install.places import Place

PLACES = {name: Place(load_host(name)) for name in HOSTS}
CLAUDE, GEMINI, OPENCODE = PLACES["claude-code"], PLACES["gemini"], PLACES["opencode"]


def group(*commands):
    return {"hooks": [{"type": "command", "command": command} for command in commands]}


def stop_commands(path):
    groups = json.loads(path.read_bytes())["hooks"]["Stop"]
    return [hook["command"] for each in groups for hook in each["hooks"]]


BUSY = {"model": "é", "hooks": {"Stop": [group("notify")], "SessionEnd": [group("bye")]}, "env": {"B": "1", "A": "2"}}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    return tmp_path / "settings.json"


@pytest.mark.parametrize(
    "before",
    [
        b"",
        b"\n",
        b"{}",
        b"{\n}\n",
        b'{"hooks": {}}',
        b'{"hooks":{"Stop":[ ],"SessionEnd":[]}}',
        b'{\n  "limit": 1.50,\n  "name": "\\u00e9 \xe9"\n}',
        json.dumps(BUSY).encode(),
        json.dumps(BUSY, indent=4).encode() + b"\n",
        json.dumps(BUSY, indent="\t", ensure_ascii=False).replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + json.dumps(BUSY, indent=2).encode(),
    ],
)
def test_install_is_idempotent_and_uninstall_restores_every_byte(path, before):
    path.write_bytes(before)
    assert install(CLAUDE) == "installed"
    installed = path.read_bytes()
    assert installed.count(b" hook claude-code") == len(load_host("claude-code").events)
    assert installed.startswith(codecs.BOM_UTF8) == before.startswith(codecs.BOM_UTF8)
    assert install(CLAUDE) == "already installed"
    assert path.read_bytes() == installed
    assert uninstall(CLAUDE)
    assert path.read_bytes() == before
    assert not uninstall(CLAUDE)


@pytest.mark.parametrize(
    "before",
    [
        '// mine\n{\n  "theme": "dark" // easy on the eyes\n  /* "old": 1, */\n}\n',
        "{\n  // nothing yet\n}\n",
        "{ /* nothing yet */ }",
        '{\n  "hooks": {\n    // none yet\n  }\n}\n',
    ],
)
def test_geminis_comments_are_kept(before):
    path = GEMINI.path()
    path.parent.mkdir()
    path.write_text(before)
    install(GEMINI)
    assert path.read_text().count("/") > before.count("/")
    uninstall(GEMINI)
    assert path.read_text() == before


def test_other_settings_keep_their_order_and_layout(path):
    path.write_text(json.dumps(BUSY, indent=4))
    install(CLAUDE)
    settings = json.loads(path.read_text())
    assert list(settings) == list(BUSY)
    assert stop_commands(path)[0] == "notify"
    assert path.read_text() == json.dumps(settings, indent=4)


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_file_and_folders_that_install_made_are_removed(tmp_path, monkeypatch, place):
    monkeypatch.setenv("HOME", str(tmp_path))
    install(place)
    assert place.path().is_file()
    uninstall(place)
    assert list(tmp_path.iterdir()) == []


def test_settings_added_after_install_survive_uninstall(path):
    install(CLAUDE)
    settings = json.loads(path.read_text())
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "notify"})
    path.write_text(json.dumps({**settings, "theme": "dark"}))
    uninstall(CLAUDE)
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [group("notify")]}, "theme": "dark"}


def test_uninstall_works_when_the_state_folder_is_gone(path):
    path.write_text(before := json.dumps(BUSY, indent=2))
    install(CLAUDE)
    shutil.rmtree(home.home())
    uninstall(CLAUDE)
    assert path.read_text() == before


def test_stale_commands_are_replaced_where_they_stand(path):
    stale = "'/old env/bin/python' -m sayso hook claude-code"
    hooks = {"Stop": [group("first"), group(stale), group("last", "sayso hook claude-code")], "Old": [group(stale)]}
    path.write_text(json.dumps({"hooks": hooks}))
    assert install(CLAUDE) == "updated"
    first, ours, last = stop_commands(path)
    assert (first, last) == ("first", "last")
    assert "hook claude-code" in ours
    assert "old env" not in path.read_text()
    assert "Old" not in json.loads(path.read_text())["hooks"]


def test_linked_file_stays_a_link_and_keeps_its_mode(tmp_path, path):
    real = tmp_path / "dotfiles.json"
    real.write_text("{}")
    real.chmod(0o640)
    path.symlink_to(real.name)
    install(CLAUDE)
    assert path.is_symlink()
    assert stop_commands(real)
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert sorted(tmp_path.iterdir()) == [real, path]


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        (b'{\n  "a": 1,\n  "b"\n}', "line 4, column 1: not valid JSON"),
        (b"{ // mine\n}", "line 1, column 3: a comment"),
        (b"[]", "does not hold a JSON object"),
        (b'{"hooks": []}', '"hooks" is not an object'),
        (b'{"hooks": {"Stop": {}}}', '"hooks.Stop" is not a list'),
        (b'{"hooks": {}, "hooks": {}}', 'the key "hooks" is there twice'),
        ("{}".encode("utf-16"), "UTF-16; save it as UTF-8"),
    ],
)
def test_settings_that_cannot_be_parsed_are_left_alone(path, before, cause):
    path.write_bytes(before)
    with pytest.raises(SaysoError, match=f"settings.json was left as it is: .*{cause}"):
        install(CLAUDE)
    assert path.read_bytes() == before


def test_folder_in_the_files_place_is_refused(path):
    path.mkdir()
    with pytest.raises(SaysoError, match="not a regular file"):
        install(CLAUDE)


def test_change_by_the_host_in_the_meantime_is_not_overwritten(tmp_path, path):
    path.write_text("{}")
    file = SettingsFile(path)
    path.write_text('{"theme": "dark"}')
    with pytest.raises(SaysoError, match="another program changed it"):
        file.write("{ }")
    assert path.read_text() == '{"theme": "dark"}'
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("change", [install, uninstall])
def test_someone_elses_plugin_of_the_same_name_is_left_alone(change):
    path = OPENCODE.path()
    path.parent.mkdir(parents=True)
    path.write_text("export const Mine = async () => ({})\n")
    with pytest.raises(SaysoError, match="sayso did not write it"):
        change(OPENCODE)
    assert "Mine" in path.read_text()


@pytest.mark.parametrize(("version", "left"), [({}, "{ }"), ({"version": 1}, "{ }"), ({"version": 2}, "{\n}")])
def test_receipt_is_used_unless_a_later_sayso_wrote_it(path, version, left):
    path.write_text("{ }")
    install(CLAUDE)
    [file] = Path(home.home(), "receipts").iterdir()
    receipt = json.loads(file.read_text())
    assert receipt.pop("version") == 1
    file.write_text(json.dumps(receipt | version))
    uninstall(CLAUDE)
    assert path.read_text() == left
