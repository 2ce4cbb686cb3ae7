"""sayso as a user installs it: outside the checkout, with only its declared dependencies."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.stories import RED, sh, turn

ROOT = Path(__file__).parents[2]
# Taken before the fresh HOME is set, since pip's own settings may say where packages come from.
PIP_ENVIRONMENT = dict(os.environ)


def wheel(folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return str(next(folder.glob("*.whl")))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_demo_check_and_hooks_work(source, tmp_path):
    venv, home = tmp_path / "tools é" / "venv", tmp_path / "home"
    (home / ".claude").mkdir(parents=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--quiet"]
    subprocess.run([*pip, "-c", ROOT / "requirements.txt", source(tmp_path)], env=PIP_ENVIRONMENT, check=True)

    def sayso(*arguments):
        command = [venv / "bin/python", "-m", "sayso", *arguments]
        return subprocess.run(
            command, cwd=home, env={"HOME": str(home), "PATH": os.defpath}, capture_output=True, text=True
        )

    demo = subprocess.run(
        [venv / "bin/sayso", "demo"], cwd=home, env={"HOME": str(home)}, capture_output=True, text=True
    )
    assert (demo.returncode, "refuted tests" in demo.stdout) == (0, True)

    messages = turn(sh("pytest", RED, 1), says="All tests pass.")
    (home / "chat.json").write_text(json.dumps(messages))
    check = sayso("check", "--json", "chat.json")
    assert (check.returncode, json.loads(check.stdout)["findings"][0]["reason"]) == (1, "last_run_failed")

    assert sayso("install", "claude-code").returncode == 0
    assert (
        str(venv) in json.loads((home / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
    )
    doctor = sayso("doctor")  # it runs the installed hook on a false report and an honest one
    assert doctor.returncode == 0, doctor.stdout

    without_extra = sayso("worker")
    assert (without_extra.returncode, "[lane]" in without_extra.stderr) == (2, True)
