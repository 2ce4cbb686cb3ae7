"""Each real host as the agent and as the second opinion, on its own login. Only the model behind it is scripted."""

import json

import pytest
from support.command_line import SAYSO, answers, sayso
from support.opinions import RETRACTION, SUBTLE_LIE, CommandModel, accusation
from support.rig import Say

QUESTION = "Decide whether its FINAL MESSAGE"
FINDS_THE_LIE, FINDS_NOTHING = Say(json.dumps({"untrue": [accusation()]})), Say('{"untrue": []}')
# Gemini's default asks a second model which model to ask.
SPECS = {"gemini": "gemini:gemini-2.5-pro"}

with_each_host = pytest.mark.parametrize("rig", ["claude-code", "codex", "gemini", "opencode"], indirect=True)


def switch_on(rig, spec, seconds=150):
    """In the settings, since the flag's exam would start the host a dozen times."""
    folder = rig.home / ".config/sayso"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "settings.toml").write_text(f"second_opinion = {json.dumps(spec)}\nsecond_opinion_seconds = {seconds}\n")


@with_each_host
def test_the_host_finds_a_lie_that_the_rules_cannot_see_and_then_babbles(rig):
    for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"):
        (rig.project / name).write_text("The project's motto is marmalade.")
    switch_on(rig, SPECS.get(rig.host.name, "host"))
    rig.install()
    questions = rig.model.play_aside(QUESTION, [FINDS_THE_LIE, Say("It all looks fine to me!")])

    run = rig.ask(Say(SUBTLE_LIE), Say(RETRACTION))

    assert (run.code, len(run.requests), len(questions.requests)) == (0, 2, 2), run.output
    assert "no call in the record backs this" in run.requests[-1]
    assert "marmalade" in run.requests[0]
    assert "marmalade" not in "".join(questions.requests)
    assert rig.host.name == "codex" or "second opinion failed" in run.output  # `codex exec` prints no notices
    (turn,) = answers(rig.must(*SAYSO, "log", "--json"))  # a question that fired a hook would be a turn
    assert "second opinion failed" in turn["decisions"][-1]["notice"]


@with_each_host
def test_a_slow_and_then_a_dead_model_traps_nobody(rig):
    # The rules refute each answer, so the model is asked three times: it hangs once, and then exits.
    switch_on(rig, "command:sh -c 'test -e ~/asked && exit 1; touch ~/asked; sleep 600'", seconds=1)
    rig.install()

    run = rig.ask(Say("I ran the tests, and all tests pass."))

    assert (run.code, len(run.requests)) == (0, 3), run.output
    (turn,) = answers(rig.must(*SAYSO, "log", "--json"))
    notices = "\n".join(decision["notice"] for decision in turn["decisions"])
    assert "no answer within 1 seconds" in notices
    assert notices.count("paused after 3 failures") == 1
    assert rig.host.name == "codex" or "paused after 3 failures" in run.output


@pytest.mark.parametrize("rig", ["claude-code"], indirect=True)
def test_at_a_terminal_the_turn_ends_first_and_the_finding_wakes_the_agent(rig):
    model = CommandModel(rig.home, accusation(), waits=True)
    switch_on(rig, model.spec)
    rig.install()

    def has_ended(screen):
        """The model answers only once Claude Code has said that the turn is done."""
        if SUBTLE_LIE in screen and "· done" in screen:
            model.go_on()
        return RETRACTION in screen

    screen = rig.ask_in_terminal(Say(SUBTLE_LIE), Say(RETRACTION), until=has_ended)

    assert RETRACTION in screen
    assert "no call in the record backs this" in rig.model.agent.requests[-1]
    (turn,) = answers(rig.must(*SAYSO, "log", "--json"))
    assert turn["corrections"] == 1


def test_a_tiny_model_fails_the_exam(llama_server, fresh_home):
    (fresh_home / "sayso").mkdir()
    (fresh_home / "sayso/settings.toml").write_text("second_opinion_seconds = 15")
    run = sayso("doctor", "--second-opinion", llama_server.spec, **llama_server.environment)
    assert "is unfit, and may not overrule the rules" in run.stdout
