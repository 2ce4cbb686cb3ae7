import codecs
import os
import re
from pathlib import Path

import pytest
from support.mishaps import state

from sayso import rails
from sayso.rails.locks import locked


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "journal.md"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b"new\n"),
        (b"one\n", b"one\nnew\n"),
        (b"no final newline", b"no final newline\nnew\n"),
        (b'{"a": 1}\n{"torn": "\xc3', b'{"a": 1}\n{"torn": "\xc3\nnew\n'),
        (b"one\r\n", b"one\r\nnew\r\n"),
        (b"one\r\ntwo", b"one\r\ntwo\r\nnew\r\n"),
        (b"one\r\ntwo\r", b"one\r\ntwo\r\nnew\r\n"),
        (b"one\r\ntwo\n", b"one\r\ntwo\nnew\n"),
        (codecs.BOM_UTF8, codecs.BOM_UTF8 + b"new\n"),
        (b"caf\xe9\n", b"caf\xe9\nnew\n"),
        pytest.param(b"a\r\n" + b"x" * 70_000, b"a\r\n" + b"x" * 70_000 + b"\r\nnew\r\n", id="long last line"),
    ],
)
def test_append_keeps_every_byte_and_follows_the_files_line_ending(journal, before, after):
    journal.write_bytes(before)
    rails.append(journal, "new")
    assert journal.read_bytes() == after


@pytest.mark.parametrize("text", ["one\ntwo", "one\rtwo", "one\n\n"])
def test_entry_of_several_lines_is_refused(journal, text):
    with pytest.raises(rails.RailError, match="line break"):
        rails.append(journal, text)
    assert not journal.exists()


def test_line_break_that_ends_the_entry_is_not_doubled(journal):
    rails.append(journal, "één\r\n")
    assert journal.read_bytes() == "één\n".encode()


def test_utf16_file_is_not_mixed_with_utf8(journal):
    journal.write_text("one\n", encoding="utf-16")
    with pytest.raises(rails.RailError, match="UTF-16"):
        rails.append(journal, "two")
    assert journal.read_text(encoding="utf-16") == "one\n"


def test_append_reaches_a_reader_that_has_the_file_open(journal):
    rails.append(journal, "first")
    with journal.open() as follower:
        follower.read()
        rails.append(journal, "x" * 10_000)
        assert follower.read() == "x" * 10_000 + "\n"


def test_long_line_is_written_where_no_temporary_folder_is(journal, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(journal.parent / "missing"))
    journal.touch()
    rails.append(journal, "x" * 100_000)
    assert journal.read_text() == "x" * 100_000 + "\n"


@pytest.mark.parametrize("step", [rails.append, rails.write])
class TestEitherStep:
    def test_missing_folders_are_made_and_nothing_else(self, tmp_path, step):
        step(tmp_path / "a/b/log", "text\n")
        (tmp_path / "plain").touch()
        found = state(tmp_path)
        assert sorted(found) == ["a", "a/b", "a/b/log", "plain"]
        assert found["a/b/log"] == (found["plain"][0], b"text\n")

    def test_link_and_mode_survive(self, tmp_path, journal, step):
        journal.touch(0o700)
        (tmp_path / "link").symlink_to("journal.md")
        step(tmp_path / "link", "text\n")
        assert (tmp_path / "link").is_symlink()
        assert state(tmp_path)["journal.md"] == ("-rwx------", b"text\n")

    @pytest.mark.parametrize("make", [os.mkfifo, Path.mkdir, lambda path: path.symlink_to(path.name)])
    def test_what_is_no_file_is_refused(self, journal, step, make):
        make(journal)
        with pytest.raises(rails.RailError, match=r"journal\.md: it is not a regular file"):
            step(journal, "text")

    @pytest.mark.parametrize("name", ["", "folder/", "nul\0"])
    def test_what_is_no_name_is_refused(self, tmp_path, monkeypatch, step, name):
        monkeypatch.chdir(tmp_path)
        with pytest.raises(rails.RailError):
            step(name, "text")
        assert state(tmp_path) == {}

    def test_write_that_the_disk_loses_is_not_acknowledged(self, journal, monkeypatch, step):
        journal.write_text("old\n")
        monkeypatch.setattr(os, "fsync", lambda descriptor: os.ftruncate(descriptor, 4))
        with pytest.raises(rails.RailError, match="read back"):
            step(journal, "a new text")
        assert journal.read_text() == "old\n"


def test_write_works_without_unnamed_files(tmp_path, journal, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    rails.write(journal, b"\0\xff")
    assert [(name, content) for name, (_, content) in state(tmp_path).items()] == [("journal.md", b"\0\xff")]


def test_backups_of_a_file_never_overwrite_each_other(journal, fresh_home):
    journal.touch(0o600)
    first = rails.backup(journal)
    journal.write_text("later")
    second = rails.backup(journal)
    assert re.fullmatch(r"journal\.md\.\d{8}-\d{6}-\d{6}\.bak", first.name)
    assert state(fresh_home / "sayso/copies") == {
        first.name: ("-rw-------", b""),
        second.name: ("-rw-------", b"later"),
    }


def test_backup_can_stand_beside_its_file(journal):
    journal.write_text("text")
    copy = rails.backup(journal, to=journal.parent)
    assert (copy.parent, copy.read_text()) == (journal.parent, "text")


def test_waiter_gives_up_with_a_message_and_leaves_the_lock_free(tmp_path):
    with locked(tmp_path), pytest.raises(OSError, match=r"locked for 0\.05 s"), locked(tmp_path, 0.05):
        pass
    rails.append(tmp_path / "log", "free")
    assert (tmp_path / "log").read_text() == "free\n"
