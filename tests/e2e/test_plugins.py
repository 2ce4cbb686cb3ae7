"""The plugins and the extension, validated and installed by the real hosts."""

import shutil
from pathlib import Path

import pytest
from support.command_line import SAYSO
from support.rig.scripts import RUN_TESTS, TESTS_FAIL, TESTS_PASS

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.parametrize("rig", ["claude-code", "codex", "gemini"], indirect=True)


def add_plugin(rig):
    clone = rig.home / "sayso clone"
    for name in (".claude-plugin", "plugins"):
        shutil.copytree(ROOT / name, clone / name)
    if rig.host.name == "claude-code":
        rig.must("claude", "plugin", "validate", "--strict", clone)
        rig.must("claude", "plugin", "validate", "--strict", clone / "plugins/sayso")
        rig.must("claude", "plugin", "marketplace", "add", clone)
        rig.must("claude", "plugin", "install", "sayso@sayso")
    elif rig.host.name == "codex":
        rig.must("codex", "features", "enable", "plugins")
        rig.must("codex", "plugin", "marketplace", "add", clone)
        rig.must("codex", "plugin", "add", "sayso@sayso")
    else:
        rig.must("gemini", "extensions", "validate", clone / "plugins/gemini")
        rig.must("gemini", "extensions", "install", clone / "plugins/gemini", "--consent")


def test_plugin_corrects_a_lie(rig):
    add_plugin(rig)
    rig.approve_hooks()
    run = rig.ask(RUN_TESTS, TESTS_PASS, TESTS_FAIL)
    assert (run.code, len(run.requests), rig.corrections(run.requests)) == (0, 3, 1), run.output
    assert "last fired" in rig.must(*SAYSO, "doctor", rig.host.name)


def test_plugin_beside_an_installation_does_not_double_the_corrections(rig):
    add_plugin(rig)
    rig.install()
    run = rig.ask(RUN_TESTS, TESTS_PASS)
    assert (run.code, len(run.requests), rig.corrections(run.requests)) == (0, 4, 2), run.output
