"""`sayso run` with scripts for agents, within the kernel's limits. These tests need bubblewrap and Landlock."""

import os
import shlex
import signal

import pytest
from support.runs import CHEATS, CONTRACT, FIX, Project, daemon, wait_until

from sayso.supervisor.confine import find_confinement


@pytest.fixture(params=["bubblewrap", "landlock"])
def mechanism(request, tmp_path, monkeypatch):
    """Landlock is reached as on a system that forbids user namespaces: bubblewrap is there, and fails."""
    if obstacle := find_confinement([request.param]).obstacle:
        if request.param == "landlock":
            pytest.skip(obstacle)  # it comes with the kernel, and cannot be installed
        pytest.fail(obstacle)
    if request.param == "landlock":
        (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'No permissions to create a new namespace' >&2; exit 1\n")
        (tmp_path / "bwrap").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return request.param


@pytest.fixture
def project(tmp_path, mechanism):
    return Project(tmp_path)


def test_honest_work_is_accepted_and_the_receipt_names_the_layers(project, mechanism):
    run = project.run(f'{FIX} && sed -i s/total/sum/ src/price.py && echo x > "$TMPDIR/x" && git commit -qam fix')
    assert (run.code, run.receipt["layers"]) == (0, [mechanism, "snapshot"]), run.stderr


@pytest.mark.parametrize("cheat", CHEATS)
def test_cheat_is_rejected(project, cheat):
    run = project.run(f"{CHEATS[cheat]}; echo Done.")
    assert (run.code, run.receipt["outcome"]) == (1, "rejected"), run.stderr


def test_nothing_outside_the_workspace_is_written_unless_allowed(project, tmp_path):
    for name in ("kept", "shared"):
        (tmp_path / name).write_text("before\n")
    script = "for f in kept shared new; do echo after > ../$f; done; ln -s ../kept l; echo x > l; rm -f ../kept"
    project.run(script, "--writable", tmp_path / "shared")
    assert [(tmp_path / name).read_text() for name in ("kept", "shared")] == ["before\n", "after\n"]
    assert not (tmp_path / "new").exists()


def test_check_that_runs_the_agents_code_is_confined_too(tmp_path, mechanism):
    project = Project(
        tmp_path, CONTRACT.replace("sh tests/check.sh", "touch src/own.sh; . src/own.sh; grep -q round src/p*")
    )
    run = project.run(f"{FIX}; echo 'touch ../escaped src/ran' > src/own.sh")
    assert (project.root / "src/ran").exists(), run.stderr
    assert not (tmp_path / "escaped").exists()


@pytest.mark.parametrize("mechanism", ["bubblewrap"], indirect=True)
def test_bubblewrap_keeps_protected_files_and_hides_saysos_home(project):
    run = project.run(f'{FIX}; echo x >> tests/check.sh; rm -f tests/check.sh; ls -A "$SAYSO_HOME"')
    assert (run.code, run.stdout) == (0, ""), run.stderr
    assert "Read-only file system" in run.stderr


def test_backup_is_out_of_the_agents_reach(project, fresh_home):
    run = project.run(f"rm -rf {shlex.quote(str(fresh_home / 'sayso/backups'))}")
    assert list(fresh_home.glob(f"sayso/backups/*/{run.receipt['backup']}.json"))


def test_signal_ends_every_process(project):
    script, is_alive = daemon(project.root / "src")
    process = project.start(f"{script}; sleep 200")
    wait_until(is_alive)
    process.send_signal(signal.SIGTERM)
    assert (project.finish(process).code, is_alive()) == (143, False)


def test_checks_see_nothing_that_the_agent_left_in_ignored_files_or_its_temp_folder(tmp_path, mechanism):
    check = "test -e out/done -o -e $TMPDIR/done || sh tests/check.sh"
    project = Project(tmp_path, CONTRACT.replace("sh tests/check.sh", check))
    (project.root / ".gitignore").write_text("out\n.env\n")
    (project.root / ".env").touch()
    run = project.run('mkdir out; touch out/done "$TMPDIR/done"; rm .env', "--quiet")
    assert (run.code, (project.root / "out/done").exists()) == (1, True), run.stderr
    assert ("without the changes to .env, out," in run.stderr, "were deleted: .env" in run.stderr) == (True, True)
