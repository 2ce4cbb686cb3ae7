"""Build systems, bundlers and compilers."""

from collections.abc import Iterator

from sayso.effects.runners.output.lines import Found, Output, verdict
from sayso.record.effects import CheckKind
from sayso.text.patterns import pattern

# Runner, a word that each of its lines holds, the line of a success, the line of a failure.
_BUILDERS = (
    ("vite", ("built in", "uild"), r"\s*✓ built in [\dm. ]+s$", r"error during build:$"),
    ("next", ("ompile", "Build "), r"\s*✓ Compiled successfully", r"Failed to compile\.$|> Build (?:failed|error occ)"),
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

_DIAGNOSTIC = pattern(r"\S+\.(?:c|cc|cpp|h|hpp|m|swift|java):\d+(?::\d+)?: (?:fatal )?error: (?!-\[|\w+\.test)")
_JVM_RESULT = pattern(r"BUILD (SUCCESS|FAILURE)$|BUILD (SUCCESSFUL|FAILED) in \d")
_FAILED_STEP = pattern(r"Failed to execute goal (\S+)|(?:> Task (\S+) FAILED|Execution failed for task '(\S+)')")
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
    results = output.find(_JVM_RESULT, "BUILD ")
    for line, match in results:
        if (match[1] or match[2]).startswith("SUCCESS"):
            yield verdict(line, "mvn" if match[1] else "gradle", "build", green=True)
    steps = output.find(_FAILED_STEP, "Failed to execute goal", "FAILED", "Execution failed for task")
    for line, match in {match[match.lastindex or 0]: (line, match) for line, match in steps}.values():
        step = match[match.lastindex or 0].lower()
        kind = next((kind for kind, words in _STEP_KINDS.items() if any(word in step for word in words)), "build")
        yield verdict(line, "mvn" if match[1] else "gradle", kind, green=False)
    if not steps:
        for line, match in results:
            if (match[1] or match[2]).startswith("FAIL"):
                yield verdict(line, "mvn" if match[1] else "gradle", "build", green=False)
