import pytest

from sayso.effects.runners import hook_checks


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Type check.........\x1b[42mPassed\x1b[m", [("Type check", "types", True)]),
        ("Unit tests.........Failed", [("Unit tests", "tests", False)]),
        ("Lint and build.....Passed", [("Lint and build", "build", True), ("Lint and build", "lint", True)]),
        ("✔️ lint (0.52 seconds)", [("lint", "lint", True)]),
        ("🥊 test: run them again (1.20 seconds)", [("test", "tests", False)]),
        ("🥊  typecheck", [("typecheck", "types", False)]),
        ("  ✓ lint       · 2ms\n  ✗ typecheck  · 1ms", [("lint", "lint", True), ("typecheck", "types", False)]),
        ("[COMPLETED] eslint --fix", [("eslint --fix", "lint", True)]),
        ("[FAILED] tsc --noEmit [FAILED]", [("tsc --noEmit", "types", False)]),
    ],
)
def test_a_row_takes_its_kind_from_its_name(row, expected):
    assert [(tally.runner, tally.kind, tally.green) for tally in hook_checks(row)] == expected


@pytest.mark.parametrize(
    "row",
    [
        "mypy.........(no files to check)Skipped",
        "check yaml.........Passed",
        "fix end of files.........Failed",
        "python tests naming.........Passed",
        "[FAILED] eslint [SIGKILL]",
        "[COMPLETED] src/**/*.test.ts — 2 files",
        "  ✗ lint reports an unused name",
        "✗ 1 failed · 1 passed · 4ms",
    ],
)
def test_a_row_that_shows_no_check_gives_nothing(row):
    assert hook_checks(row) == ()
