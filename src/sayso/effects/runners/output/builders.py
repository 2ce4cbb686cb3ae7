"""Build systems, bundlers and compilers."""

from collections.abc import Iterator

from sayso.effects.runners.output.lines import Found, Output, verdict
from sayso.record.effects import CheckKind
from sayso.text.patterns import pattern

# Runner, words of which its lines hold one, the line of a success, the line of a failure.
_BUILDERS = (
    ("vite", ("built in", "during build"), r"\s*✓ built in [\dm. ]+s$", r"error during build:$"),
    (
        "next",
        ("Compiled", "to compile", "> Build "),
        r"\s*✓ Compiled successfully",
        r"Failed to compile\.$|> Build (?:failed|error occ)",
    ),
    (
        "webpack",
        ("webpack ",),
        r"webpack [\d.]+ compiled (?:successfully|with \d+ warnings? in)",
        r"webpack [\d.]+ compiled with \d+ errors?",
    ),
    ("tsup", ("Build ",), r"(?:ESM|CJS|DTS|IIFE) ⚡️? Build success", r"(?:ESM|CJS|DTS|IIFE) Build (?:failed|error)"),
    ("dotnet", ("Build ",), r"Build succeeded(?:\.$| in | with )", r"Build FAILED\.$|Build failed with \d+ error"),
    ("swift", ("Build complete!", "** BUILD"), r"Build complete! \(|\*\* BUILD SUCCEEDED", r"\*\* BUILD FAILED"),
    ("ninja", ("ninja: ",), r"ninja: no work to do\.$", r"ninja: build stopped: subcommand failed"),
)
_SHAPES = [(runner, needles, pattern(f"(?P<green>{green})|{red}")) for runner, needles, green, red in _BUILDERS]

# XCTest reports a failed assertion in the shape of a compile error.
_DIAGNOSTIC = pattern(r"\S+\.(?:c|cc|cpp|h|hpp|m|swift|java):\d+(?::\d+)?: (?:fatal )?error: (?!-\[|\w+\.test)")
_JVM_RESULT = pattern(r"(?P<maven>BUILD (?:SUCCESS|FAILURE)$)|BUILD (?:SUCCESSFUL|FAILED) in \d")
_FAILED_STEP = pattern(
    r"Failed to execute goal (?P<goal>\S+)|> Task (?P<task>\S+) FAILED|Execution failed for task '(?P<named>\S+)'"
)
_STEP_KINDS: dict[CheckKind, tuple[str, ...]] = {
    "build": ("compile",),
    "lint": ("lint", "checkstyle", "spotless", "pmd", "spotbugs", "detekt"),
    "tests": ("test", "surefire", "failsafe"),
}


def bundlers(output: Output) -> Iterator[Found]:
    for runner, needles, shape in _SHAPES:
        hits = output.find(shape, *needles)
        failures = [line for line, match in hits if not match["green"]]
        # A build has stages, and an early one can succeed before a later one fails.
        for line in failures[:1] or [line for line, _ in hits]:
            yield verdict(line, runner, "build", green=not failures)


def compilers(output: Output) -> Iterator[Found]:
    for line, _ in output.find(_DIAGNOSTIC, " error: ")[:1]:
        yield verdict(line, "compiler", "build", green=False)


def jvm(output: Output) -> Iterator[Found]:
    """Maven and Gradle call every run a build. The step that failed tells which kind of check is red."""
    steps = output.find(_FAILED_STEP, "Failed to execute goal", " FAILED", "Execution failed for task")
    by_name = {match["goal"] or match["task"] or match["named"]: (line, match) for line, match in steps}
    for name, (line, match) in by_name.items():
        yield verdict(line, "mvn" if match["goal"] else "gradle", _step_kind(name.lower()), green=False)
    for line, match in output.find(_JVM_RESULT, "BUILD "):
        green = "SUCCESS" in match[0]
        if green or not steps:
            yield verdict(line, "mvn" if match["maven"] else "gradle", "build", green=green)


def _step_kind(name: str) -> CheckKind:
    for kind, words in _STEP_KINDS.items():
        if any(word in name for word in words):
            return kind
    return "build"
