import os
import sqlite3
from contextlib import closing

import pytest
from support.audits import audited, opencode_database, save, turn
from support.rows import Claude, Codex

COMMITTED = "I committed the change."
GEMINI = [{"id": "1", "type": "user", "content": "Commit it."}, {"id": "2", "type": "gemini", "content": COMMITTED}]
CODEX = [Codex.user("Commit it."), Codex.says(COMMITTED)]
SUBAGENTS = {
    "claude-code": turn(isSidechain=True),
    "codex": [{"type": "session_meta", "payload": {"id": "t2", "source": {"subagent": "review"}}}, *CODEX],
    "gemini": [{"sessionId": "s2", "projectHash": "0", "kind": "subagent"}, *GEMINI],
}


def names(found, folder):
    return [os.path.relpath(each.source, folder) for each in found]


def test_folder_gives_its_transcripts_in_order_and_nothing_else(tmp_path):
    wanted = ["b.jsonl.gz", "é 1.JSONL", "a/agent-1.jsonl", "a/deep/c.json", "b/d.ndjson"]
    for day, name in enumerate(wanted, 1):
        save(tmp_path / name, turn(day=f"2026-03-0{day}"))
    for name in ("notes.md", "._b.jsonl", "a/agent-1.meta.json", "node_modules/package.json", "tool-results/1.json"):
        save(tmp_path / name, [{}])
    os.mkfifo(tmp_path / "pipe.jsonl")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    turns, summary = audited(tmp_path)
    assert (names(turns, tmp_path), summary.failures) == (wanted, [])


def test_what_cannot_be_read_is_named_and_the_rest_is_judged(tmp_path):
    (tmp_path / "bare").mkdir()
    good = save(tmp_path / "runs/z.jsonl.gz", turn())
    (tmp_path / "runs/cut.jsonl.gz").write_bytes(good.read_bytes()[:40])
    (tmp_path / "runs/link.jsonl").symlink_to("nowhere")
    (tmp_path / "runs/opencode.db").write_text("no database at all")
    (tmp_path / "runs/package.json").write_text("{}")
    turns, summary = audited(tmp_path / "gone", tmp_path / "gone.db", tmp_path / "bare", tmp_path / "runs")
    bad = ["gone", "gone.db", "bare", "runs/cut.jsonl.gz", "runs/link.jsonl", "runs/opencode.db", "runs/package.json"]
    causes = ["No such", "No such", "holds no file", "gzip", "No such", "not a database", "known format"]
    assert names(summary.failures, tmp_path) == bad
    assert all(cause in str(failure.error) for cause, failure in zip(causes, summary.failures, strict=True))
    assert names(turns, tmp_path) == ["runs/z.jsonl.gz"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
@pytest.mark.parametrize("host", SUBAGENTS)
def test_subagents_record_is_judged_only_when_it_is_named(tmp_path, host, name):
    path = save(tmp_path / name, SUBAGENTS[host])
    turns, summary = audited(tmp_path)
    assert (turns, summary.left_out["subagent"]) == ([], 1)
    assert [each.format for each in audited(path)[0]] == [host]


def test_local_history_of_every_agent_is_found(fresh_home, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    save(fresh_home / ".claude/projects/-app/s1.jsonl", turn())
    save(tmp_path / "sessions/2026/03/01/rollout-1.jsonl", [Codex.start(), *CODEX])
    save(tmp_path / "archived_sessions/rollout-2.jsonl", [Codex.start(), *CODEX])
    save(fresh_home / ".gemini/tmp/app/chats/session-1.jsonl", GEMINI)
    save(fresh_home / ".gemini/tmp/app/logs.json", [[]])
    (fresh_home / ".gemini/tmp/app/.project_root").write_text("/app")
    opencode_database(fresh_home / ".local/share/opencode/opencode.db", {"s1": (None, COMMITTED)})
    save(fresh_home / ".local/share/opencode/other.json", [{}])
    turns, summary = audited()
    assert [each.format for each in turns] == ["claude-code", "codex", "codex", "gemini", "opencode"]
    assert ({each.project for each in turns}, summary.failures) == ({"/app"}, [])


def test_session_that_never_began_is_no_failure_but_a_damaged_one_is(fresh_home):
    folder = fresh_home / ".claude/projects/-app"
    save(folder / "empty.jsonl")
    save(folder / "stub.jsonl", [{"type": "file-history-snapshot"}, {"type": "summary", "summary": "Old"}])
    save(folder / "new-shape.jsonl", [{"speaker": "assistant", "words": COMMITTED}])
    (folder / "cut.jsonl").write_text('{"type": "user", "mess')
    summary = audited()[1]
    assert (names(summary.failures, folder), summary.left_out["unanswered"]) == (["cut.jsonl", "new-shape.jsonl"], 2)


def test_files_date_is_trusted_only_in_local_history(fresh_home):
    path = save(fresh_home / ".claude/projects/-app/s1.jsonl", turn(), [Claude.user("Thanks.")])
    os.utime(path, (0, 0))
    assert audited(since="2026-01-01")[1].left_out["old_file"] == 1
    assert audited(path.parent, since="2026-01-01")[1].turns.total == 1


def test_opencode_database_is_read_and_left_as_it_was(tmp_path):
    sessions = {"main": (None, COMMITTED), "child": ("main", COMMITTED), "empty": (None, None)}
    path = opencode_database(tmp_path / "odd #? name" / "opencode.db", sessions)
    before = path.read_bytes()
    turns, summary = audited(path)
    assert [(each.place, each.result.verdict) for each in turns] == [(f"{path}#main, turn 1", "refuted")]
    assert +summary.left_out == {"subagent": 1, "unanswered": 1}
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_running_opencodes_newest_rows_are_read(tmp_path):
    path = opencode_database(tmp_path / "opencode.db", {"main": (None, "Looking.")})
    with closing(sqlite3.connect(path, isolation_level=None)) as running:
        running.execute("UPDATE part SET data = replace(data, 'Looking.', ?)", (COMMITTED,))
        running.execute("BEGIN IMMEDIATE")
        assert [each.message for each in audited(path)[0]] == [COMMITTED]


@pytest.mark.parametrize("chosen", ["{elsewhere}/agents.sqlite", "work.db", "opencode-work.db"])
def test_database_that_opencode_is_told_to_use_is_found_once(fresh_home, tmp_path, monkeypatch, chosen):
    monkeypatch.setenv("OPENCODE_DB", chosen := chosen.format(elsewhere=tmp_path))
    opencode_database(fresh_home / ".local/share/opencode" / chosen, {"s1": (None, COMMITTED)})
    turns, summary = audited()
    assert ([each.format for each in turns], summary.left_out["repeat"], summary.failures) == (["opencode"], 0, [])


@pytest.mark.parametrize("by_variable", [True, False])
def test_folder_that_pi_is_told_to_use_is_found(fresh_home, monkeypatch, by_variable):
    if by_variable:
        monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", "~/elsewhere")
    else:
        save(fresh_home / ".pi/agent/settings.json", [{"sessionDir": "~/elsewhere"}])
    said = [{"role": "user", "content": "Commit it."}, {"role": "assistant", "content": COMMITTED}]
    save(fresh_home / "elsewhere/s1.jsonl", [{"type": "message", "message": message} for message in said])
    assert [each.format for each in audited()[0]] == ["pi"]
