from pathlib import Path

import pytest
from support.command_line import sayso
from support.mishaps import unprivileged

from sayso.backup import list_backups


@pytest.mark.parametrize(
    "words", [["- fixed the bug"], ["--", "---"], ["--", "--stdin"], ["$(id) `id` \\n %s"], [""], ["日本語"]]
)
def test_text_is_appended_as_typed(tmp_path, words):
    result = sayso("rail", "append", tmp_path / "log", *words)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert (tmp_path / "log").read_text() == words[-1] + "\n"


def test_standard_input_is_written_byte_for_byte(tmp_path):
    assert sayso("rail", "write", tmp_path / "data", "--stdin", stdin=b"\xff\0\r\n").returncode == 0
    assert (tmp_path / "data").read_bytes() == b"\xff\0\r\n"


@pytest.mark.parametrize(
    "words",
    [["write"], ["append", "x", "--stdin"], ["write", "x", "--to", "y"], ["backup", "x"], ["append", "two", "words"]],
)
def test_wrong_usage_changes_nothing(tmp_path, words):
    (tmp_path / "log").write_text("old\n")
    assert sayso("rail", words[0], tmp_path / "log", *words[1:]).returncode == 2
    assert (tmp_path / "log").read_text() == "old\n"


@pytest.mark.parametrize("step", ["append", "write"])
def test_read_only_file_is_respected(tmp_path, step):
    (tmp_path / "log").touch(0o444)
    result = unprivileged("rail", step, tmp_path / "log", "text")
    assert (result.returncode, "read-only" in result.stderr, (tmp_path / "log").read_text()) == (2, True, "")


def test_backup_prints_where_it_went(tmp_path):
    (tmp_path / "log").write_text("old\n")
    assert Path(sayso("rail", "backup", tmp_path / "log").stdout.strip()).read_text() == "old\n"
    assert sayso("rail", "backup", tmp_path).stdout.split() == list_backups(tmp_path) != []


def test_backup_of_a_missing_file_fails_loudly(tmp_path):
    result = sayso("rail", "backup", tmp_path / "log")
    assert (result.returncode, result.stderr) == (
        2,
        f"sayso: cannot back up {tmp_path}/log: No such file or directory\n",
    )
