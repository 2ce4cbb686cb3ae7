"""A claim about checks against CI's JUnit files.

The files show what CI ran, and the author may have run more. So a failure among the tests that the claim covers
contradicts it, while tests that the files lack are missing only if they are said to have run in CI, or do not exist.
"""

from collections import Counter
from collections.abc import Sequence

from sayso.record.claims import CheckClaim
from sayso.record.pull_request import Ecosystem, FileDiff, PullRequest, Report, ReportedTest
from sayso.text.paths import base_name, is_code, is_glob, is_test, names_file, same_file
from sayso.text.words import roots, split_words, word_set
from sayso.verdicts.diffs.files import tests_in
from sayso.verdicts.matches import Match, opaque, supports
from sayso.verdicts.reasons import short

_PROGRAMS: dict[Ecosystem, frozenset[str]] = {
    "python": word_set("pytest py.test unittest python python3 uv poetry"),
    "javascript": word_set("jest vitest mocha npm pnpm yarn bun npx"),
    "java": word_set("mvn ./mvnw gradle ./gradlew"),
    "go": word_set("go gotestsum"),
}
# Words of a command that leave no test out.
_WHOLE_RUN = word_set("run test verify clean exec -m -q -qq -v -vv -x -B -race --run --ci --coverage -- . ./...").union(
    *_PROGRAMS.values()
)
_NO_QUALIFIERS = roots("test suite local locally pass existing ci")
_THE_CHANGE = roots("change")  # "with my changes" leaves no test out
_NEW = roots("new added")


def match_check(claim: CheckClaim, pull: PullRequest) -> Match:
    if claim.kind not in ("tests", None):
        return opaque("not_reported", "a diff and JUnit files cannot show this check")
    if not pull.reports:
        return opaque("not_reported", "no JUnit file was given")
    reports = _of_its_runner(claim, pull.reports)
    selectors = _selectors(claim)
    if not reports or selectors is None:
        return opaque("not_reported", "nothing ties the JUnit files to that command")
    if not any(report.tests for report in reports):
        return _contradicts("no_tests_collected", f"{_named(reports)} holds no test")
    picked = [[test for test in report.tests if _is_picked(test, selectors)] for report in reports]
    tests = [test for of_report in picked for test in of_report]
    if missing := [each for each in selectors if not any(_is_picked(test, [each]) for test in tests)]:
        return _missing(claim, missing[0], pull)
    if not selectors and (claim.scope == "part" or claim.level):
        return _described_part(claim, reports, pull.files)
    return _outcome(claim, picked, _named(reports))


def tally(tests: Sequence[ReportedTest]) -> str:
    counts = Counter(test.outcome for test in tests)
    return ", ".join(f"{counts[each]} {each}" for each in ("failed", "passed", "skipped") if counts[each]) or "no test"


def _outcome(claim: CheckClaim, picked: Sequence[Sequence[ReportedTest]], source: str) -> Match:
    """`picked` has the claim's tests from each file. Files may be shards of one run, or repeats of it."""
    tests = [test for of_report in picked for test in of_report]
    failed = [test for test in tests if test.outcome == "failed"]
    passed = [test for test in tests if test.outcome == "passed"]
    evidence = f"{source} shows {tally(tests)}"
    if not claim.passed:
        return opaque("not_reported", f"{evidence}, but not what the author ran")
    if failed:
        if claim.count is not None and claim.count <= len(passed) and claim.scope not in ("all", "whole"):
            return opaque("object_unmatched", evidence)  # "40 passed" may be true beside a failure
        first = failed[0]
        return _contradicts("last_run_failed", f"{evidence}: {short(first.name)} {short(first.message, 120)}".rstrip())
    if not passed:
        should_have_run = claim.place == "ci" or not (claim.scope == "part" or claim.level)
        return _contradicts("no_tests_collected", evidence) if should_have_run else opaque("not_reported", evidence)
    counts = {len(passed), len(set(passed)), *(sum(test.outcome == "passed" for test in each) for each in picked)}
    if claim.count is not None and claim.count not in counts:
        too_many = claim.count > len(tests) and claim.scope != "part"
        return _contradicts("wrong_count", evidence) if too_many else opaque("object_unmatched", evidence)
    if claim.kind is None and not claim.command:
        return opaque("not_reported", f"{evidence}, and says nothing of other checks")
    return supports("report_passed", evidence)


def _described_part(claim: CheckClaim, reports: Sequence[Report], files: Sequence[FileDiff]) -> Match:
    """The "parser tests" are those whose file or class has that word, and the "new" ones are the diff's."""
    words = (claim.terms.words | roots(claim.level)) - _NO_QUALIFIERS
    new = {name for file in files for name in tests_in(file.after) - tests_in(file.before)}

    def is_meant(test: ReportedTest) -> bool:
        if words <= _NEW:
            return not new.isdisjoint(_spellings(test.name))
        return words == _THE_CHANGE or words <= roots(test.place)

    picked = [list(filter(is_meant, report.tests)) if words else [] for report in reports]
    if any(picked):
        return _outcome(claim, picked, _named(reports))
    return opaque("not_reported", f"nothing shows which of the tests in {_named(reports)} are meant")


def _spellings(name: str) -> list[str]:
    """Runners put a test's groups before its name, and its parameters behind."""
    words = name.partition("[")[0].removesuffix("()").split(" ")
    return [name.partition("/")[0], *(" ".join(words[start:]) for start in range(len(words)))]


def _missing(claim: CheckClaim, selector: str, pull: PullRequest) -> Match:
    evidence = f"no JUnit file has a test of `{short(selector)}`"
    path = selector.partition("::")[0]
    if is_code(path) and is_test(path) and not is_glob(path):
        if not any(same_file(each, base_name(path)) for each in pull.paths):
            return Match("absent", "never_run", f"{evidence}, and there is no such file", closed="disk", witnessed=True)
        if claim.place == "ci":
            return Match("absent", "never_run", evidence, closed="disk", witnessed=True)
    return opaque("not_reported", evidence)


def _of_its_runner(claim: CheckClaim, reports: Sequence[Report]) -> list[Report]:
    program = (claim.command.split() or [claim.tool])[0]
    if not program:
        return list(reports)
    ecosystem = next((name for name, programs in _PROGRAMS.items() if program in programs), None)
    return [report for report in reports if ecosystem and report.ecosystem in (ecosystem, "")]


def _selectors(claim: CheckClaim) -> list[str] | None:
    """The files, folders and tests that the claim names. None for a command that may choose tests in another way."""
    words = claim.command.split()
    if words and not {"test", "verify", "pytest", "py.test", "unittest", "jest", "vitest", "mocha"}.intersection(words):
        return None
    arguments = [word for word in words if word not in _WHOLE_RUN]
    if not all(not word.startswith("-") and ("/" in word or names_file(word) or word == "tests") for word in arguments):
        return None
    names = [name for name in claim.terms.names if name != claim.command and "test" in split_words(name)]
    return [*arguments, *claim.terms.paths, *names]


def _is_picked(test: ReportedTest, selectors: Sequence[str]) -> bool:
    """Runners spell `tests/test_cart.py` as `tests.test_cart`, so the words are compared, in their order."""
    known = f" {' '.join(split_words(f'{test.place} {test.name}'))} "
    return not selectors or any(f" {' '.join(_words_of(each))} " in known for each in selectors)


def _words_of(selector: str) -> tuple[str, ...]:
    path, _, inner = selector.partition("::")
    path = path.rpartition("src/test/java/")[2]
    return (*split_words(path.rpartition(".")[0] if is_code(path) else path), *split_words(inner))


def _named(reports: Sequence[Report]) -> str:
    return f"`{short(base_name(reports[0].source))}`" if len(reports) == 1 else f"JUnit ({len(reports)} files)"


def _contradicts(reason: str, evidence: str) -> Match:
    return Match("contradicts", reason, evidence, witnessed=True)
