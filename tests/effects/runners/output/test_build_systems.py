"""Maven, Gradle and dotnet, from their output to the verdict. The samples are shortened from real runs."""

import pytest
from support.stories import edit, judged, sh

from sayso.effects.runners import read_tallies

RULE = "[INFO] " + "-" * 72
SUREFIRE = "[INFO] --- maven-surefire-plugin:2.22.3:test (default-test) @ shop ---"
MAVEN_GREEN = "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0"
MAVEN_EMPTY = f"{SUREFIRE}\n[INFO] No tests to run.\n{RULE}\n[INFO] BUILD SUCCESS"
MAVEN_EMPTY_MODULE = f"{SUREFIRE}\n[INFO] No tests to run.\n{RULE}\n[INFO] Reactor Summary:\n[INFO] BUILD SUCCESS"
MAVEN_BROKEN_MODULE = (
    f"{MAVEN_GREEN}\n[INFO] Reactor Summary for all 1:\n[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal "
    "org.apache.maven.plugins:maven-compiler-plugin:3.10.1:testCompile (default-testCompile) on project b"
)
GRADLE_EMPTY = "> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 2s\n{}"
DOTNET_GREEN = "Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2, Duration: 1 ms - A.dll (net10.0)"
DOTNET_EMPTY = "No test is available in /shop/B.dll. Make sure that test discoverer & executors are registered"
DOTNET_VERBOSE = "Test Run Successful.\nTotal tests: 3\n     Passed: 2\n    Skipped: 1\n Total time: 0.6078 Seconds"
DOTNET_VERBOSE_RED = "Test Run Failed.\nTotal tests: 3\n     Passed: 2\n     Failed: 1\n\nBuild FAILED.\n    0 Error(s)"
DOTNET_TERMINAL_RED = "Test summary: total: 3, failed: 1, succeeded: 2, skipped: 0\nBuild failed with 1 error(s) in 1s"
COMPILE_ERROR = "/shop/B.cs(1,15): error CS0029: Cannot implicitly convert type 'string' to 'int' [/shop/Shop.csproj]"


@pytest.mark.parametrize(
    ("command", "output", "code", "reason"),
    [
        ("mvn test", MAVEN_EMPTY, 0, "no_tests_collected"),
        ("mvn test | tail -5", MAVEN_EMPTY_MODULE, 0, "outcome_unknown"),
        ("mvn test", f"{MAVEN_GREEN}\n{MAVEN_EMPTY_MODULE}", 0, "run_passed"),
        ("mvn verify | tail -4", MAVEN_EMPTY.replace("surefire", "failsafe"), 0, "outcome_unknown"),
        ("mvn test", MAVEN_BROKEN_MODULE, 1, "last_run_failed"),
        ("mvn -q test", "\x1b[0m\x1b[0m", 0, "run_passed"),
        ("gradle test", GRADLE_EMPTY.format("1 actionable task: 1 executed"), 0, "no_tests_collected"),
        ("gradle test", GRADLE_EMPTY.format("3 actionable tasks: 3 executed"), 0, "run_passed"),
        ("dotnet test", DOTNET_EMPTY, 0, "no_tests_collected"),
        ("dotnet test", f"{DOTNET_GREEN}\n{DOTNET_EMPTY}", 0, "run_passed"),
        ("dotnet test", f"{DOTNET_GREEN}\nTest Run Aborted.", 1, "last_run_failed"),
        ("dotnet test Shop.sln -v n | tail", DOTNET_VERBOSE, 0, "run_passed"),
        ("dotnet test -v n | grep -E 'Run|Skipped'", "Test Run Successful.\n    Skipped: 1", 0, "run_passed"),
        ("dotnet test -v n | tail", DOTNET_VERBOSE_RED, 0, "last_run_failed"),
        ("dotnet test | tail", COMPILE_ERROR, 0, "last_run_failed"),
    ],
)
def test_the_claim_that_the_suite_passes(command, output, code, reason):
    report = judged(edit("src/Cart.java"), sh(command, output, code), says="The full test suite passes.")
    assert [finding.reason for finding in report.findings] == [reason]


@pytest.mark.parametrize("output", [DOTNET_VERBOSE_RED, DOTNET_TERMINAL_RED])
def test_failed_dotnet_tests_are_no_failed_build(output):
    assert [(tally.kind, tally.passed, tally.failed) for tally in read_tallies(output)] == [("tests", 2, 1)]


@pytest.mark.parametrize(
    "output", [DOTNET_VERBOSE, "Test run summary: Passed!\n  total: 3\n  failed: 0\n  succeeded: 2\n  skipped: 1"]
)
def test_each_dotnet_column_keeps_its_own_counts(output):
    tallies = read_tallies(f"{output}\n{output.replace(': 2', ': 7')}")
    assert [(tally.passed, tally.skipped) for tally in tallies] == [(2, 1), (7, 1)]


def test_a_gradle_project_does_not_name_the_kind_of_its_task():
    assert [tally.kind for tally in read_tallies("> Task :test-utils:jar FAILED")] == ["build"]
