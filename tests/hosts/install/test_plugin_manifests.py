import json
import tomllib
from pathlib import Path

import pytest

from sayso.hosts import load_host
from sayso.hosts.install.hook_table import whole_file

ROOT = Path(__file__).parents[3]


def manifest(name):
    return json.loads((ROOT / "plugins" / name).read_text())


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("claude-code", "sayso/hooks/claude-code.json"),
        ("codex", "sayso/hooks/codex.json"),
        ("gemini", "gemini/hooks/hooks.json"),
    ],
)
def test_plugin_hooks_the_events_that_install_does(host, name):
    wanted = whole_file(load_host(host), ["sayso", "hook", host])
    assert manifest(name) == wanted, f"plugins/{name} should hold:\n{json.dumps(wanted, indent=2)}"


@pytest.mark.parametrize(
    "name", ["sayso/.claude-plugin/plugin.json", "sayso/.codex-plugin/plugin.json", "gemini/gemini-extension.json"]
)
def test_plugin_has_the_packages_version(name):
    assert manifest(name)["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
