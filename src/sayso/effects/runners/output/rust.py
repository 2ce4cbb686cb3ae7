"""cargo: its tests, nextest, and the compiler and clippy."""

from collections.abc import Iterator

from sayso.effects.runners.output.lines import Found, Output, counted, counts, verdict
from sayso.text.patterns import pattern

_RESULT = pattern(r"test result: (ok|FAILED)\. (\d+) passed; (\d+) failed; (\d+) ignored")
_NEXTEST = pattern(r"\s*Summary \[ *[\d.]+s\] [\d/]+ tests? run: (.*)")
_REMARK = pattern(r"\(.*?\)")
_FINISHED = pattern(r"\s*Finished `?[\w-]+`? (?:profile )?\[[\w +]+\] target\(s\) in ")
_NOT_COMPILED = pattern(r"error: (?:could not compile `.*?|aborting )(?:due to (\d+) previous error|$)")


def tests(output: Output) -> Iterator[Found]:
    """One tally for each test program. Most crates have some without tests, which say nothing about the run."""
    if summaries := output.find(_NEXTEST, "Summary ["):
        for line, match in summaries:
            found = counts(_REMARK.sub("", match[1]))
            failed = found.get("failed", 0) + found.get("timed", 0) + found.get("exec", 0)
            yield counted(line, "nextest", found.get("passed", 0), failed, found.get("skipped", 0))
        return
    results = [
        counted(line, "cargo", int(match[2]), int(match[3]), int(match[4]), broken=match[1] != "ok")
        for line, match in output.find(_RESULT, "test result: ")
    ]
    if filled := [found for found in results if not found.tally.empty]:
        yield from filled
    elif results and (output.find(_FINISHED, "Finished ") or " 0 filtered out" not in results[-1].tally.line):
        yield results[-1]
    elif results:
        # The start is cut off, and the programs with tests may have gone with it.
        yield verdict(results[-1].line, "cargo", "tests", green=True)


def compiler(output: Output) -> Iterator[Found]:
    for line, _ in output.find(_FINISHED, "Finished "):
        yield verdict(line, "cargo", "build", green=True)
    failures = output.find(_NOT_COMPILED, "error: could not compile", "error: aborting")
    linted = bool(failures) and "error[E" not in output.text and _denied_by_lint(output.text)
    for line, match in failures:
        failed = int(match[1]) if match[1] else None
        yield verdict(line, "clippy" if linted else "cargo", "lint" if linted else "build", green=False, failed=failed)


def _denied_by_lint(text: str) -> bool:
    return "rust-clippy" in text or "clippy::" in text or "implied by `-D warnings`" in text
