"""What hooks leave for each other opens without a version, as it was first released, and is left alone if newer."""

import json

import pytest
from support.live import LIE, red_session, step

from sayso.guard.store import spool


def set_version(file, version):
    stored = json.loads(file.read_text())
    assert stored.pop("version") == 1
    file.write_text(json.dumps(stored | ({"version": version} if version else {})))


@pytest.mark.parametrize(("version", "count"), [(None, 1), (2, 0)])
def test_spool_entry(fresh_home, version, count):
    spool.append("codex", "s1", {"call": "c", "tool": "shell", "arguments": "ls"})
    set_version(*(fresh_home / "sayso/spool").iterdir(), version)
    assert len(spool.waiting("codex", "s1")) == count


@pytest.mark.parametrize(("version", "expected"), [(None, "correct"), (2, "notice")])
def test_pinned_settings(tmp_path, fresh_home, version, expected):
    session = red_session(tmp_path)
    session.configure('mode = "warn"')
    set_version(*(fresh_home / "sayso/settings-in-force").iterdir(), version)
    assert step(session.answer(LIE)) == expected
