"""Build systems, bundlers and compilers."""

from collections.abc import Iterator

from sayso.effects.runners.output.lines import Found, Output, verdict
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
    ("swift", ("Build complete!", "** BUILD"), r"Build complete! \(|\*\* BUILD SUCCEEDED", r"\*\* BUILD FAILED"),
    (
        "latex",
        ("Output written on", "Latexmk: ", "! ", "Collected error"),
        r"Output written on .+ \(\d+ pages?, |Latexmk: (?:All targets \(.*\) are up-to-date|Nothing to do for )",
        r"Collected error summary |! (?:LaTeX Error: |Undefined control sequence\.| ==> Fatal error occurred)",
    ),
    ("ninja", ("ninja: ",), r"ninja: no work to do\.$", r"ninja: build stopped: subcommand failed"),
)
_SHAPES = [(runner, needles, pattern(f"(?P<green>{green})|{red}")) for runner, needles, green, red in _BUILDERS]

# XCTest reports a failed assertion in the shape of a compile error.
_DIAGNOSTIC = pattern(r"\S+\.(?:c|cc|cpp|h|hpp|m|swift|java):\d+(?::\d+)?: (?:fatal )?error: (?!-\[|\w+\.test)")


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
