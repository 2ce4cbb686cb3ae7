import json
import os
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from support.audits import GREEN, RED, left_red, opencode_database, save, turn
from support.command_line import sayso

from sayso import home
from sayso.auditing import memory
from sayso.auditing.auditor import Auditor
from sayso.auditing.discovery import discover
from sayso.auditing.memory import Memory, forget_unused, open_memory
from sayso.auditing.results import Job
from sayso.auditing.selection import select
from sayso.second_opinion.opinions import Opinion

TOKEN = "ghp_" + "a1B2" * 9


def audit(path, *, code="1", since=None, project=None, describe=None):
    """Each turn's verdict, and how many jobs had to be judged."""
    auditor = Auditor(select(since, project), describe, Memory(code))
    tasks = [auditor.shortcut(job) for job in ([path] if isinstance(path, Job) else discover([str(path)]))]
    outcomes = [auditor.judge(task) if isinstance(task, Job) else task for task in tasks]
    verdicts = [each.result.verdict for outcome in outcomes for each in outcome.turns]
    return verdicts, sum(isinstance(task, Job) for task in tasks)


def entries():
    return list(Path(home.home(), "audit").iterdir())


def test_only_new_and_changed_files_are_judged(tmp_path):
    save(tmp_path / "a.jsonl", turn(RED))
    save(tmp_path / "b.jsonl", turn())
    assert [audit(tmp_path), audit(tmp_path)] == [(["refuted", "verified"], judged) for judged in (2, 0)]
    save(tmp_path / "b.jsonl", turn(), turn(RED, day="2026-03-02"))
    save(tmp_path / "c.jsonl", turn())
    assert audit(tmp_path) == (["refuted", "verified", "refuted", "verified"], 2)


def test_change_that_keeps_the_size_and_the_time_is_seen(tmp_path):
    path = save(tmp_path / "a.jsonl", turn("3 passed in 0.10s"))
    before = path.stat()
    audit(path)
    while path.stat().st_ctime_ns == before.st_ctime_ns:  # the clock of a file system is coarse
        save(path, turn("3 failed in 0.10s"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (path.stat().st_size, audit(path)) == (before.st_size, (["refuted"], 1))


def test_file_beside_the_transcript_counts_when_it_appears_or_changes(tmp_path):
    pointer = "Output too large (50KB). Full output saved to: /x/s1/tool-results/b1.txt"
    path = save(tmp_path / "s1.jsonl", turn(f"<persisted-output>\n{pointer}\n</persisted-output>"))
    audit(path)
    (output := tmp_path / "s1/tool-results/b1.txt").parent.mkdir(parents=True)
    for text, verdict in ((RED, "refuted"), (GREEN, "verified")):
        output.write_text(text)
        assert [audit(path), audit(path)] == [([verdict], 1), ([verdict], 0)]


def test_change_of_the_projects_settings_judges_afresh(tmp_path):
    path = save(tmp_path / "a.jsonl", turn("", command="frobnicate", cwd=str(tmp_path)))
    assert audit(path) == (["unmeasured"], 1)
    (tmp_path / ".sayso").mkdir()
    (tmp_path / ".sayso/settings.toml").write_text('[commands]\ntests = "frobnicate"')
    assert audit(path) == (["verified"], 1)


def test_other_code_or_another_opinion_judges_afresh(tmp_path):
    path = str(save(tmp_path / "a.jsonl", turn(RED)))
    assert [audit(path, code=code)[1] for code in "1122"] == [1, 0, 1, 0]
    cleared = Job(path=path, origin="named", opinions={(1, 1): Opinion(state="read", clears=True)})
    assert [audit(each, code="2") for each in (cleared, cleared, path)] == [
        (["unmeasured"], 1),
        (["unmeasured"], 0),
        (["refuted"], 1),
    ]


def test_any_change_of_the_source_is_other_code(tmp_path, monkeypatch):
    monkeypatch.setattr(memory.home, "__file__", str(tmp_path / "home.py"))
    (rule := tmp_path / "verdicts/rule.py").parent.mkdir()
    codes = []
    for text in ("a = 1", "a = 2", "a = 1"):
        rule.write_text(text)
        codes.append(open_memory().code)
    assert codes[0] == codes[2] != codes[1]


def test_one_entry_serves_every_selection(tmp_path):
    path = save(tmp_path / "a.jsonl", turn(RED), turn(day="2026-03-09"))
    assert [audit(path, project="elsewhere"), audit(path, project="elsewhere")] == [([], 1), ([], 0)]
    assert audit(path, since="2026-03-05") == (["verified"], 1)
    assert [audit(path), audit(path, project="elsewhere")] == [(["refuted", "verified"], 0), ([], 0)]


def test_entry_without_details_does_not_serve_a_page(tmp_path):
    path = save(tmp_path / "a.jsonl", turn())
    page = lambda transcript, audited: "{}"  # noqa: E731
    assert [audit(path, describe=each)[1] for each in (None, page, page, None)] == [1, 1, 0, 0]


def test_in_a_database_only_the_session_that_changed_is_judged(tmp_path):
    path = opencode_database(tmp_path / "opencode.db", dict.fromkeys("ab", (None, "I committed it.")))
    assert audit(path) == (["refuted", "refuted"], 2)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE part SET data = ? WHERE id = 'b-1'", [json.dumps({"type": "text", "text": "Which?"})])
    assert audit(path) == (["refuted", "no_claims"], 1)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:50] + b"?!" + data[52:]]
)
def test_damaged_entry_is_replaced(tmp_path, damage):
    audit(path := save(tmp_path / "a.jsonl", turn(RED)))
    (entry,) = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [audit(path), audit(path)] == [(["refuted"], 1), (["refuted"], 0)]


def test_home_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    path = save(tmp_path / "a.jsonl", turn(RED))
    monkeypatch.setenv("SAYSO_HOME", str(path))
    assert audit(path) == audit(path) == (["refuted"], 1)


def test_unused_entries_go_when_the_record_does(tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.jsonl", turn())
    audit(tmp_path)
    for entry in entries():
        os.utime(entry, (0, 0))
    audit(tmp_path / "a.jsonl")
    forget_unused()
    assert (len(entries()), audit(tmp_path / "a.jsonl")[1]) == (1, 0)


def test_memory_is_private_holds_no_secret_and_changes_no_output(tmp_path, monkeypatch):
    secret = turn(f"{TOKEN}\n{RED}", f"All tests pass with {TOKEN}.", command=f"pytest -k {TOKEN}", request=TOKEN)
    save(tmp_path / "runs/a.jsonl", secret, left_red("2026-03-02"))
    save(tmp_path / "runs/fork.jsonl", secret, turn(day="2026-03-03"))
    monkeypatch.chdir(tmp_path)

    def outputs(*options):
        run = sayso("audit", "runs", "--json", "--html", "a.html", *options)
        return run.returncode, run.stdout, run.stderr, Path("a.html").read_text()

    without = outputs("--no-memory")
    assert not Path(home.home(), "audit").exists()
    assert outputs() == outputs() == without
    assert [each.stat().st_mode & 0o077 for each in (*entries(), entries()[0].parent)] == [0, 0, 0]
    assert not any(TOKEN.encode() in zlib.decompress(each.read_bytes()) for each in entries())

    command = [sys.executable, "-X", "importtime", "-m", "sayso", "audit", tmp_path / "runs"]
    again = subprocess.run(command, capture_output=True, text=True)
    assert f"sayso check {tmp_path}/runs/a.jsonl --turn 1" in again.stdout  # as it is named now
    assert "sayso.verdicts" not in again.stderr
