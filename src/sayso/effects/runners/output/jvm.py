"""Maven and Gradle. Their counts of tests are rows in `suites`."""

from collections.abc import Iterator

from sayso.effects.runners.output.lines import Found, Output, no_tests, verdict
from sayso.record.effects import CheckKind
from sayso.text.patterns import pattern

_RESULT = pattern(r"(?P<maven>BUILD (?:SUCCESS|FAILURE)$)|BUILD (?:SUCCESSFUL|FAILED) in \d")
_FAILED_STEP = pattern(
    r"Failed to execute goal (?P<goal>\S+)|> Task (?P<task>\S+) FAILED|Execution failed for task '(?P<named>\S+)'"
)
_STEP_KINDS: dict[CheckKind, tuple[str, ...]] = {
    "build": ("compile",),
    "lint": ("lint", "checkstyle", "spotless", "pmd", "spotbugs", "detekt"),
    "tests": ("test", "surefire", "failsafe"),
}
_MAVEN_WITHOUT_TESTS = pattern(r"No tests to run\.$")
_GRADLE_WITHOUT_TESTS = pattern(r"(?:> Task )?:test NO-SOURCE$")
_GRADLE_TEST = pattern(r"(?m)^(\S.* > .*) (PASSED|FAILED)\r?$")


def results(output: Output) -> Iterator[Found]:
    """Maven and Gradle call every run a build. The step that failed tells which kind of check is red."""
    steps = output.find(_FAILED_STEP, "Failed to execute goal", " FAILED", "Execution failed for task")
    by_name = {match["goal"] or match["task"] or match["named"]: (line, match) for line, match in steps}
    for name, (line, match) in by_name.items():
        # A Gradle task's path starts with its project, whose name says nothing about the step.
        step = name if match["goal"] else name.rpartition(":")[2]
        yield verdict(line, "mvn" if match["goal"] else "gradle", _step_kind(step.lower()), green=False)
        if "maven-compiler-plugin" in name and "Reactor Summary" in output.text and "Tests run: " in output.text:
            # The green counts are those of earlier modules; this one's tests never started.
            yield verdict(line, "mvn", "tests", green=False)
    for line, match in output.find(_RESULT, "BUILD "):
        green = "SUCCESS" in match[0]
        if green or not steps:
            yield verdict(line, "mvn" if match["maven"] else "gradle", "build", green=green)


def passed_on_retry(output: str) -> bool:
    """Whether Gradle shows a later pass for each test that failed."""
    last = dict(_GRADLE_TEST.findall(output))
    return bool(last) and "FAILED" not in last.values()


def _step_kind(name: str) -> CheckKind:
    for kind, words in _STEP_KINDS.items():
        if any(word in name for word in words):
            return kind
    return "build"


def nothing_found(output: Output) -> Iterator[Found]:
    """Modules without tests are common, so this counts only where the output shows that no other step ran any."""
    for line, _ in output.find(_MAVEN_WITHOUT_TESTS, "No tests to run."):
        from_surefire = "surefire" in "".join(output.beside(line, -1))
        if from_surefire and "BUILD SUCCESS" in output.beside(line, 2) and "Tests run: " not in output.text:
            yield no_tests(line, "mvn", green=True)
    for line, _ in output.find(_GRADLE_WITHOUT_TESTS, ":test NO-SOURCE"):
        if any(text.startswith("1 actionable task") for text in output.beside(line, 5)):
            yield no_tests(line, "gradle", green=True)
