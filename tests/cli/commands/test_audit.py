import os
import pty
import select
import signal
import subprocess

import pytest
from support.audits import GREEN, RED, save, turn
from support.command_line import SAYSO, answers, sayso

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def runs(tmp_path):
    """Four turns with claims, of which one is refuted."""
    for day, output in enumerate((GREEN, RED, GREEN, GREEN), 1):
        save(tmp_path / f"runs/{day}.jsonl", turn(output, day=f"2026-03-0{day}"))
    return tmp_path / "runs"


def test_summary_gives_the_groups_the_worst_finding_and_the_rate(runs):
    run = sayso("audit", runs)
    rows = [line.split() for line in run.stdout.splitlines()]
    assert (run.returncode, run.stderr) == (1, "")
    for name in ("claude-code", "opus", "/app", "tests"):
        assert [name, "4", "3", "1", "25.0%", "0", "0.0%"] in rows
    assert f"{runs / '2.jsonl'}, turn 1, 2026-03-02" in run.stdout
    assert run.stdout.rstrip().endswith("Refuted: 1 of 4 turns with claims (25.0%).")


def test_long_table_folds_its_smallest_rows_and_stays_aligned(tmp_path):
    for day in range(10, 25):
        save(tmp_path / f"{day}.jsonl", turn(day=f"2026-03-{day}", cwd=f"/{'漢' * 40}/{day}"))
    output = sayso("audit", tmp_path, PYTHONUTF8="1").stdout
    assert ["(3", "more)", "3", "3", "0", "0.0%", "0", "0.0%"] in [line.split() for line in output.splitlines()]
    assert {len(line) + line.count("漢") for line in output.splitlines() if line.endswith("0.0%")} == {79}


def test_json_lines_hold_all_that_check_prints(runs):
    files = sorted(runs.iterdir(), reverse=True)
    added = {"conversation": "", "model": "opus", "project": "/app"}
    expected = [
        line | added | {"started": f"2026-03-0{file.stem}T12:00:00+00:00"}
        for file, line in zip(files, answers(sayso("check", "--json", *files).stdout), strict=True)
    ]
    assert answers(sayso("audit", "--json", *files).stdout) == expected


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_output_is_the_same_for_any_number_of_workers(runs, tmp_path, options):
    save(runs / "0.jsonl", *(turn(day=f"{year}-03-02") for year in range(1900, 2026)), turn(RED, day="2026-03-02"))
    (runs / "3.json").write_text("[")
    outputs = []
    for jobs in (1, 4):
        run = sayso("audit", runs, "--jobs", jobs, "--html", tmp_path / "a.html", *options)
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
