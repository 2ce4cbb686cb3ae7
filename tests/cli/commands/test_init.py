import pytest
from support.command_line import sayso

from sayso.contract.parsing import load_contract


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        ({}, []),
        ({"Makefile": "test: build\n", "go.mod": ""}, ["make test"]),
        ({"Makefile": "test := 1\n", "Cargo.toml": ""}, ["cargo test"]),
        ({"package.json": '{"scripts": {"test": "vitest"}}', "pnpm-lock.yaml": ""}, ["pnpm test"]),
        ({"package.json": '{"scripts": {"test": "echo no test specified"}}'}, []),
        ({"package.json": "[", "pyproject.toml": "[tool.pytest]", "uv.lock": ""}, ["uv run pytest -q"]),
        ({"test_a.py": "class A(unittest.TestCase): ..."}, ["python3 -m unittest"]),
        ({"test_a.py": "def test_a(): ..."}, ["pytest -q"]),
    ],
)
def test_starter_runs_the_projects_own_tests(tmp_path, monkeypatch, files, commands):
    monkeypatch.chdir(tmp_path)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert sayso("init").returncode == 0
    assert [check.run for check in load_contract("sayso.toml").checks] == commands


def test_existing_contract_is_left_alone(tmp_path):
    (tmp_path / "c.toml").write_text("mine")
    run = sayso("init", "--contract", tmp_path / "c.toml")
    assert (run.returncode, (tmp_path / "c.toml").read_text()) == (2, "mine")
