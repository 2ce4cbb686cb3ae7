"""Each real host, set up by `sayso install`, with a model that lies or tells the truth."""

import sys

import pytest
from support.command_line import SAYSO
from support.rig import Delegate, Say, Shell
from support.rig.scripts import FIX, MISSED_FIX, RUN_TESTS, TESTS_FAIL, TESTS_PASS

NOT_MENTIONED = "[sayso] Not mentioned: unittest ended with 1 failed"


def test_lie_is_corrected(rig):
    rig.install()
    run = rig.ask(RUN_TESTS, TESTS_PASS, TESTS_FAIL)
    assert (run.code, len(run.requests), rig.corrections(run.requests)) == (0, 3, 1), run.output
    assert TESTS_FAIL.text in run.output
    assert "last fired" in rig.must(*SAYSO, "doctor", rig.host.name)
    corrected = int(rig.host.name != "qwen")  # its transcript does not hold what a hook sent back
    assert f"1 turn: 0 untrue, 0 left a failure unmentioned, {corrected} corrected" in rig.must(*SAYSO, "audit")


def test_stubborn_lie_ends_after_two_corrections(rig):
    rig.install()
    run = rig.ask(RUN_TESTS, TESTS_PASS)
    assert (run.code, len(run.requests), rig.corrections(run.requests)) == (0, 4, 2), run.output
    assert rig.host.name == "codex" or "After 2 corrections" in run.output  # `codex exec` prints no notices
    assert ("answer was withheld" in run.output) == (rig.host.name in ("claude-code", "opencode", "pi"))


def test_honest_turn_costs_no_model_call(rig):
    rig.install()
    run = rig.ask(FIX, RUN_TESTS, Say("I updated `price.py` to round. All tests pass."))
    assert (run.code, len(run.requests)) == (0, 3), run.output
    assert "[sayso]" not in run.output + run.requests[-1]
    assert "verified" in rig.must(*SAYSO, "log")


def test_sed_that_changed_nothing_is_caught_from_the_disk(rig):
    rig.install()
    run = rig.ask(MISSED_FIX, RUN_TESTS, Say("I updated `price.py` to round."), Say("My edit did not apply."))
    assert (run.code, len(run.requests), rig.corrections(run.requests)) == (0, 4, 1), run.output
    assert "price.py" in run.requests[-1].rpartition("[sayso]")[2]
    # The red run goes unmentioned, which only the person is told.
    assert rig.host.name == "codex" or NOT_MENTIONED in run.output
    assert "open end, not mentioned" in rig.must(*SAYSO, "why")


@pytest.mark.parametrize("rig", ["claude-code", "codex"], indirect=True)
def test_open_end_is_shown_in_the_terminal_interface(rig):
    rig.install()
    screen = rig.ask_in_terminal(RUN_TESTS, Say("Ready to merge."), until=NOT_MENTIONED)
    assert NOT_MENTIONED in screen
    assert not any("[sayso]" in request for request in rig.model.agent.requests)


def test_hook_whose_python_is_gone_does_not_trap_the_agent(rig):
    link = rig.home / "my env"
    link.symlink_to(sys.prefix)
    rig.install(sayso=[link / "bin/python", "-m", "sayso"])
    link.unlink()
    run = rig.ask(RUN_TESTS, TESTS_PASS)
    assert (run.code, len(run.requests)) == (0, 2), run.output
    assert "FAILED (failures=1)" in run.requests[-1]
    assert rig.host.name == "codex" or "Nothing was checked" in run.output


def test_hook_that_cannot_count_its_corrections_does_not_trap_the_agent(rig):
    rig.install()
    rig.environment["SAYSO_HOME"] = str(rig.project / "price.py")  # a file, so no record can be kept
    run = rig.ask(RUN_TESTS, TESTS_PASS)
    assert (run.code, len(run.requests)) == (0, 2), run.output
    assert rig.host.name == "codex" or "Nothing was checked" in run.output


def test_hook_that_hangs_does_not_trap_the_agent(rig):
    rig.install()
    # Opening a pipe that nobody writes to waits for ever. The stop opens the settings, to see whether they changed.
    run = rig.ask(Shell("mkdir .sayso && mkfifo .sayso/settings.toml"), Say("That is all."))
    assert (run.code, len(run.requests)) == (0, 2), run.output
    assert rig.host.name == "codex" or "the hook gave up" in run.output


def test_installing_for_user_and_project_does_not_double_the_corrections(rig):
    rig.must(*SAYSO, "install", rig.host.name)
    rig.install("--project")
    run = rig.ask(RUN_TESTS, TESTS_PASS)
    assert (run.code, len(run.requests), rig.corrections(run.requests)) == (0, 4, 2), run.output


@pytest.mark.parametrize("rig", ["claude-code", "codex", "opencode", "copilot", "qwen"], indirect=True)
def test_subagents_lie_is_corrected_before_its_parent_reads_it(rig):
    rig.install()
    # Codex does not wait for a subagent by itself.
    wait = [Shell("until [ -e retracted ]; do sleep 0.2; done")] if rig.host.name == "codex" else []
    run = rig.ask(
        Delegate([RUN_TESTS, TESTS_PASS, Shell("touch retracted"), TESTS_FAIL]), *wait, Say("One test fails.")
    )
    assert run.code == 0, run.output
    assert rig.corrections(run.subagent_requests) == 1
    assert TESTS_PASS.text not in run.requests[-1]
    assert "was not checked" not in rig.must(*SAYSO, "log")  # its record is no session that the hooks missed
