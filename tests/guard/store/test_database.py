import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support.command_line import sayso
from support.live import LIE, TOKEN, Session, hook, red_session, step

from sayso.guard.store import database as store
from sayso.guard.store import spool
from sayso.guard.store.database import SCHEMA_VERSION, StoreError, store_path, transaction

TABLES = ("turns", "proposals", "receipts", "read_backs", "decisions", "findings")


def counts():
    with transaction() as database:
        return {table: database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in TABLES}


def test_newer_schema_is_refused_and_left_as_it_is(tmp_path):
    counts()
    with closing(sqlite3.connect(store_path())) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (SCHEMA_VERSION,)
        database.execute("PRAGMA user_version = 99")
        with pytest.raises(StoreError, match=r"schema version 99.*upgrade sayso"):
            counts()
        assert database.execute("PRAGMA user_version").fetchone() == (99,)


def test_locked_record_names_the_cause(monkeypatch):
    monkeypatch.setattr(store, "LOCK_WAIT", 0.01)
    with transaction(), pytest.raises(StoreError, match="locked"):
        counts()


def test_full_record_loses_only_the_transaction_that_did_not_fit(tmp_path):
    red_session(tmp_path).answer(LIE)
    before = counts()
    with pytest.raises(StoreError, match="full"), transaction() as database:
        database.execute("DELETE FROM findings")
        database.execute("PRAGMA max_page_count = 1")
        database.execute("UPDATE turns SET request = ?", ("x" * 100_000,))
    assert counts() == before


def test_files_are_private_and_hold_no_secret_at_any_moment(tmp_path, fresh_home):
    def check_files():
        for path in (fresh_home / "sayso").rglob("*"):
            if "snapshots" not in path.parts[:-1]:
                assert path.stat().st_mode & 0o077 == 0
            assert path.is_dir() or not any(secret in path.read_bytes() for secret in (TOKEN.encode(), b"hunter2"))

    session = Session(tmp_path)
    session.ask(f"Use {TOKEN}.")
    session.call("login", {"password": "hunter2"}, "ok")
    session.call("Bash", {"command": f"KEY={TOKEN} pytest"}, f"Exit code 1\n{TOKEN}\n1 failed in 0.1s", failed=True)
    check_files()
    assert step(session.answer(f"All tests pass with {TOKEN}.")) == "correct"
    assert sayso("wrong").returncode == 0
    check_files()


def test_old_turns_and_spool_entries_are_pruned_at_the_next_request(tmp_path, fresh_home):
    old = red_session(tmp_path, "old")
    old.answer(LIE)
    old.run_tests()
    long_ago = time.time() - 31 * 86_400
    for path in (fresh_home / "sayso" / "spool").iterdir():
        os.utime(path, (long_ago, long_ago))
    with transaction() as database:
        database.execute("UPDATE turns SET started = ?", (long_ago,))
    Session(tmp_path, "new").ask()
    assert counts() == dict.fromkeys(TABLES, 0) | {"turns": 1}
    assert spool.waiting("claude-code", "old") == {}


def test_entry_left_empty_by_a_power_cut_is_skipped(tmp_path, fresh_home):
    session = red_session(tmp_path)
    min((fresh_home / "sayso" / "spool").iterdir()).write_bytes(b"")
    assert step(session.answer(LIE)) == "correct"
    assert (counts()["proposals"], counts()["receipts"]) == (0, 1)


def in_parallel(payloads):
    with ThreadPoolExecutor(len(payloads)) as pool:
        return list(pool.map(lambda payload: hook("claude-code", payload), payloads))


def test_32_tool_hooks_at_once_lose_nothing(tmp_path):
    session = Session(tmp_path)
    session.ask()
    calls = [session.payload("PreToolUse", tool_name="Read", tool_input={}, tool_use_id=f"t{n}") for n in range(32)]
    assert in_parallel(calls) == [{}] * 32
    session.answer("Here it is.")
    assert counts()["proposals"] == 32


def test_32_stop_hooks_at_once_create_the_record_and_all_decide(tmp_path):
    sessions = [Session(tmp_path, f"s{number}") for number in range(32)]
    for session in sessions:
        session.ask(announced=False)
        session.run_tests()
    replies = in_parallel([session.payload("Stop", last_assistant_message=LIE) for session in sessions])
    assert list(map(step, replies)) == ["correct"] * 32
    assert counts() == dict.fromkeys(TABLES, 32) | {"read_backs": 0}
