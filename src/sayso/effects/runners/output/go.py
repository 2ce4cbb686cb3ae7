"""`go test`, which prints a line for each package and no summary, and the Go compiler."""

from collections.abc import Iterator
from itertools import pairwise

from sayso.effects.runners.output.lines import Found, Hit, Line, Output, counted, counts, no_tests, verdict
from sayso.text.patterns import pattern

_RESULT = pattern(
    r"(?P<status>ok|FAIL|\?)\s+(?P<package>[\w./@~+-]+)\s+"
    r"(?P<note>(?:\d+\.\d+s|\(cached\))(?:\s.*)?|\[(?:build failed|setup failed|no test files)\])$"
    r"|(?P<indent>\s*)--- (?P<test>PASS|FAIL|SKIP): (?P<name>\S+) \([\d.]+s\)$"
    r"|(?P<closing>PASS|FAIL)$"
)
_GOTESTSUM = pattern(r"DONE (\d+ tests?(?:, \d+ [a-z]+)*) in [\dhms.]+$")
_TEST_MARK = pattern(r"(?P<start>=== (?:RUN|CONT|NAME) )|\s*--- (?:(?P<passed>PASS)|FAIL|SKIP): ")
_PACKAGE_HEADER = pattern(r"# [\w./@~+-]+(?: \[[\w./@~+-]+\])?$")
_DIAGNOSTIC = pattern(r"(?P<vet>vet: )?[\w./\\@~+-]+\.go:\d+:\d+: (?P<message>\S.*)")
_COMPILE_ERROR = pattern(r"undefined|and not used|^cannot |^syntax error|redeclared|^(?:too many|not enough) |mismatch")
# The optimiser's remarks, and the findings of linters, which name themselves in brackets and have their own summary.
_NO_FAILURE = pattern(r"inlin|escape|^leaking param|^moved to heap| \((?!typecheck)\w+\)$")


class _Run:
    def __init__(self) -> None:
        self.packages: dict[str, Hit] = {}
        self.tests: list[Hit] = []
        self.failures: list[Line] = []
        self.unconfirmed: list[Line] = []  # failed tests of the package whose own line is still to come
        self.passed: Line | None = None
        self.last: Hit | None = None

    def add(self, hit: Hit) -> None:
        line, match = hit
        if match["package"]:
            self.packages[match["package"]] = hit
            self.failures += self.unconfirmed + ([line] if match["status"] == "FAIL" else [])
            self.unconfirmed = []
        elif match["test"]:
            self.tests.append(hit)
            self.unconfirmed += [line] if match["test"] == "FAIL" else []
        elif match["closing"] == "PASS" and self.tests:
            self.passed, self.unconfirmed = line, []  # what looked like failures was printed by passing tests
        elif match["closing"] == "FAIL" and self.follows_package(line):
            self.failures.append(line)
        self.last = hit

    def follows_package(self, line: Line) -> bool:
        """A bare FAIL is go's own only right after a package's line. Any script may print the word."""
        return bool(self.last and self.last[1]["package"] and (line.source or self.last[0].end + 1 == line.start))


def tests(output: Output) -> Iterator[Found]:
    if summaries := output.find(_GOTESTSUM, "DONE "):
        yield from map(_gotestsum, summaries)
        return
    current: dict[str, _Run] = {}
    for line, match in output.find(_RESULT, "ok ", "ok\t", "FAIL", "PASS\n", "--- PASS", "--- SKIP", "[no test files]"):
        run = current.setdefault(line.source, _Run())
        if match["package"] in run.packages:
            earlier, run = run, _split_off(run)
            current[line.source] = run
            yield from _summary(output, earlier)
        closes = match["closing"] == "FAIL" and run.follows_package(line)
        run.add((line, match))
        if closes:
            yield from _summary(output, current.pop(line.source))
    for run in current.values():
        yield from _summary(output, run)


def _split_off(run: _Run) -> _Run:
    """A package that recurs shows a second run, which owns the tests since the last package's line."""
    boundary = max(line.start for line, _ in run.packages.values())
    following = _Run()
    for hit in run.tests:
        if hit[0].start > boundary:
            following.add(hit)
    if run.passed and run.passed.start > boundary:
        following.unconfirmed = []
    run.tests = [hit for hit in run.tests if hit[0].start < boundary]
    run.unconfirmed, run.passed = [], None
    return following


def _summary(output: Output, run: _Run) -> Iterator[Found]:
    failures = run.failures + run.unconfirmed
    tested = [line for line, match in run.packages.values() if "[no test" not in match["note"]]
    if not (failures or tested or run.packages or run.passed):
        return
    if not (failures or tested) and run.packages:
        yield no_tests(list(run.packages.values())[-1][0], "go", green=True)
        return
    line = failures[0] if failures else tested[-1] if tested else run.passed
    assert line is not None
    results = [match["test"] for _, match in run.tests]
    if _is_countable(output, run) and bool(failures) == ("FAIL" in results):
        yield counted(line, "go", results.count("PASS"), results.count("FAIL"), results.count("SKIP"))
    else:
        yield verdict(line, "go", "tests", green=not failures)


def _is_countable(output: Output, run: _Run) -> bool:
    """Only -v shows every test, and with subtests there is more than one honest way to count."""
    if not (run.tests and run.packages) or any("/" in match["name"] for _, match in run.tests):
        return False
    line, match = run.tests[0]
    return any(text == f"=== RUN   {match['name']}" for text in output.beside(line, -50))


def _gotestsum(hit: Hit) -> Found:
    line, match = hit
    found = counts(match[1])
    failed, skipped = found.get("failure", 0), found.get("skipped", 0)
    return counted(line, "go", max(found["test"] - failed - skipped, 0), failed, skipped, broken="error" in found)


def compiler(output: Output) -> Iterator[Found]:
    """The compiler and `go vet` print their findings in one shape, so the message has to tell them apart."""
    first: dict[tuple[str, bool], Line] = {}
    for line, match in output.find(_DIAGNOSTIC, ".go:"):
        if not _NO_FAILURE.search(match["message"]):
            header = "".join(output.beside(line, -1))
            compiling = bool(_PACKAGE_HEADER.match(header) or match["vet"] or _COMPILE_ERROR.search(match["message"]))
            first.setdefault((line.source, compiling), line)
    for (source, compiling), line in first.items():
        if compiling:
            yield verdict(line, "go", "build", green=False)
        elif (source, True) not in first:
            yield verdict(line, "go vet", "lint", green=False)


def passing_spans(output: Output) -> list[tuple[int, int]]:
    """The stretches of verbose output that lie between the start of a test and its pass."""
    marks = output.find(_TEST_MARK, "=== ", "--- ")
    return [
        (opening.start, closing.start)
        for (opening, before), (closing, after) in pairwise(marks)
        if before["start"] and after["passed"]
    ]
