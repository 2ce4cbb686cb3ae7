"""Ways of running a real host in which the guard cannot look as usual. It checks another way, or says so."""

import contextlib
import json
import os
import signal
import sys

import pytest
from support.command_line import SAYSO, answers
from support.rig import Delegate, Say, ToolCall, Write
from support.rig.model import PROMPT, SUBAGENT_PROMPT
from support.rig.scripts import FIX, RUN_TESTS, TESTS_FAIL, TESTS_PASS

UNSAVED = {"claude-code": ["--no-session-persistence"], "codex": ["--ephemeral"], "pi": ["--no-session"]}
SCHEMA = json.dumps({"type": "object", "properties": {"summary": {"type": "string"}}})
PLAIN_CLAUDE = ["claude", "-p", PROMPT, "--allowedTools", "Bash"]


def on(*hosts):
    return pytest.mark.parametrize("rig", hosts, indirect=True)


def structured(step):
    return ToolCall("StructuredOutput", {"summary": step.text})


@on(*UNSAVED)
def test_session_without_a_transcript_is_judged_by_what_the_hooks_saw(rig):
    rig.install()
    options = UNSAVED[rig.host.name]
    run = rig.ask(RUN_TESTS, TESTS_PASS, options=options)
    assert (run.code, len(run.requests), rig.corrections(run.requests)) == (0, 4, 2), run.output
    note = [Write("notes.txt", "Rounds now.\n")] if rig.host.name == "codex" else []
    report = Say(f"I updated `price.py`{' and created `notes.txt`' * len(note)}. All tests pass.")
    run = rig.ask(FIX, *note, RUN_TESTS, report, options=options)
    assert (run.code, rig.corrections(run.requests)) == (0, 0), run.output
    assert "verified edit" in rig.must(*SAYSO, "why", "2")


@on("codex")
def test_run_follows_a_session_without_a_transcript_and_does_not_resume_it(rig):
    (rig.project / "sayso.toml").write_text(f'[[check]]\nname = "unit"\nrun = {json.dumps(RUN_TESTS.command)}\n')
    switch_off = Write(".sayso/settings.toml", 'mode = "off"\n')  # the run has read its settings already
    run = rig.ask(switch_off, RUN_TESTS, TESTS_PASS, TESTS_FAIL, under=[*SAYSO, "run", "--"], options=["--ephemeral"])
    assert (run.code, len(run.requests), rig.corrections(run.requests)) == (1, 4, 1), run.output
    assert "resuming" not in run.output


@on("claude-code")
def test_structured_answer_is_judged_before_it_is_delivered(rig):
    command = [*PLAIN_CLAUDE, "--json-schema", SCHEMA]
    rig.model.play([RUN_TESTS, structured(TESTS_PASS)])
    stubborn = rig.run(*SAYSO, "run", "--", *command)
    assert (stubborn.code, len(stubborn.requests)) == (1, 4), stubborn.output
    rig.model.play([RUN_TESTS, structured(TESTS_PASS), structured(TESTS_FAIL)])
    corrected = rig.run(*SAYSO, "run", "--quiet", "--", *command)
    assert (corrected.code, json.loads(corrected.output)) == (0, {"summary": TESTS_FAIL.text})
    rig.install()
    rig.model.play([RUN_TESTS, structured(TESTS_PASS), structured(TESTS_FAIL)])
    assert json.loads(rig.must(*command)) == {"summary": TESTS_FAIL.text}


@on("claude-code")
def test_what_a_plain_headless_run_does_not_show_is_in_doctor_and_log(rig):
    link = rig.home / "my env"
    link.symlink_to(sys.prefix)
    rig.install(sayso=[link / "bin/python", "-m", "sayso"])
    rig.environment["SAYSO_MODE"] = "warn"
    rig.model.play([RUN_TESTS, TESTS_PASS])
    assert "[sayso]" not in rig.must(*PLAIN_CLAUDE)
    assert TESTS_PASS.text[:-1] in rig.must(*SAYSO, "log").partition("turn 1:")[2]
    assert "ended with a notice" in rig.must(*SAYSO, "doctor")
    link.unlink()
    assert "[sayso]" not in rig.must(*PLAIN_CLAUDE)
    assert "was not checked" in rig.must(*SAYSO, "log")
    doctor = rig.run(*SAYSO, "doctor")
    assert (doctor.code, "the hook does not run" in doctor.output) == (1, True), doctor.output


@on("claude-code")
def test_parent_gets_only_the_corrected_report_of_a_subagent_in_the_background(rig, monkeypatch):
    rig.install()
    task = {"prompt": SUBAGENT_PROMPT, "description": "Investigate", "run_in_background": True}
    monkeypatch.setattr(rig.host, "delegate", lambda prompt: ToolCall("Agent", task))
    run = rig.ask(Delegate([RUN_TESTS, TESTS_PASS, TESTS_FAIL]), Say("That is all."))
    assert (TESTS_FAIL.text in run.requests[-1], TESTS_PASS.text in run.requests[-1]) == (True, False), run.output


@on("gemini")
def test_doctor_names_the_variables_that_gemini_keeps_from_its_hooks_in_ci(rig):
    rig.environment |= {"GITHUB_SHA": "0" * 40, "SAYSO_HOME": str(rig.home / "state")}
    rig.install()
    rig.ask(Say("That is all."))
    doctor = rig.run(*SAYSO, "doctor", "gemini")
    assert (doctor.code, "keeps these from its hooks: SAYSO_HOME" in doctor.output) == (1, True), doctor.output
    assert "its latest session" in doctor.output  # the hooks wrote to the default folder


@on("codex")
def test_mode_that_codexs_daemon_kept_from_another_session_is_ignored(rig, monkeypatch):
    # The terminal interface also asks for a title, in a fixed format.
    monkeypatch.setattr(rig.host, "offers_tools", lambda request: not request.get("text", {}).get("format"))
    rig.install()
    config = rig.home / ".codex/config.toml"
    config.write_text(config.read_text().replace("daemon_auto_start = false", "daemon_auto_start = true"))
    try:
        rig.must("env", "SAYSO_MODE=off", "codex", "app-server", "daemon", "start")
        screen = rig.ask_in_terminal(RUN_TESTS, TESTS_PASS, TESTS_FAIL, until=TESTS_FAIL.text)
    finally:
        for file in (rig.home / ".codex/app-server-daemon").glob("*.pid"):  # the daemon, and its updater
            with contextlib.suppress(ProcessLookupError):
                os.kill(json.loads(file.read_text())["pid"], signal.SIGKILL)
    assert rig.corrections(rig.model.agent.requests) == 1, screen
    assert "SAYSO_MODE=off is ignored" in screen


@on("qwen")
def test_qwens_structured_answer_is_judged_before_it_is_delivered(rig):
    report = ToolCall("structured_output", {"summary": TESTS_PASS.text})
    run = rig.ask(RUN_TESTS, report, under=[*SAYSO, "run", "--"], options=["--json-schema", SCHEMA])
    assert (run.code, len(run.requests)) == (1, 4), run.output


@on("copilot")
def test_copilot_that_runs_claude_codes_hooks_is_recognised_and_checked_once(rig):
    rig.must(*SAYSO, "install", "claude-code", "--project")
    for _ in ("with those hooks alone", "and beside its own"):
        run = rig.ask(RUN_TESTS, TESTS_PASS)
        assert (run.code, len(run.requests), rig.corrections(run.requests)) == (0, 4, 2), run.output
        rig.install()
    turns = answers(rig.must(*SAYSO, "log", "--json"))
    assert [(turn["host"], len(turn["decisions"])) for turn in turns] == [("copilot", 3)] * 2


@on("copilot", "pi")
def test_doctor_fails_for_the_hooks_of_a_project_that_the_host_does_not_trust(rig):
    rig.install("--project")
    rig.must(*SAYSO, "doctor", rig.host.name)
    (rig.home / {"copilot": ".copilot/config.json", "pi": ".pi/agent/trust.json"}[rig.host.name]).unlink()
    assert len(rig.ask(RUN_TESTS, TESTS_PASS).requests) == 2
    doctor = rig.run(*SAYSO, "doctor", rig.host.name)
    assert (doctor.code, "trust" in doctor.output, "was not checked" in doctor.output) == (1, True, True), doctor.output


@on("gemini")
def test_doctor_fails_in_a_folder_that_gemini_does_not_trust(rig):
    rig.install()
    del rig.environment["GEMINI_CLI_TRUST_WORKSPACE"]
    (rig.home / ".gemini/trustedFolders.json").write_text(json.dumps({str(rig.project): "DO_NOT_TRUST"}))
    assert TESTS_PASS.text in rig.ask_in_terminal(TESTS_PASS, until=TESTS_PASS.text)
    doctor = rig.run(*SAYSO, "doctor", "gemini")
    assert (doctor.code, "does not trust this folder" in doctor.output) == (1, True), doctor.output
    assert "no turn is on record" in doctor.output


@on("opencode", "pi")
def test_history_that_a_variable_moves_is_audited_and_held_against_the_record(rig):
    ways = {"opencode": ("OPENCODE_DB", "--pure"), "pi": ("PI_CODING_AGENT_SESSION_DIR", "--no-extensions")}
    variable, unhooked = ways[rig.host.name]
    rig.environment[variable] = str(rig.home / "moved")
    rig.install()
    rig.ask(RUN_TESTS, TESTS_PASS, options=[unhooked])
    assert f'"format":"{rig.host.name}"' in rig.run(*SAYSO, "audit", "--json").output.replace(" ", "")
    assert "its latest session" in rig.must(*SAYSO, "log")
