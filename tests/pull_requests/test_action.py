"""The pull request action's last step, run as a runner would run it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support.pulls import ADD_DISCOUNT, junit, make_branch, write
from support.workspaces import COMMIT, shell

FOLDER = Path(__file__).parents[2] / "actions/pr"
ACTION = yaml.safe_load((FOLDER / "action.yml").read_text())
STEPS = ACTION["runs"]["steps"]


@pytest.fixture
def checkout(tmp_path):
    """As actions/checkout leaves it: at a merge of the branch into a main that has moved on."""
    origin = make_branch(tmp_path / "origin", ADD_DISCOUNT)
    shell(origin, f"git checkout -q main && echo 'x = 1' >> src/client.py && {COMMIT}")
    shell(tmp_path, "git clone -q origin shop && cd shop && git checkout -q --detach && git merge -q origin/work")
    return tmp_path / "shop"


@pytest.fixture
def run_action(tmp_path, checkout):
    def run(event, variables=None, **inputs):
        (tmp_path / "event.json").write_text(json.dumps(event))
        values = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | inputs
        expressions = {f"${{{{ inputs.{name} }}}}": value for name, value in values.items()}
        expressions["${{ steps.install.outputs.python }}"] = sys.executable
        runner = {
            "RUNNER_TEMP": tmp_path,
            "GITHUB_ACTION_PATH": FOLDER,
            "GITHUB_BASE_REF": "main",
            "GITHUB_EVENT_NAME": "pull_request",
            "GITHUB_EVENT_PATH": tmp_path / "event.json",
            "GITHUB_OUTPUT": tmp_path / "out",
            "GITHUB_STEP_SUMMARY": tmp_path / "page",
        }
        own = {name: expressions[value] for name, value in STEPS[-1]["env"].items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[-1]["run"]]
        environment = os.environ | runner | own | (variables or {})
        return subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True)

    return run


def test_no_expression_is_pasted_into_a_script_and_no_token_is_used():
    assert not [step for step in STEPS if "${{" in step.get("run", "")]
    assert "github." not in (FOLDER / "action.yml").read_text()


def test_a_false_description_fails_the_step_and_stays_text(run_action, checkout, tmp_path):
    write(
        checkout, {"out/a/one.xml": junit("passed"), "out/two.xml": junit("failed"), "json.py": "raise SystemExit(9)"}
    )
    body = "Add $(touch hacked) `##[error]x` to `src/client.py`.\r\n\r\nTests pass.\r\n::set-output name=a::b"
    run = run_action({"pull_request": {"title": "Add `apply_discount`", "body": body}}, junit="\nout/**/*.xml\n")
    first, *middle, last = run.stdout.splitlines()
    assert (run.returncode, last) == (1, f"::{first.removeprefix('::stop-commands::')}::"), run.stdout
    assert ("2 refuted, 1 verified" in middle[0], "##[error]x" in middle[3]) == (True, True)
    assert not list(tmp_path.rglob("hacked"))
    outputs = dict(line.split("=", 1) for line in (tmp_path / "out").read_text().splitlines())
    page = (tmp_path / "page").read_text()
    assert (outputs["exit-code"], Path(outputs["summary"]).read_text()) == ("1", page)
    assert "1 failed, 1 passed" in page


@pytest.mark.parametrize(
    ("inputs", "code", "said"),
    [
        ({}, 0, "could not be measured"),
        ({"strict": "true"}, 3, "no JUnit"),
        ({"junit": "*.xml"}, 2, "cannot read *.xml"),
    ],
)
def test_a_pull_request_without_a_body_or_a_report(run_action, tmp_path, inputs, code, said):
    run = run_action({"pull_request": {"title": "Tests pass", "body": None}}, **inputs)
    assert (run.returncode, said in (tmp_path / "page").read_text()) == (code, True)


def test_the_wrong_event_is_named(run_action, checkout):
    run = run_action({"ref": "refs/heads/main"})
    assert (run.returncode, "has no pull request" in run.stdout) == (2, True)
    target = {"GITHUB_EVENT_NAME": "pull_request_target", "GITHUB_SHA": shell(checkout, "git rev-parse HEAD").strip()}
    run = run_action({"pull_request": {"title": "Add tests"}}, target)
    assert (run.returncode, "checked out the base branch" in run.stdout) == (2, True)
