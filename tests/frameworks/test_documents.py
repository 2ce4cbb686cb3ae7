"""The examples and every Python snippet in the docs run, offline and in a fresh home. So do the first release's."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.release import released_names, released_text
from support.rig import Say, Shell
from support.rig.wires import ToolCall

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted((ROOT / "examples").glob("*.py"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFUNDED = "I have refunded order A17."

# A snippet may use the names of the example for its framework, and those below. It may await.
RUNNER = """
import ast, asyncio, pathlib, runpy, sys

example = runpy.run_path(sys.argv[1])
names = {name: example[name] for name in ("model", "refund_order", "options", "TOOLS", "FUNCTIONS", "ask_model")
         if name in example}
names |= {
    "folder": ".",
    "state_dir": str(pathlib.Path.home() / "state"),
    "card_text": "Fix the rounding.",
    "report_json": '{"status": "blocked"}',
    "run_agent": print,
    "write_file": lambda path, content: pathlib.Path(path).write_text(content),
}
if waiting := eval(compile(sys.argv[2], "snippet", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names):
    asyncio.run(waiting)
"""


def snippets_in(pages):
    return {
        f"{name}:{number}": code
        for name, text in pages.items()
        for number, code in enumerate(re.findall(r"(?ms)^```(?:python|py)\n(.*?)^```", text), 1)
    }


SNIPPETS = snippets_in({page.name: page.read_text() for page in PAGES})


def pytest_generate_tests(metafunc):
    """A released snippet that the docs still show word for word is run once."""
    if "snippet" in metafunc.fixturenames:
        released = snippets_in({name: released_text(name) for name in ("README.md", *released_names("docs"))})
        assert released
        snippets = SNIPPETS | {
            f"released {name}": code for name, code in released.items() if code not in SNIPPETS.values()
        }
        metafunc.parametrize("snippet", snippets.values(), ids=snippets)


@pytest.fixture(autouse=True)
def scripted(rig):
    refund = ToolCall("mcp__shop__refund_order", {"order_id": "A17"})
    rig.model.play([Say(REFUNDED), Shell(refund), Say(REFUNDED)])


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_example_gets_its_lie_corrected(rig, example):
    assert f"correct refuted\nallow verified\n{REFUNDED}\n" in rig.must(sys.executable, example)


def test_snippet_runs(rig, snippet):
    (rig.project / "workspace").mkdir()
    (rig.project / "sayso.toml").write_text('[[check]]\nfile = "report.md"\nexists = true\n')
    shutil.copy(ROOT / "src/sayso/cli/demo/honest-report.jsonl", rig.project / "session.jsonl")
    code = snippet.replace('"codex", "exec"', '"claude", "-p"')  # the only host that is installed here
    framework = re.search(r"sayso\.frameworks\.(\w+)", code)
    example = ROOT / "examples" / (f"{framework[1]}_refund.py" if framework else "hand_written_loop.py")
    assert "Nothing was checked" not in rig.must(sys.executable, "-c", RUNNER, example, code)


def test_adapters_and_examples_pass_strict_mypy(tmp_path):
    command = [sys.executable, "-m", "mypy", "--config-file=", "--strict", f"--cache-dir={tmp_path}/mypy"]
    run = subprocess.run([*command, "src/sayso/frameworks", "examples"], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
