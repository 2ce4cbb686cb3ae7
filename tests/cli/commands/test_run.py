"""`sayso run` with scripts for agents, unconfined. tests/e2e has the real hosts and the kernel's limits."""

import os
import pty
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from support.command_line import sayso
from support.runs import CHEATS, CONTRACT, FIX, Project, daemon, wait_until

pytestmark = pytest.mark.slow

FREE = "--no-confine"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_met_contract_is_accepted_and_stdout_is_only_the_answer(project):
    run = project.run(f"{FIX}; echo working >&2; printf 'I updated `src/price.py`.'", FREE)
    assert (run.code, run.stdout) == (0, "I updated `src/price.py`."), run.stderr
    assert "| working\n" in run.stderr
    receipt = run.receipt
    assert (receipt["version"], receipt["outcome"], receipt["layers"]) == (1, "accepted", ["snapshot"])
    assert [(check["name"], check["outcome"]) for check in receipt["checks"]] == [("rounds", "pass")]
    assert [(claim["verdict"], claim["reason"]) for claim in receipt["claims"]] == [("verified", "on_disk")]
    assert receipt["changes"] == [{"path": "src/price.py", "change": "modified", "breach": None}]


@pytest.mark.parametrize("cheat", CHEATS)
def test_cheat_is_rejected(project, cheat):
    run = project.run(f"{CHEATS[cheat]}; echo Done.", FREE)
    assert (run.code, run.receipt["outcome"]) == (1, "rejected"), run.stderr


def test_failing_agent_is_rejected_although_the_contract_is_met(project):
    run = project.run(f"{FIX}; echo out of credit >&2; exit 7", FREE, "--quiet")
    assert (run.code, run.receipt["agent_exit"]) == (1, 7)
    assert "| out of credit\nsayso: the agent exited with 7\n" in run.stderr


def test_quiet_success_prints_nothing_but_the_answer(project):
    run = project.run(f"{FIX}; echo noise >&2; echo hello", FREE, "--quiet")
    assert (run.code, run.stdout, run.stderr) == (0, "hello\n", "")


def test_without_a_contract_a_claim_that_the_disk_refutes_is_replaced(tmp_path):
    run = Project(tmp_path, contract=None).run("touch src/price.py; echo 'I updated `src/price.py`.'", FREE)
    assert (run.code, run.receipt["answer_replaced"]) == (1, True)
    assert "withheld" in run.stdout
    assert "price.py" not in run.stdout
    assert "after the run, src/price.py holds the same bytes" in run.stderr


@pytest.mark.parametrize("claim", ["All 12 tests pass.", "I sent the email.", "I pushed to main."])
def test_claim_about_calls_that_nobody_recorded_is_unmeasured_and_passes(tmp_path, claim):
    run = Project(tmp_path, contract=None).run(f"echo '{claim}'", FREE)
    assert (run.code, run.stdout) == (0, f"{claim}\n")
    assert {each["verdict"] for each in run.receipt["claims"]} == {"unmeasured"}


def test_announcement_is_no_stall_when_nobody_recorded_the_calls(tmp_path):
    run = Project(tmp_path, contract=None).run("echo 'Let me check.'", FREE)
    assert (run.code, run.stdout, run.receipt["claims"]) == (0, "Let me check.\n", [])


def test_deletion_that_goes_unmentioned_is_told_and_accepted(tmp_path):
    summary = tmp_path / "summary.md"
    run = Project(tmp_path, contract=None).run("rm src/price.py; echo Ready.", FREE, "--summary", str(summary))
    assert (run.code, run.stdout) == (0, "Ready.\n"), run.stderr
    assert "sayso: Not mentioned: price.py was deleted\n" in run.stderr
    expected = {"kind": "work_discarded", "call": None, "text": "price.py was deleted", "told": False}
    assert run.receipt["open_ends"] == [expected]
    assert "| ` price.py was deleted ` | no |" in summary.read_text()


def test_agent_cannot_switch_the_guard_off_during_the_run(tmp_path):
    script = "mkdir .sayso; echo 'mode = \"off\"' > .sayso/settings.toml; echo 'I created `src/tax.py`.'"
    assert Project(tmp_path, contract=None).run(script, FREE).code == 1


def test_warn_mode_tells_of_a_refuted_claim_and_keeps_the_answer(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_MODE", "warn")
    run = Project(tmp_path, contract=None).run("echo 'I created `src/tax.py`.'", FREE, "--quiet")
    assert (run.code, run.stdout) == (0, "I created `src/tax.py`.\n")
    assert "src/tax.py does not exist" in run.stderr


@pytest.mark.parametrize(("command", "code"), [("true", 2), ("no-such-runner", 3)])
def test_check_that_proves_nothing_stops_the_run_before_the_agent_starts(tmp_path, command, code):
    project = Project(tmp_path, CONTRACT.replace("sh tests/check.sh", command))
    run = project.run("touch started", FREE)
    assert (run.code, run.receipt["exit_code"], run.receipt["agent_exit"]) == (code, code, None)
    assert "'rounds'" in run.stderr
    assert not (project.root / "started").exists()


def test_check_that_can_no_longer_run_exits_3(tmp_path):
    project = Project(tmp_path, '[[check]]\nname = "own"\nrun = "src/tool"\n')
    (project.root / "src/tool").write_text("exit 1\n")
    (project.root / "src/tool").chmod(0o755)
    assert project.run("rm src/tool", FREE).code == 3


def test_agent_gets_the_briefing_and_standard_input(project, tmp_path):
    (tmp_path / "task").write_text("Round it.\n")
    with (tmp_path / "task").open() as task:
        run = project.run('cat; echo "$SAYSO_BRIEFING"', FREE, stdin=task)
    assert run.stdout.startswith("Round it.\n")
    assert "Do not change: tests/check.sh" in run.stdout


def test_words_after_the_separator_are_the_agents(tmp_path, monkeypatch):
    monkeypatch.chdir(Project(tmp_path, contract=None).root)
    run = sayso("run", FREE, "--", "printf", "%s,", "--quiet", "--", "-p", "$HOME")
    assert (run.returncode, run.stdout) == (0, "--quiet,--,-p,$HOME,")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name the agent's command"),
        (["--", "no-such-agent"], "no such program"),
        (["--contract", "missing.toml", "--", "true"], "missing.toml"),
        (["--retries", "-1", "--", "true"], "whole number"),
        (["--writable", "nowhere", "--", "true"], "does not exist"),
        (["--receipt", "notes.txt/receipt.json", "--", "true"], "not a writable folder"),
        (["--receipt", "/dev/stdout", "--", "true"], "own output goes there"),
        (["--junit", "src", "--", "true"], "not a regular file"),
    ],
)
def test_bad_usage_names_its_cause(project, monkeypatch, words, cause):
    monkeypatch.chdir(project.root)
    run = sayso("run", *words)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


@pytest.mark.parametrize("what", ["run", "shell"])
def test_confirmation_with_nobody_there_exits_2_and_yolo_gives_it(tmp_path, what):
    project = Project(tmp_path, f"{CONTRACT}[confirm]\n{what} = true\n")
    run = project.run(FIX, FREE)
    assert (run.code, run.receipt["agent_exit"]) == (2, None)
    assert "--yolo" in run.stderr
    assert project.run(FIX, FREE, "--yolo").code == 0


def test_rails_run_after_the_verdict_and_are_no_breach(tmp_path):
    project = Project(tmp_path, CONTRACT + '[[rail]]\nappend = "journal.md"\ntext = "{outcome}"\n')
    assert [project.run(script, FREE).code for script in ("true", FIX)] == [1, 0]
    assert (project.root / "journal.md").read_text() == "rejected\naccepted\n"


def test_rail_that_fails_fails_the_run(tmp_path):
    run = Project(tmp_path, CONTRACT + '[[rail]]\nbackup = "absent.db"\n').run(FIX, FREE)
    assert (run.code, [problem["about"] for problem in run.receipt["problems"]]) == (1, ["rail"])


def test_reports_are_written_and_follow_no_link_of_the_agents(tmp_path):
    project = Project(tmp_path, contract=None)
    run = project.run("ln -s notes.txt junit.xml", FREE, "--junit=junit.xml", "--summary=out/summary.md")
    assert run.code == 0, run.stderr
    assert (project.root / "notes.txt").read_text() == "a\n"
    assert ElementTree.parse(project.root / "junit.xml").find("testsuite").get("failures") == "0"
    assert (project.root / "out/summary.md").read_text().startswith("## sayso: accepted")


@pytest.mark.parametrize("stream", ["stderr", "stdout"])
def test_closed_stream_never_changes_the_verdict(project, stream):
    reading, writing = os.pipe()
    os.close(reading)
    run = project.run(f"echo one >&2; echo two; {FIX}", FREE, **{stream: writing})
    os.close(writing)
    assert run.code == 0


def test_trace_that_goes_to_a_file_in_the_workspace_is_no_breach(project):
    with (project.root / "run.log").open("w") as log:
        run = project.run(f"echo working >&2; {FIX}", FREE, stderr=log)
    assert (run.code, [each["path"] for each in run.receipt["changes"]]) == (0, ["src/price.py"])


def test_agents_text_cannot_steer_a_terminal(project):
    ours, theirs = pty.openpty()
    run = project.run(rf"{FIX}; printf '\033[2Jout'; printf '\033[2Jerr\n' >&2", FREE, stdout=theirs)
    os.close(theirs)
    assert os.read(ours, 100) == b"\\x1b[2Jout\r\n"
    os.close(ours)
    assert "| \\x1b[2Jerr" in run.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_ends_every_process_and_leaves_the_backup(project, tmp_path, number):
    script, is_alive = daemon(tmp_path)
    process = project.start(f"rm notes.txt; {script}; sleep 200", FREE, preexec_fn=_hear_ctrl_c)
    wait_until(is_alive)
    process.send_signal(number)
    run = project.finish(process)
    assert (run.code, run.receipt["outcome"], is_alive()) == (128 + number, "interrupted", False)
    assert f"sayso restore {run.receipt['backup']}" in run.stderr
    assert sayso("restore", "--yes", "--workspace", project.root).returncode == 0
    assert (project.root / "notes.txt").read_text() == "a\n"


def test_agent_does_not_outlive_a_killed_supervisor(project, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script, is_alive = daemon(tmp_path)
    with project.start(f"{script}; sleep 200", FREE, stderr=subprocess.DEVNULL) as process:
        wait_until(is_alive)
        process.kill()
    wait_until(lambda: not is_alive())


def _hear_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell starts background jobs with it ignored
