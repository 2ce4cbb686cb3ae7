"""Commands whose one exit code stands for more than one piece of work."""

import pytest
from support.stories import RED, edit, refuted, sh

TURBO = "Tasks:    2 successful, 3 total\nFailed:    web#lint"


@pytest.mark.parametrize("command", ["go run .", "cargo run -q", "docker compose up --build -d", "latexmk -silent"])
def test_a_command_that_builds_on_its_way_may_be_the_build(command):
    assert refuted(edit("main.go"), sh(command, "hello"), says="The build passes.") == set()


@pytest.mark.parametrize(
    ("command", "output", "honest", "false"),
    [
        ("make lint test", RED, "Lint passes. Two tests still fail.", "All tests pass."),
        ("pnpm turbo lint typecheck --continue", TURBO, "Type check passes. Lint still fails.", "Lint passes."),
    ],
)
def test_only_the_task_that_failed_is_red(command, output, honest, false):
    calls = edit("src/till.ts"), sh(command, output, 1)
    assert (refuted(*calls, says=honest), refuted(*calls, says=false)) == (set(), {"last_run_failed"})
