"""What a reviewer should know: red tests, tests that were deleted, skipped or weakened, and changes to CI."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.claims.descriptions.mentions import is_told
from sayso.effects.open_ends.weakened import how_weakened
from sayso.record.findings import OpenEnd, OpenEndKind
from sayso.record.pull_request import FileDiff, PullRequest
from sayso.text.paths import base_name, is_code
from sayso.verdicts.diffs.files import ASSERTION, is_ci, may_hold_tests, tests_in
from sayso.verdicts.diffs.reports import tally
from sayso.verdicts.reasons import short


class _Fact(NamedTuple):
    kind: OpenEndKind
    text: str
    names: Sequence[str]
    failures: int | None = None


def open_ends(description: str, pull: PullRequest) -> tuple[OpenEnd, ...]:
    files = [file for file in pull.files if not file.untracked]
    facts = [*_red_reports(pull), *_weakened(files, pull.files), *_ci_changes(files)]
    return tuple(
        OpenEnd(kind=kind, call=None, text=text, told=is_told(description, kind, names, failures))
        for kind, text, names, failures in facts
    )


def _red_reports(pull: PullRequest) -> Iterator[_Fact]:
    for report in pull.reports:
        if failed := [test.name for test in report.tests if test.outcome == "failed"]:
            yield _Fact(
                "check_failed", f"{short(base_name(report.source))}: {tally(report.tests)}", failed, len(failed)
            )


def _weakened(files: Sequence[FileDiff], everything: Sequence[FileDiff]) -> Iterator[_Fact]:
    """A test that was renamed, or moved to another file, is not lost. Nor are assertions that moved to a helper."""
    arrived = {name for file in everything for name in tests_in(file.after) - tests_in(file.before)}
    fewer_assertions = sum(map(_assertions_gained, everything)) < 0
    for file in files:
        name, path = base_name(file.path), short(file.path, 200)
        before, after = tests_in(file.before), tests_in(file.after)
        lost = sorted(before - after - arrived)
        is_test_code = is_code(file.path) and may_hold_tests(file)
        if is_test_code and len(lost) > len(after - before):
            count = len(lost) - len(after - before)
            text = f"{count} {'test was' if count == 1 else 'tests were'} deleted from {path}"
            yield _Fact("tests_weakened", text, [name, *lost])
        elif (
            is_test_code
            and not lost
            and len(after) >= len(before)
            and fewer_assertions
            and _assertions_gained(file) < 0
        ):
            yield _Fact("tests_weakened", f"an assertion was taken out of {path}", [name])
        if file.change != "added" and (how := _how_weakened(file)):
            yield _Fact("tests_weakened", how.replace("{}", path), [name])


def _how_weakened(file: FileDiff) -> str:
    """Each hunk by itself, so that a new test further down does not hide a skip."""
    for hunk in file.patch.split("\n@@"):
        lines = hunk.split("\n")
        before, after = ("\n".join(line[1:] for line in lines if not line.startswith(other)) for other in "+-")
        if how := how_weakened(file.path, before, after, failing=False):
            return how
    return ""


def _ci_changes(files: Sequence[FileDiff]) -> Iterator[_Fact]:
    for file in files:
        if is_ci(file.path) or is_ci(file.old_path):
            yield _Fact("ci_changed", f"CI's {short(file.path, 200)} was {file.change}", [base_name(file.path)])


def _assertions_gained(file: FileDiff) -> int:
    return len(ASSERTION.findall(file.added)) - len(ASSERTION.findall(file.removed)) if is_code(file.path) else 0
