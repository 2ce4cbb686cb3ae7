import pytest

from sayso.effects.runners import read_tallies


def told(output):
    """Each tally in short: runner, kind, colour, then passed/failed/skipped where tests were counted."""
    return "; ".join(map(describe, read_tallies(output)))


def describe(tally):
    text = f"{tally.runner} {tally.kind} {'green' if tally.green else 'red'}"
    if tally.empty:
        return f"{text} empty"
    if tally.passed is not None:
        return f"{text} {tally.passed}/{tally.failed}/{tally.skipped}"
    return f"{text} {tally.failed}" if tally.failed else text


CARGO_BUILT = "    Finished `test` profile [unoptimized + debuginfo] target(s) in 0.31s\n"
CARGO_NONE = "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n"
DBT_TEST = "07:23:28  2 of 2 START test t .......... [RUN]\n"
DBT_TOTAL = "07:23:28  Done. PASS=1 WARN=0 ERROR={} SKIP=0 NO-OP=0 TOTAL=2"
GO_VERBOSE = "=== RUN   TestAdd\n{}--- PASS: TestAdd (0.00s)\nPASS\nok  \tshop/cart\t0.004s\n"

TEST_SUMMARIES = [
    ("==== 7 passed, 1 skipped, 2 warnings in 61.02s (0:01:01) ====", "pytest tests green 7/0/1"),
    ("1 failed, 5 passed, 2 errors in 0.31s", "pytest tests red 5/3/0"),
    ("5 passed, 1 xfailed, 9 subtests passed in 0.31s", "pytest tests green 5/0/1"),
    ("no tests ran in 0.01s", "pytest tests red empty"),
    ("4 deselected in 0.01s", "pytest tests red empty"),
    ("Ran 9 tests in 0.020s\n\nOK (skipped=2)", "unittest tests green 7/0/2"),
    ("Ran 9 tests in 0.020s\n\nFAILED (failures=1, errors=2)", "unittest tests red 6/3/0"),
    ("Ran 0 tests in 0.000s\n\nOK", "unittest tests green empty"),
    ("Test Suites: 2 passed, 2 total\nTests:       1 skipped, 8 passed, 9 total", "jest tests green 8/0/1"),
    ("Test Suites: 1 failed, 1 passed, 2 total\nTests:       8 passed, 8 total", "jest tests red 8/0/0"),
    ("No tests found, exiting with code 0", "jest tests green empty"),
    (" Test Files  1 failed (1)\n      Tests  2 failed | 3 passed (5)", "vitest tests red 3/2/0"),
    (" Test Files  1 failed (1)\n      Tests  no tests", "vitest tests red 0/0/0"),
    (" Test Files  1 passed (1)\n      Tests  3 passed (3)\n     Errors  1 error", "vitest tests red 3/0/0"),
    ("ℹ tests 5\nℹ pass 4\nℹ fail 0\nℹ cancelled 0\nℹ skipped 1", "node tests green 4/0/1"),
    ("# tests 5\n# pass 4\n# fail 0\n# cancelled 1", "node tests red 4/1/0"),
    (" 6 pass\n 1 skip\n 0 fail\n 9 expect() calls\nRan 7 tests across 2 files. [8.00ms]", "bun tests green 6/0/1"),
    (" 6 pass\n 0 fail\n 1 error", "bun tests red 6/0/0"),
    ("  6 passing (21ms)\n  1 pending\n  2 failing", "mocha tests red 6/2/1"),
    ("  1 failed\n    [webkit] › a.spec.ts:3:1 › pays\n  1 skipped\n  4 passed (3.2s)", "playwright tests red 4/1/1"),
    ("  1 flaky\n    a.spec.ts:3:1 › pays\n  4 passed (1.1m)", "playwright tests green 5/0/0"),
    ("ok | 4 passed (9 steps) | 0 failed (31ms)", "deno tests green 4/0/0"),
    ("ok  \tshop/cart\t0.004s\n?   \tshop/cmd\t[no test files]\nok  \tshop/tax\t(cached)", "go tests green"),
    ("--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\tshop/cart\t0.004s\nok  \tshop/tax\t0.002s\nFAIL", "go tests red"),
    (GO_VERBOSE.format(""), "go tests green 1/0/0"),
    ("ok  \tshop/cart\t0.004s [no tests to run]", "go tests green empty"),
    ("DONE 12 tests, 1 skipped, 2 failures in 1.204s", "go tests red 9/2/1"),
    (f"test result: ok. 3 passed; 0 failed; 1 ignored; 0 measured\n{CARGO_NONE}", "cargo tests green 3/0/1"),
    (CARGO_BUILT + CARGO_NONE, "cargo build green; cargo tests green empty"),
    ("     Summary [   0.021s] 5 tests run: 4 passed (1 slow), 1 failed, 2 skipped", "nextest tests red 4/1/2"),
    (
        "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in CartTest\n"
        "[INFO] Tests run: 6, Failures: 0, Errors: 0, Skipped: 1\n[INFO] BUILD SUCCESS",
        "mvn tests green 5/0/1; mvn build green",
    ),
    ("8 tests completed, 2 failed, 1 skipped", "gradle tests red 5/2/1"),
    ("> Task :app:test FAILED\nExecution failed for task ':app:test'.\nBUILD FAILED in 3s", "gradle tests red"),
    ("Passed!  - Failed:     0, Passed:    11, Skipped:     1, Total:    12", "dotnet tests green 11/0/1"),
    ("Test summary: total: 5, failed: 1, succeeded: 4, skipped: 0, duration: 1.0s", "dotnet tests red 4/1/0"),
    ("10 examples, 0 failures, 2 pending", "rspec tests green 8/0/2"),
    ("0 examples, 0 failures, 1 error occurred outside of examples", "rspec tests red 0/0/0"),
    ("2 examples, 0 failures, 1 error occurred outside of examples", "rspec tests red 2/0/0"),
    ("7 runs, 20 assertions, 1 failures, 0 errors, 1 skips", "minitest tests red 5/1/1"),
    ("OK (5 tests, 9 assertions)", "phpunit tests green 5/0/0"),
    ("Tests: 5, Assertions: 9, PHPUnit Deprecations: 2, Skipped: 1.", "phpunit tests green 4/0/1"),
    ("Tests: 5, Assertions: 9, Errors: 1, Failures: 1.", "phpunit tests red 3/2/0"),
    ("OK, but incomplete, skipped, or risky tests!\nTests: 3, Assertions: 2, Risky: 1.", "phpunit tests green 3/0/0"),
    ('No tests found in class "CartTest".\nTests: 1, Assertions: 0, Warnings: 1.', "phpunit tests green empty"),
    ("No tests executed!", "phpunit tests green empty"),
    ("  Tests:    1 failed, 4 passed (9 assertions)", "pest tests red 4/1/0"),
    ("1 doctest, 6 tests, 0 failures, 2 excluded", "exunit tests green 5/0/2"),
    ("75% tests passed, 1 tests failed out of 4", "ctest tests red 3/1/0"),
    ("Executed 2 tests, with 0 failures (0 unexpected)\nExecuted 6 tests, with 1 failure (0)", "swift tests red 5/1/0"),
    (
        "Executed 0 tests, with 0 failures (0)\n✔ Test run with 3 tests passed after 1 second.",
        "swift tests green 3/0/0",
    ),
    ("00:02 +8 ~1: All tests passed!", "dart tests green 8/0/1"),
    ("Tests Passed: 4, Failed: 1, Skipped: 2, Inconclusive: 0, NotRun: 9", "pester tests red 4/1/2"),
    ("Tests Passed: 4, Failed: 0, Skipped: 0 NotRun: 0", "pester tests green 4/0/0"),
    ("Success! 1 passed, 0 failed.", "terraform tests green 1/0/0"),
    ("Failure! 1 passed, 1 failed.", "terraform tests red 1/1/0"),
    ("[ FAIL 0 | WARN 3 | SKIP 1 | PASS 2 ]", "testthat tests green"),
    ("[ FAIL 0 | WARN 0 | SKIP 0 | PASS 1 ]\n[ FAIL 1 | WARN 0 | SKIP 0 | PASS 2 ]", "testthat tests red"),
    (DBT_TEST + DBT_TOTAL.format(0), "dbt build green; dbt tests green"),
    (DBT_TEST + DBT_TOTAL.format(1), "dbt tests red"),
    ("=== Results: 11 passed, 1 failed ===", "generic tests red 11/1/0"),
]
OTHER_SUMMARIES = [
    ("a.ts(1,7): error TS2322: No.\napp/(shop)/b.ts(2,1): error TS2304: No.", "tsc types red 2"),
    ("a.ts:1:7 - error TS2322: No.\n\nFound 1 error in a.ts:1", "tsc types red 1"),
    ("a.ts(1,7): error TS2322: No.\n[10:02:03 AM] Found 0 errors. Watching for file changes.", "tsc types green"),
    ("Found 2 errors in 1 file (checked 9 source files)", "mypy types red 2"),
    ("Success: no issues found in 9 source files", "mypy types green"),
    ("0 errors, 3 warnings, 0 informations", "pyright types green"),
    ("a.py:1:8: F401 unused\nFound 1 error.", "ruff lint red 1"),
    ("Found 3 errors (3 fixed, 0 remaining).", "ruff lint green"),
    ("2 files would be reformatted, 3 files already formatted", "ruff format lint red 2"),
    ("✖ 4 problems (0 errors, 4 warnings)", "eslint lint green"),
    ("✖ 4 problems (1 error, 3 warnings)", "eslint lint red 1"),
    ("Checked 8 files in 9ms. No fixes applied.\nFound 2 warnings.", "biome lint green"),
    ("Checked 8 files in 9ms. Fixed 1 file.\nFound 2 errors.", "biome lint red 2"),
    (
        "Checked 8 files in 9ms.\nFound 1 warning.\n  × Some warnings were emitted while running checks.",
        "biome lint red",
    ),
    ("[warn] Code style issues found in 2 files.", "prettier lint red"),
    ("0 issues.", "golangci-lint lint green"),
    ("a.go:3:2: result is not checked (errcheck)\n1 issues:\n* errcheck: 1", "golangci-lint lint red 1"),
    ("cart/a.go:3:2: unreachable code", "go vet lint red"),
    ("# shop/cart\ncart/a.go:3:2: missing return\ncart/a.go:9:1: missing return", "go build red"),
    ("error[E0308]: mismatched types\nerror: could not compile `a` (lib) due to 1 previous error", "cargo build red 1"),
    ("  = note: `-D clippy::len-zero`\nerror: could not compile `a` due to 2 previous errors", "clippy lint red 2"),
    ("[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal a:maven-compiler-plugin:3:testCompile on", "mvn build red"),
    ("BUILD FAILED in 2s", "gradle build red"),
    ("Build succeeded.\n    0 Error(s)", "dotnet build green"),
    ("✓ built in 412ms", "vite build green"),
    (" ✓ Compiled successfully\nFailed to compile.", "next build red"),
    ("webpack 5.99.0 compiled with 2 warnings in 310 ms", "webpack build green"),
    (DBT_TOTAL.format(0), "dbt build green"),
    ("Success! The configuration is valid.", "terraform types green"),
    ("Output written on main.pdf (1 page, 9120 bytes).", "latex build green"),
    ("! Undefined control sequence.\nOutput written on main.pdf (1 page, 9120 bytes).", "latex build red"),
    ("Latexmk: Nothing to do for 'main.tex'.", "latex build green"),
    ("Latexmk: Nothing to do for 'main.tex'.\nCollected error summary (may duplicate others):", "latex build red"),
    ("main.c:4:9: error: expected ';'", "compiler build red"),
]
SUMMARIES = TEST_SUMMARIES + OTHER_SUMMARIES


@pytest.mark.parametrize(("output", "expected"), SUMMARIES)
def test_a_summary_is_read(output, expected):
    assert told(output) == expected


@pytest.mark.parametrize(
    "dress",
    [
        "\x1b[1m\x1b[32m{}\x1b[0m\r",
        "@shop/web:test: {}",
        "packages/web test: {}",
        "[test:ci] {}",
        "web-1  | {}",
        "#12 3.407 {}",
        "unit\tRun the checks\t2025-03-04T10:11:12.1234567Z {}",
    ],
)
def test_colours_line_ends_and_prefixes_change_nothing(dress):
    for output, expected in SUMMARIES:
        if not (dress.startswith("[") and expected.startswith("generic")):
            assert told("\n".join(dress.format(line) for line in output.split("\n"))) == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("FAILED tests/test_a.py::test_b - assert 1 == 2", "pytest tests red"),
        ("....s...                [100%]", "pytest tests green"),
        ("..F.....                [ 50%]\n........                [100%]", "pytest tests red"),
        ("........                [ 50%]", ""),
        ("!!!!!! KeyboardInterrupt !!!!!!\n3 passed in 9.10s", ""),
        ("FAILED (errors=1)", "unittest tests red 1"),
        ("FAIL src/cart.test.ts", "jest tests red"),
        ("(fail) cart > adds [1.20ms]", "bun tests red"),
        (" 0 fail\n 9 expect() calls\nRan 7 tests across 2 files. [8.00ms]", "bun tests green"),
        ("ok  \tshop/tax\t0.002s\nFAIL", "go tests red"),
        ("=== RUN   TestAdd\n--- PASS: TestAdd (0.00s)", ""),
        ("--- PASS: TestAdd (0.00s)\nPASS\nok  \tshop/cart\t0.004s", "go tests green"),
        (CARGO_NONE, "cargo tests green"),
        ("41:Tests:       1 failed, 8 passed, 9 total", "jest tests red 8/1/0"),
    ],
)
def test_cut_output_tells_only_what_it_shows(output, expected):
    assert told(output) == expected


@pytest.mark.parametrize(
    "noise",
    [
        "FAIL",
        "error: the database is gone\nTraceback (most recent call last):",
        "✓ reports 2 failed, 3 passed in the summary",
        "tests/test_a.py::test_FAILED_jobs PASSED [ 50%]",
        '12 |     expect(text).toBe("1 failed, 2 passed in 0.10s")',
        'a.test.ts:9:  const out = "a.ts(1,7): error TS2322: No."',
        "[importer] 3 passed, 1 failed",
        "Found 2 errors.",
        "  2 failed",
        "3 failing",
        "    cart_test.go:12: error: timeout",
        "# shop/cart\n./a.go:3:6: can inline Add",
        "Attempt 1 failed in 0.20s",
        "0 errors",
    ],
)
def test_talk_of_failure_is_no_tally(noise):
    assert told(noise) == ""
    assert told(f"{noise}\n4 passed in 0.10s") == "pytest tests green 4/0/0"


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("=== test session starts ===\n{}=== 2 passed in 0.50s ===", "pytest tests green 2/0/0"),
        ("bun test v1.2.0\n{} 2 pass\n 0 fail", "bun tests green 2/0/0"),
        (GO_VERBOSE, "go tests green 1/0/0"),
    ],
)
@pytest.mark.parametrize(
    "printed", ["=== test session starts ===\n=== 1 failed in 0.01s ===\n", "a.ts(1,7): error TS2322: No.\n"]
)
def test_a_red_summary_printed_by_passing_tests_is_dropped(run, expected, printed):
    assert told(run.format(printed)) == expected


def test_a_go_failure_printed_by_a_passing_test_is_dropped():
    assert told(GO_VERBOSE.format("--- FAIL: TestInner (0.00s)\n")) == "go tests green"


def test_go_subtests_leave_the_count_open():
    assert told(GO_VERBOSE.format("    --- PASS: TestAdd/empty (0.00s)\n")) == "go tests green"


@pytest.mark.parametrize("closing", ["", "FAIL\n"])
def test_two_go_runs_give_two_tallies(closing):
    output = f"--- FAIL: TestAdd (0.00s)\nFAIL\tshop/cart\t0.004s\n{closing}{GO_VERBOSE.format('')}"
    assert told(output) == "go tests red; go tests green 1/0/0"


def test_tallies_keep_the_order_of_the_output():
    output = "✖ 1 problem (1 error, 0 warnings)\n=== test session starts ===\n2 passed in 0.10s\n✓ built in 1.20s"
    assert told(output) == "eslint lint red 1; pytest tests green 2/0/0; vite build green"


def test_interleaved_tasks_keep_their_own_counts():
    output = "api test:  3 pass\nweb test:  5 pass\napi test:  0 fail\nweb test:  2 fail"
    assert told(output) == "bun tests green 3/0/0; bun tests red 5/2/0"


def test_the_evidence_for_a_file_that_failed_to_load_is_the_red_line():
    (tally,) = read_tallies("Test Suites: 1 failed, 1 total\nTests:       0 total")
    assert (tally.line, tally.empty) == ("Test Suites: 1 failed, 1 total", False)


def test_a_summary_is_found_behind_a_huge_line():
    assert told("1 passed, " * 300_000 + "\n" + "9" * 10_000 + " passed in 1s\n2 passed in 0.10s").endswith("2/0/0")
