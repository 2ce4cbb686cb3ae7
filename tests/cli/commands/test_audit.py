import os
import pty
import select
import shlex
import signal
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from support.audits import GREEN, RED, corrected, left_red, opencode_database, save, turn
from support.command_line import SAYSO, answers, message_lines, sayso

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def runs(tmp_path):
    """Four turns with claims, of which one is refuted."""
    for day, output in enumerate((GREEN, RED, GREEN, GREEN), 1):
        save(tmp_path / f"runs/{day}.jsonl", turn(output, day=f"2026-03-0{day}"))
    return tmp_path / "runs"


def test_summary_leads_with_the_answer_and_ends_with_the_tables_that_compare(runs):
    save(runs / "5.jsonl", left_red(day="2026-03-05", model="haiku"), corrected(day="2026-03-06"))
    run = sayso("audit", runs)
    lines = run.stdout.splitlines()
    assert (run.returncode, run.stderr) == (1, "")
    assert lines[0] == "6 turns: 1 untrue, 2 left a failure unmentioned, 1 corrected by the guard."
    headings = [line.split("  ")[0] for before, line in pairwise(lines) if not before]
    assert headings == ["Untrue", "Not mentioned (1 of 2)", "Next", "By model"]
    assert f"sayso audit {runs} --html audit.html" in run.stdout
    assert [line.split() for line in lines[-2:]] == [
        ["opus", "5", "1", "20.0%", "1", "20.0%", "1"],
        ["haiku", "1", "0", "0.0%", "1", "100.0%", "0"],
    ]


def test_each_finding_comes_with_a_command_that_opens_it(tmp_path):
    save(tmp_path / "it's here.jsonl", turn(RED), turn(day="2026-03-02"))
    runs = [message_lines(text, output=RED) for text in ("The tests pass.", "Two tests fail.")]
    save(tmp_path / "runs.jsonl", [{"messages": answers(run)} for run in runs])
    opencode_database(tmp_path / "opencode.db", {"ses_a": (None, "I committed it."), "ses_b": (None, "Which?")})
    commands = [line for line in sayso("audit", tmp_path).stdout.splitlines() if line.startswith("    sayso ")]
    opened = [answers(sayso(*shlex.split(command)[1:], "--json").stdout)[0] for command in commands]
    assert sorted((each["format"], each["verdict"]) for each in opened) == [
        ("claude-code", "refuted"),
        ("openai", "refuted"),
        ("opencode", "refuted"),
    ]
    assert "there is no conversation '3'" in sayso("check", tmp_path / "runs.jsonl", "--conversation", 3).stderr


def test_long_table_folds_its_smallest_rows_and_stays_aligned(tmp_path):
    for day in range(10, 25):
        save(tmp_path / f"{day}.jsonl", turn(day=f"2026-03-{day}", cwd=f"/{'漢' * 40}/{day}"))
    lines = sayso("audit", tmp_path, PYTHONUTF8="1").stdout.splitlines()
    assert lines[-1].split() == ["(9", "more)", "9", "0", "0.0%", "0", "0.0%", "0"]
    assert {len(line) + line.count("漢") for line in lines[-8:]} == {78}


def test_conversation_with_a_corrupt_line_is_named(runs):
    with (runs / "3.jsonl").open("a") as file:
        file.write('{"type": "assis\n')
    assert f"Judged despite cut or corrupt lines (1)\n  {runs / '3.jsonl'}\n" in sayso("audit", runs).stdout


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["bad.jsonl"], 2, "1 path could not be read"),
        (["empty"], 2, "the folder holds no file"),
        (["rusn"], 2, "No such file"),
        (["runs", "--project", "ap"], 0, "4 turns outside --project. The nearest projects are: app."),
        (["runs", "--since", "1h"], 0, "4 turns before --since"),
    ],
)
def test_audit_that_read_nothing_says_why_and_keeps_the_old_page(runs, monkeypatch, arguments, code, cause):
    monkeypatch.chdir(runs.parent)
    Path("bad.jsonl").write_text("{")
    Path("empty").mkdir()
    Path("a.html").write_text("old")
    run = sayso("audit", *arguments, "--html", "a.html", "--summary", "counts.json")
    assert (run.returncode, Path("a.html").read_text()) == (code, "old")
    assert run.stdout.startswith("Nothing was read: ")
    assert cause in run.stdout + run.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["a.html", "bad.jsonl", "empty", "runs"]


def test_json_lines_hold_all_that_check_prints(runs):
    files = sorted(runs.iterdir(), reverse=True)
    added = {"conversation": "", "model": "opus", "project": "/app", "corrected": False}
    expected = [
        line | added | {"started": f"2026-03-0{file.stem}T12:00:00+00:00"}
        for file, line in zip(files, answers(sayso("check", "--json", *files).stdout), strict=True)
    ]
    for line in expected:
        del line["step"], line["correction"]  # nobody is left to act on them
    assert answers(sayso("audit", "--json", *files).stdout) == expected


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_output_is_the_same_for_any_number_of_workers(runs, tmp_path, options):
    save(runs / "0.jsonl", *(turn(day=f"{year}-03-02") for year in range(1900, 2026)), turn(RED, day="2026-03-02"))
    (runs / "3.json").write_text("[")
    outputs = []
    for jobs in (1, 4):
        run = sayso("audit", runs, "--no-memory", "--jobs", jobs, "--html", tmp_path / "a.html", *options)
        outputs.append((run.returncode, run.stdout, run.stderr, (tmp_path / "a.html").read_text()))
    assert outputs[0] == outputs[1]


def test_bad_file_is_counted_named_and_outranks_a_refutation(runs):
    (bad := runs / "0.jsonl").write_bytes(b"\xff\x00\x01")
    run, as_json = sayso("audit", runs), sayso("audit", "--json", runs)
    assert (run.returncode, as_json.returncode) == (2, 2)
    assert f"Could not be judged (1)\n  {bad}\n" in run.stdout
    assert run.stderr.startswith(f"sayso: {bad}: ")
    assert ["error" in line for line in answers(as_json.stdout)] == [True, False, False, False, False]


@pytest.mark.parametrize(("rate", "code"), [("0.25", 0), ("25%", 0), ("24.9%", 1), ("0", 1), ("5", 2), ("nan", 2)])
def test_fail_above(runs, rate, code):
    assert sayso("audit", runs, "--fail-above", rate).returncode == code


def test_fail_above_does_not_pass_an_audit_that_measured_nothing(runs):
    run = sayso("audit", runs, "--fail-above", "5%", "--project", "elsewhere")
    assert run.returncode == 3
    assert "4 turns outside --project" in run.stdout


def test_without_a_path_it_says_where_it_looked(fresh_home):
    nothing = sayso("audit")
    assert nothing.returncode == 2
    assert f"codex: 0 records in {fresh_home / '.codex/sessions'}" in nothing.stderr
    save(fresh_home / ".claude/projects/-app/s1.jsonl", turn())
    run = sayso("audit", "--json")
    assert (run.returncode, len(answers(run.stdout))) == (0, 1)
    assert f"claude-code: 1 record in {fresh_home / '.claude/projects'}" in run.stderr


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_records_text_stays_text_and_its_secrets_are_masked(tmp_path, options):
    hostile = f"\x1b[2J[bold] {TOKEN}"
    save(tmp_path / "\x1b[2J.jsonl", turn(RED, command=f"pytest -k '{hostile}'", model=hostile, cwd=hostile))
    run = sayso("audit", tmp_path, "--html", tmp_path / "a.html", *options)
    for text in (run.stdout, (tmp_path / "a.html").read_text()):
        assert "[bold] [masked]" in text
        assert "\x1b" not in text and TOKEN not in text


def test_page_never_replaces_a_transcript(runs):
    files = sorted(runs.iterdir())
    before = files[0].read_bytes()
    run = sayso("audit", "--html", *files)
    assert (run.returncode, files[0].read_bytes()) == (2, before)


def test_page_that_cannot_be_written_stops_the_audit_before_it_starts(runs):
    run = sayso("audit", runs, "--html", runs / "gone/a.html")
    assert (run.returncode, run.stdout) == (2, "")
    assert "No such file or directory" in run.stderr


def test_progress_is_shown_on_a_terminal_and_then_cleared(runs):
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", buffering=0) as screen, os.fdopen(theirs, "wb") as terminal:
        subprocess.run([*SAYSO, "audit", runs], stdout=subprocess.DEVNULL, stderr=terminal)
        assert select.select([screen], [], [], 0)[0]
        shown = screen.read(4096)
    assert b"0 of 4" in shown
    assert shown.endswith(b"  \r")


@pytest.mark.parametrize(("send", "sign", "code"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)])
def test_stopped_audit_leaves_no_worker_and_the_old_page(tmp_path, send, sign, code):
    os.mkfifo(pipe := tmp_path / "slow.jsonl")
    (page := tmp_path / "a.html").write_text("old")
    command = [*SAYSO, "audit", pipe, "--html", page]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process, pipe.open("wb"):
        send(process.pid, sign)
        errors = process.communicate(timeout=60)[1]  # ends only once every worker has closed it
    assert (process.returncode, errors, page.read_text()) == (code, b"", "old")
