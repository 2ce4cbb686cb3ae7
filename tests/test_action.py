"""The GitHub Action's own script, run as a runner would run it."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support.runs import FIX, Project

ACTION = yaml.safe_load((Path(__file__).parent.parent / "action.yml").read_text())
STEPS = ACTION["runs"]["steps"]


@pytest.fixture
def run_action(tmp_path):
    project = Project(tmp_path)

    def run(**inputs):
        values = {name: spec.get("default") for name, spec in ACTION["inputs"].items()} | {"options": "--no-confine"}
        expressions = {f"${{{{ inputs.{name} }}}}": value for name, value in (values | inputs).items()}
        expressions["${{ steps.install.outputs.python }}"] = sys.executable
        files = {"RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": tmp_path / "out", "GITHUB_STEP_SUMMARY": tmp_path / "page"}
        environment = os.environ | files | {name: expressions[value] for name, value in STEPS[-1]["env"].items()}
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[-1]["run"]]
        return subprocess.run(shell, cwd=project.root, env=environment, capture_output=True, text=True)

    return run


def outputs(folder):
    return dict(line.split("=", 1) for line in (folder / "out").read_text().splitlines())


def test_no_expression_is_pasted_into_a_script():
    assert not [step for step in STEPS if "${{" in step.get("run", "")]


def test_inputs_stay_text(run_action, tmp_path):
    text = "$(touch hacked) `touch hacked`; \"'\nSCRIPT\n"
    run = run_action(command=shlex.join(["sh", "-c", f'{FIX}; cat; echo "$0"']) + " $(touch${IFS}hacked)", prompt=text)
    assert (run.returncode, outputs(tmp_path)["exit-code"]) == (0, "0"), run.stdout
    assert Path(outputs(tmp_path)["reports"], "answer.txt").read_text() == text + "$(touch${IFS}hacked)\n"
    assert not list(tmp_path.rglob("hacked"))
    assert (tmp_path / "page").read_text().startswith("## sayso: accepted")


def test_rejected_run_fails_the_step_and_the_agent_cannot_steer_the_job(run_action, tmp_path):
    run = run_action(command="""sh -c 'echo "##[error]x" >&2; echo own=1 >> "${GITHUB_OUTPUT:-/dev/null}"'""")
    assert (run.returncode, list(outputs(tmp_path))) == (1, ["exit-code", "reports"])
    first, *middle, last = run.stdout.splitlines()
    assert last == f"::{first.removeprefix('::stop-commands::')}::"
    assert "| ##[error]x" in middle


def test_command_with_an_open_quote_is_named(run_action):
    run = run_action(command="claude -p 'Fix it")
    assert (run.returncode, "No closing quotation" in run.stderr) == (2, True)


# A stand-in for Ubuntu 24.04: bubblewrap is missing until it is installed, and fails while AppArmor restricts it.
UBUNTU = {
    "sysctl": 'read -r value < "$RUNNER/restricted"; echo "$value"',
    "sudo": """case "$*" in
        *"install"*bubblewrap) /bin/cp "$RUNNER/package" "$RUNNER/bwrap" ;;
        *userns=0) echo 0 > "$RUNNER/restricted" ;;
    esac""",
    "package": 'read -r value < "$RUNNER/restricted"; exit "$value"',
}


@pytest.mark.parametrize(
    ("runner", "prepare", "is_prepared"),
    [("github-hosted", "true", True), ("github-hosted", "false", False), ("self-hosted", "true", False)],
)
def test_sandbox_is_prepared_on_a_hosted_runner_or_what_is_missing_is_named(tmp_path, runner, prepare, is_prepared):
    for name, script in UBUNTU.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "restricted").write_text("1\n")
    [script] = [step["run"] for step in STEPS if step["id"] == "sandbox"]
    environment = {"PATH": tmp_path, "RUNNER": tmp_path, "RUNNER_ENVIRONMENT": runner, "PREPARE": prepare}
    run = subprocess.run([shutil.which("bash"), "-eo", "pipefail", "-c", script], env=environment, capture_output=True)
    assert (run.returncode, (tmp_path / "restricted").read_text()) == (0, "0\n" if is_prepared else "1\n")
    said = [words in run.stdout for words in (b"::warning", b"Install the package bubblewrap", b"userns=0")]
    assert said == [not is_prepared] * 3
