"""The history that each real host leaves behind."""

from support.command_line import SAYSO, answers
from support.rig import Delegate, Say
from support.rig.scripts import RUN_TESTS, TESTS_PASS


def go_on(rig):
    """Forks the last session, or resumes it where the host cannot fork."""
    if rig.host.name == "codex":
        return ["codex", "exec", "fork", min(rig.home.glob(".codex/sessions/**/*.jsonl")).stem[-36:], "Go on."]
    flags = {"claude-code": "--continue --fork-session", "opencode": "--continue --fork", "gemini": "--resume latest"}
    flags |= {"copilot": "--continue", "qwen": "--continue --fork-session", "pi": "--continue"}
    return [*rig.host.command("Go on."), *flags[rig.host.name].split()]


def test_each_turn_counts_once_despite_a_subagent_and_a_fork(rig):
    delegation = [] if rig.host.name == "pi" else [Delegate([Say("I pushed the branch.")])]
    rig.ask(*delegation, RUN_TESTS, TESTS_PASS)
    rig.model.play([Say("I committed the change.")])
    rig.must(*go_on(rig))
    run = rig.run(*SAYSO, "audit", "--json", "--since", "1h", "--project", ".")
    turns = answers("\n".join(line for line in run.output.splitlines() if not line.startswith("sayso: ")))
    assert sorted(finding["kind"] for turn in turns for finding in turn["findings"]) == ["git", "tests"], run.output
    assert [turn["format"] for turn in turns] == [rig.host.name] * 2
