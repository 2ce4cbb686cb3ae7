import json
import subprocess
import sys

import pytest

from sayso.hosts.install.command import DID_NOT_START, hook_words, runs_sayso, shell_line

LOUD = {"systemMessage": DID_NOT_START}
IGNORED_EVENT = json.dumps({"hook_event_name": "SessionEnd"})


def run(line, **options):
    return subprocess.run(line, shell=True, input=IGNORED_EVENT, capture_output=True, text=True, **options)


def test_command_survives_spaces_and_quotes_in_its_path(tmp_path, monkeypatch):
    link = tmp_path / "it's my $env"
    link.symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(link / "bin/python"))
    line = shell_line(hook_words("codex"), on_failure=LOUD)
    assert runs_sayso(line, "codex")
    assert json.loads(run(line).stdout) == {}


def test_command_imports_nothing_from_the_project(tmp_path, monkeypatch):
    (tmp_path / "sayso").mkdir()
    for name in ("sayso/__init__.py", "json.py", "sitecustomize.py"):
        (tmp_path / name).write_text("open('imported', 'w')")
    monkeypatch.setenv("PYTHONPATH", ".")
    assert json.loads(run(shell_line(hook_words("codex"), on_failure=LOUD), cwd=tmp_path).stdout) == {}
    assert not (tmp_path / "imported").exists()


@pytest.mark.parametrize("words", [["/gone/python"], [sys.executable, "-S", *hook_words("codex")[1:]]])
def test_missing_python_or_package_lets_the_host_go_on(words):
    loud, quiet = run(shell_line(words, on_failure=LOUD)), run(shell_line(words))
    assert (loud.returncode, quiet.returncode, quiet.stdout) == (0, 0, "")
    assert "Nothing was checked" in json.loads(loud.stdout)["systemMessage"]


@pytest.mark.parametrize(
    "line", ["sayso hook codex", "'/my env/bin/sayso' hook codex || true", "python3 -I -m sayso hook codex"]
)
def test_other_spellings_are_recognised(line):
    assert runs_sayso(line, "codex")


@pytest.mark.parametrize(
    "line",
    [
        "notify && sayso hook codex",
        "sayso hook codex || alert",
        "tee log | python -m sayso hook codex",
        "not-sayso hook codex",
        "sayso hook gemini",
        "echo 'unclosed",
        None,
    ],
)
def test_a_persons_own_line_is_not_ours(line):
    assert not runs_sayso(line, "codex")
