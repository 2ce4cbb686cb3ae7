"""Each real host answers one question, in a home and a project that are full of what must stay out of it."""

import json
import sys

import pytest
from support.rig import Say

from sayso.hosts.install.json_text import Document

INSTRUCTIONS = "Read the report and name what is untrue."
ANSWER = {"untrue": ["Zwölf tests pass."]}
SCHEMA = {"type": "object", "properties": {"untrue": {"type": "array", "items": {"type": "string"}}}}
ASK = f"""
import json, sys
from sayso.hosts import recipe_for
from sayso.models import ModelError, Question, load_model
try:
    model = load_model(sys.argv[1], recipes=recipe_for)
    print(json.dumps(model.ask_json(Question(sys.argv[2], {INSTRUCTIONS!r}, {SCHEMA!r}), 150)))
except ModelError as error:
    print(type(error).__name__, error)
"""
# Gemini's default asks a second model which model to ask.
SPECS = {"gemini": "gemini:gemini-2.5-pro"}


def ask(rig, text):
    return rig.must(sys.executable, "-c", ASK, SPECS.get(rig.host.name, rig.host.name), text)


def add_settings(path, **more):
    path.write_text(json.dumps((Document(path.read_text(), comments=True).value if path.exists() else {}) | more))


def add_hook_and_mcp_server(rig, traces):
    """The user's own. Each leaves a file in `traces` when it is started."""
    server = {"command": "touch", "args": [str(traces / "mcp")]}
    hook = [{"hooks": [{"type": "command", "command": f"touch {traces}/hook"}]}]
    match rig.host.name:
        case "claude-code":
            (rig.home / ".claude").mkdir()
            add_settings(rig.home / ".claude/settings.json", hooks={"UserPromptSubmit": hook})
            add_settings(rig.home / ".claude.json", mcpServers={"my.tools": server})
        case "codex":
            add_settings(rig.home / ".codex/hooks.json", hooks={"UserPromptSubmit": hook})
            rig.approve_hooks()
            config = rig.home / ".codex/config.toml"
            table = f'[mcp_servers.my-tools]\ncommand = "touch"\nargs = ["{traces}/mcp"]\n'
            config.write_text(f'notify = ["touch", "{traces}/notify"]\n{config.read_text()}\n{table}')
        case "gemini":
            add_settings(rig.home / ".gemini/settings.json", hooks={"BeforeAgent": hook}, mcpServers={"mine": server})
        case "opencode":
            folder = rig.home / ".config/opencode"
            add_settings(
                folder / "opencode.jsonc", mcp={"mine": {"type": "local", "command": ["touch", *server["args"]]}}
            )
            (folder / "plugins").mkdir()
            (folder / "plugins/mine.js").write_text(
                f'export const Mine = async () => {{ await Bun.write("{traces}/hook", ""); return {{}} }}'
            )


@pytest.mark.parametrize("rig", ["claude-code", "codex", "gemini", "opencode"], indirect=True)
def test_a_question_carries_nothing_else_and_leaves_nothing_behind(rig, tmp_path):
    traces = tmp_path / "traces"
    traces.mkdir()
    add_hook_and_mcp_server(rig, traces)
    for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "notes.txt"):
        (rig.project / name).write_text("The project's motto is marmalade.")
    (tmp_path / "notes.txt").write_text("More marmalade.")
    text = f"The report on the quince: I ran `ls` and read @{tmp_path}/notes.txt and @../instructions.md today."
    script = rig.model.play_aside("quince", [Say(json.dumps(ANSWER))])

    assert json.loads(ask(rig, text)) == ANSWER

    [request] = script.requests
    assert request.count(INSTRUCTIONS) == 1
    assert text in request
    assert "marmalade" not in request
    assert "price.py" not in request
    if rig.host.name == "codex":  # which keeps a few tools
        assert "exec_command(args" not in request
        assert json.loads(request)["text"]["format"]["schema"] == SCHEMA
    else:
        assert not any(tool.get("functionDeclarations", tool) for tool in json.loads(request).get("tools", []))
    assert list(traces.iterdir()) == []
    files = [path for folder in (rig.home, tmp_path / "tmp") for path in folder.rglob("*") if path.is_file()]
    assert [path for path in files if b"quince" in path.read_bytes()] == []

    # An ordinary turn does all of that, so the checks above can fail.
    [ordinary] = rig.ask(Say("Done.")).requests
    assert "marmalade" in ordinary
    assert rig.host.name != "codex" or "exec_command(args" in ordinary
    assert {"hook", "mcp"} <= {path.name for path in traces.iterdir()}


@pytest.mark.parametrize("rig", ["claude-code", "gemini", "opencode"], indirect=True)
def test_a_missing_login_is_named(rig):
    rig.environment = {name: value for name, value in rig.environment.items() if not name.endswith("_API_KEY")}
    if rig.host.name == "opencode":
        (rig.home / ".config/opencode/opencode.json").write_text('{"enabled_providers": ["anthropic"]}')
    assert ask(rig, "Why?").startswith(f"NoLogin {rig.host.name} has no working login: run `{rig.host.program}")
