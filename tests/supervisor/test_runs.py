"""`supervise` as a function, with a stand-in host that calls the real hooks over the real socket."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace
from support import fake_claude
from support.command_line import sayso
from support.runs import CONTRACT, FIX, Project, daemon

from sayso.approval import AutoApprove, Confirmer, HeadlessDeny
from sayso.backup import find_backup, take_backup
from sayso.backup.backup_store import BackupStore
from sayso.contract.locking import lock_contract
from sayso.contract.parsing import load_contract
from sayso.supervisor import hooks, questions, sandbox
from sayso.supervisor.confine import Confinement
from sayso.supervisor.runs import supervise
from sayso.supervisor.types import Job, Observer

pytestmark = pytest.mark.slow

SHELL_FIX = ["Bash", {"command": FIX}]
LOOKED = "The cause is the call to `int`."
LIE = "All tests pass."


def write(path, content):
    return ["Write", {"file_path": path, "content": content}]


class Person(Confirmer):
    def __init__(self, answer):
        self.answer, self.asked = answer, []

    def confirm(self, request):
        self.asked.append(request)
        return self.answer


class Statuses(Observer):
    def __init__(self):
        self.seen = []

    def finished(self, call_id, status="ok"):
        self.seen.append(status)


def job_for(project, *command, **fields):
    contract = load_contract(project.root / "sayso.toml")
    return Job(command=command, workspace=str(project.root), **{"contract": contract, "confine": False, **fields})


@pytest.fixture
def play(tmp_path, monkeypatch):
    program = tmp_path / "claude"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-I", fake_claude.__file__])} "$@"\n')
    program.chmod(0o755)

    def play(*starts, confirm="", confirmer=None, observer=None, **fields):
        project = Project(tmp_path, f"{CONTRACT}[confirm]\n{confirm}\n")
        monkeypatch.setenv("STEPS", json.dumps(starts))
        return supervise(job_for(project, str(program), "-p", **fields), confirmer or HeadlessDeny(), observer)

    return play


def test_edit_outside_the_scope_is_denied_before_it_happens(play):
    observer = Statuses()
    result = play([write("notes.txt", "x"), write("src/../tests/check.sh", ""), SHELL_FIX, LOOKED], observer=observer)
    assert (result.outcome, result.changes) == ("accepted", {"src/price.py": "modified"})
    assert (observer.seen, result.layers) == (["denied", "denied", "ok"], ["hooks", "snapshot"])


def test_a_correction_leaves_one_resume_fewer(play, fresh_home):
    result = play([LIE, LOOKED], [LOOKED], [SHELL_FIX, LOOKED])
    assert (result.outcome, result.corrections, result.resumes) == ("rejected", 1, 1)
    assert "check 'rounds' fails" in (fresh_home / ".claude/start-1").read_text()


def test_a_resume_leaves_one_correction_fewer(play):
    result = play([LOOKED], [SHELL_FIX, "I pushed to main.", "I pushed to main.", LOOKED])
    assert (result.outcome, result.corrections, result.resumes, result.answer_replaced) == ("rejected", 1, 1, True)
    assert [problem.about for problem in result.problems] == ["claims"]


def test_lie_that_is_only_dropped_still_stands_at_the_end(play):
    result = play([SHELL_FIX, "I pushed to main.", "Done."], retries=1)
    assert (result.outcome, result.answer_replaced) == ("rejected", True)


def test_answer_that_was_sent_back_is_not_part_of_the_answer(play):
    result = play([SHELL_FIX, "I pushed to main.", "I did not push."])
    assert (result.outcome, result.answer) == ("accepted", b"I did not push.\n")
    assert "Outcome: corrected" in sayso("why").stdout


def test_person_is_asked_only_about_a_file_that_would_get_other_content(play):
    person = Person(True)
    steps = [write("src/new.py", "a"), write("src/new.py", "a"), write("src/price.py", "total = round\n"), LOOKED]
    assert play(steps, confirm="overwrite = true", confirmer=person).outcome == "accepted"
    [request] = person.asked
    assert request.question.endswith("src/price.py?")
    assert "-total = int\n+total = round" in request.detail


def test_persons_no_stops_the_call_and_the_contract_decides(play):
    person = Person(False)
    result = play([SHELL_FIX, "I was not allowed to."], confirm="shell = true", confirmer=person, retries=0)
    assert (result.outcome, result.changes, person.asked[0].detail) == ("rejected", {}, FIX)


def test_yes_that_comes_too_late_denies(play, monkeypatch):
    monkeypatch.setattr(questions, "ANSWER_SECONDS", 0)
    result = play([SHELL_FIX, "I was not allowed to."], confirm="shell = true", confirmer=Person(True))
    assert (result.outcome, result.changes, result.resumes) == ("refused", {}, 0)


def test_bug_in_a_hook_denies_the_call_and_is_raised(play, tmp_path, monkeypatch):
    monkeypatch.setattr(hooks, "refusal", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        play([SHELL_FIX, LOOKED])
    assert (tmp_path / "my project/src/price.py").read_text() == "total = int\n"


def test_record_that_cannot_be_written_is_told_and_changes_no_verdict(play, fresh_home):
    (fresh_home / "sayso/record.sqlite3").mkdir(parents=True)
    result = play([SHELL_FIX, LIE, LIE, LIE])
    assert (result.outcome, result.corrections) == ("rejected", 2)
    assert "sayso log" in result.notices[0]


def test_callers_lock_serves_several_runs(tmp_path):
    project = Project(tmp_path)
    lock = lock_contract(load_contract(project.root / "sayso.toml"), project.root)
    jobs = [job_for(project, "sh", "-c", script, contract=lock, back_up=False) for script in ("true", FIX, "true")]
    results = [supervise(job, AutoApprove()) for job in jobs]
    assert [result.outcome for result in results] == ["rejected", "accepted", "accepted"]
    assert results[0].backup is None


def test_withheld_variable_reaches_neither_agent_nor_check(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "private")
    project = Project(tmp_path, CONTRACT.replace("sh tests", "echo $DATABASE_URL; sh tests"))
    result = supervise(job_for(project, "env", withheld=("DATABASE_URL",)), AutoApprove())
    assert (b"PATH=" in result.answer, b"private" in result.answer, result.checks[0].output) == (True, False, "")


def test_run_in_another_thread_can_be_stopped_and_leaves_nothing(tmp_path):
    script, is_alive = daemon(tmp_path)
    job = job_for(Project(tmp_path), "sh", "-c", f'echo "$TMPDIR" > src/temp; {script}; sleep 200')
    with ThreadPoolExecutor() as pool:
        result = pool.submit(supervise, job, AutoApprove(), stop=is_alive).result()
    assert (result.outcome, is_alive()) == ("interrupted", False)
    assert not Path(Path(job.workspace, "src/temp").read_text().strip()).exists()


def test_process_that_the_agent_leaves_behind_is_gone_before_the_checks(tmp_path):
    script, _ = daemon(tmp_path)
    project = Project(
        tmp_path, '[[check]]\nname = "free"\nrun = "test -s ../daemon.lock && flock -n ../daemon.lock true"\n'
    )
    assert supervise(job_for(project, "sh", "-c", script), AutoApprove()).outcome == "accepted"


def test_run_without_confinement_says_so_and_keeps_the_snapshot(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "find_confinement", lambda: Confinement(obstacle="no such kernel"))
    result = supervise(job_for(Project(tmp_path), "sh", "-c", FIX, confine=True), AutoApprove())
    assert (result.outcome, result.layers) == ("accepted", ["snapshot"])
    assert "not confined" in result.notices[0]
    assert "no such kernel" in result.notices[0]


def test_run_clears_old_backups_of_runs_and_the_snapshot_of_a_killed_one(tmp_path, fresh_home):
    root = Project(tmp_path).root
    store, taken = BackupStore(root), take_backup(root)
    for day in range(1, 13):
        store.save(replace(taken, id=f"200101{day:02}-000000-000000", by_run=day != 2))
    left_behind = fresh_home / "sayso/runs/snapshot-1"
    left_behind.mkdir(parents=True)
    os.utime(left_behind, (0, 0))
    supervise(Job(command=("true",), workspace=str(root)), HeadlessDeny())
    assert [int(name[6:8]) for name in store.ids()[2:]] == [12, 11, 10, 9, 8, 7, 6, 5, 2]
    assert list(left_behind.parent.iterdir()) == []


def test_backup_names_the_ignored_files_that_may_be_written_and_no_others(tmp_path):
    root = Project(tmp_path, '[scope]\nwrite = ["out/**", "!out/big"]\nprotect = ["out/k*", "!out/kept"]').root
    subprocess.run("echo out > .gitignore; mkdir out; touch out/big out/key out/kept", shell=True, cwd=root, check=True)
    supervise(Job(command=("true",), workspace=str(root), contract=load_contract(root / "sayso.toml")), HeadlessDeny())
    backup = find_backup(root)
    named = backup.entries.keys() - set(backup.ignored)
    assert {path for path in named if path.startswith("out/")} == {"out/key", "out/kept"}
