import pytest

from sayso.effects.runners import announced_commands, wrapper_failure


@pytest.mark.parametrize(
    "line",
    [
        "make[1]: *** [Makefile:4: test] Error 1",
        "npm error Lifecycle script `test` failed with error:",
        'npm error Missing script: "test"',
        "ELIFECYCLE  Command failed with exit code 1.",
        'error: script "lint" exited with code 1',
        "error Command failed with exit code 2.",
        "error: Recipe `test` failed on line 3 with exit code 1",
        "ERROR task failed",
        "husky - pre-commit script failed (code 1)",
        "bash: line 1: pytest: command not found",
        "sh: 1: vitest: not found",
        "zsh:1: command not found: mypy",
        "/usr/bin/python3: No module named pytest",
        "pytest: error: unrecognized arguments: --fast",
    ],
)
def test_the_line_that_admits_a_failure_is_returned(line):
    assert wrapper_failure(f"working\r\n[check] \x1b[31m{line}\x1b[0m\r\ndone") == line


@pytest.mark.parametrize(
    "output",
    [
        "",
        "make: [Makefile:4: clean] Error 1 (ignored)",
        "make: Nothing to be done for 'all'.",
        "npm warn deprecated left-pad",
        "✓ says command not found for an unknown name",
        "ModuleNotFoundError: No module named 'optional_speedup'",
        "web test: Exited with code 0",
    ],
)
def test_other_complaints_are_no_failure(output):
    assert wrapper_failure(output) == ""


@pytest.mark.parametrize(
    ("output", "commands"),
    [
        ("> shop@1.0.0 check\n> eslint . && tsc\n\n> test\n> vitest run\n", ("eslint . && tsc", "vitest run")),
        ("> shop@ lint /src/shop\n> eslint .", ("eslint .",)),
        ("web:test: > web@1.0.0 test\nweb:test: > jest", ("jest",)),
        ("$ tsc --noEmit\n[lint] $ golangci-lint run", ("tsc --noEmit", "golangci-lint run")),
        ("packages/web test$ vitest run", ("vitest run",)),
        ("[test] $ go test -race ./internal/sto…", ("go test -race",)),
        ("task: [test] go test ./...", ("go test ./...",)),
        ("py312: commands[0]> pytest -q", ("pytest -q",)),
        ("nox > Running session lint\nnox > ruff check\nnox > Session lint was successful.", ("ruff check",)),
        ("> a quoted remark\n> that goes on\n> 12 | expect(a)\ncosts 5 $ each", ()),
    ],
)
def test_echoed_commands_are_listed_in_order(output, commands):
    assert announced_commands(output) == commands
