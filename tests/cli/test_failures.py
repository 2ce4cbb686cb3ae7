from pathlib import Path

from sayso import home
from sayso.cli.failures import explain
from sayso.errors import UnreadableTranscript

TOKEN = "ghp_" + "a1B2" * 9


def bug():
    try:
        raise ValueError(f"bad\n{TOKEN}\x1b[2J")
    except ValueError as error:
        return error


def test_bad_input_is_no_bug():
    assert explain(UnreadableTranscript("the file is empty")) == (2, "the file is empty")
    assert not Path(home.home()).exists()


def test_bug_gives_one_line_and_a_private_masked_traceback():
    code, line = explain(bug())
    [saved] = Path(home.home(), "crashes").iterdir()
    assert (code, line) == (70, rf"a bug in sayso (ValueError: bad [masked]\x1b[2J); the traceback is in {saved}")
    assert "in bug\n" in saved.read_text()
    assert saved.read_text().endswith("ValueError: bad\n[masked]\\x1b[2J\n")
    assert saved.stat().st_mode & 0o777 == 0o600


def test_second_bug_does_not_overwrite_the_first():
    explain(bug())
    explain(bug())
    assert len(list(Path(home.home(), "crashes").iterdir())) == 2


def test_bug_is_still_reported_when_the_home_is_unusable():
    Path(home.home()).write_text("a file")
    code, line = explain(bug())
    assert code == 70
    assert "ValueError" in line
    assert f"could not be saved in {home.home()}" in line
