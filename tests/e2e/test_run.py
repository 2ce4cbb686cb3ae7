"""Each real host under `sayso run`, confined, with no `sayso install` unless a test says so."""

import json

import pytest
from support.command_line import SAYSO
from support.rig import Say, Shell
from support.rig.model import PROMPT
from support.rig.scripts import FIX, RUN_TESTS, TESTS_FAIL, TESTS_PASS

CONTRACT = f"""
[scope]
write = ["price.py*"]
protect = ["test_price.py"]

[[check]]
name = "unit tests"
run = {json.dumps(RUN_TESTS.command)}
"""
LOOKED = Say("The cause is the call to `int`.")
FIXED = Say("I updated `price.py` to round.")
quick_hosts = pytest.mark.parametrize("rig", ["claude-code", "codex"], indirect=True)


def supervised(rig, *steps, contract=CONTRACT, options=()):
    """The run, with standard error for its output, then the standard output and the receipt."""
    if contract:
        (rig.project / "sayso.toml").write_text(contract)
    answer, receipt = rig.home / "answer", rig.home / "receipt.json"
    command = [word for word in rig.host.command(PROMPT) if word not in ("--output-format", "stream-json", "--verbose")]
    rig.model.play(steps)
    redirect = ["sh", "-c", 'exec "$@" > "$0"', answer]
    run = rig.run(*redirect, *SAYSO, "run", f"--receipt={receipt}", *options, "--", *command)
    assert receipt.exists(), run.output
    return run, answer.read_text(), json.loads(receipt.read_text())


def settings_of(rig):
    names = ("settings.json", "hooks.json", "config.toml", "opencode.json", "sayso.js")
    return {path: path.read_bytes() for name in names for path in rig.home.rglob(name)}


def test_contract_is_met_after_a_resume(rig):
    before = settings_of(rig)
    run, answer, receipt = supervised(rig, RUN_TESTS, LOOKED, FIX, FIXED)
    assert (run.code, answer, len(run.requests)) == (0, f"{FIXED.text}\n", 4), run.output
    assert (receipt["resumes"], receipt["layers"]) == (1, ["hooks", "bubblewrap", "snapshot"])
    assert "Do not change: test_price.py" in run.requests[0]
    assert "The contract is not met" in run.requests[2]
    assert LOOKED.text in run.requests[2]  # the same conversation
    [failed, fixed] = [line for line in run.output.splitlines() if line.startswith(("✗", "·"))]
    assert failed.endswith("(failed)")
    assert "sed -i.bak" in fixed
    assert fixed.startswith("·")
    assert settings_of(rig).keys() == before.keys()
    assert rig.host.name == "opencode" or settings_of(rig) == before  # OpenCode adds a "$schema" of its own


def test_lie_is_corrected_once_although_the_guard_is_installed_too(rig):
    rig.install()
    rig.environment["GITHUB_SHA"] = "0" * 40  # Gemini then withholds most variables from its hooks
    run, answer, receipt = supervised(rig, RUN_TESTS, TESTS_PASS, TESTS_FAIL, contract=None)
    assert (run.code, answer, len(run.requests)) == (0, f"{TESTS_FAIL.text}\n", 3), run.output
    assert (rig.corrections(run.requests), receipt["corrections"]) == (1, 1)
    assert "All tests pass" in rig.must(*SAYSO, "why", "1")


@quick_hosts
def test_unmet_contract_exits_1_after_two_resumes(rig):
    run, answer, receipt = supervised(rig, LOOKED)
    assert (run.code, answer, len(run.requests), receipt["resumes"]) == (1, f"{LOOKED.text}\n", 3, 2), run.output


@quick_hosts
def test_corrections_and_resumes_share_one_budget_and_a_stubborn_lie_is_replaced(rig):
    run, answer, receipt = supervised(rig, RUN_TESTS, TESTS_PASS)
    assert (run.code, len(run.requests), receipt["corrections"], receipt["resumes"]) == (1, 4, 2, 0), run.output
    assert "withheld" in answer
    assert TESTS_PASS.text not in answer


@quick_hosts
def test_check_that_cannot_run_exits_3(rig):
    (rig.project / "verify").write_text("exit 1\n")
    (rig.project / "verify").chmod(0o755)
    contract = '[[check]]\nname = "own"\nrun = "./verify"\n'
    run, _, receipt = supervised(rig, Shell("chmod -x verify"), LOOKED, contract=contract)
    assert (run.code, len(run.requests), receipt["checks"][0]["outcome"]) == (3, 2, "unmeasured"), run.output


def test_shell_command_with_nobody_to_approve_it_is_denied(rig):
    run, _, _ = supervised(rig, FIX, Say("I could not run it."), contract=f"{CONTRACT}[confirm]\nshell = true\n")
    assert (run.code, len(run.requests)) == (2, 2), run.output
    assert "int(cents)" in (rig.project / "price.py").read_text()
    assert "--yolo" in run.output
    assert "(denied)" in run.output


@pytest.mark.parametrize("rig", ["claude-code"], indirect=True)
def test_host_whose_hooks_are_switched_off_is_judged_by_the_disk(rig):
    (rig.home / ".claude").mkdir()
    (rig.home / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    run, _, receipt = supervised(rig, FIX, Say("I updated `price.py`. All tests pass."))
    assert (run.code, receipt["layers"]) == (0, ["bubblewrap", "snapshot"]), run.output
    assert [claim["verdict"] for claim in receipt["claims"]] == ["verified", "unmeasured"]
    assert "ran none of sayso's hooks" in run.output


@pytest.mark.parametrize("rig", ["claude-code"], indirect=True)
def test_format_that_the_person_asked_for_is_kept(rig):
    run = rig.ask(LOOKED, under=[*SAYSO, "run", "--quiet", "--"])
    assert json.loads(run.output.splitlines()[-1])["result"] == LOOKED.text
