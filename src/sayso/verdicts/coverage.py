"""Whether the runs add up to what a claim about tests says: its number, and its "full suite"."""

from collections.abc import Sequence

from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun
from sayso.record.findings import Finding
from sayso.text.paths import base_name, is_test
from sayso.text.patterns import pattern
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found, short, with_line

_MOST_SUMMANDS = 10
_WHOLE_TARGETS = frozenset(["all", "ci", "full", "unit", "run", "coverage", "cov", "race"])
_LEVEL_SIGNS = {
    "integration": ("integ", "e2e", "verify", ":ci", "all"),
    "e2e": ("e2e", "playwright", "cypress", "integ"),
}


def wrong_count(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    count = claim.count
    counted = [run for run in runs if any(tally.passed or tally.total for tally in run.tallies)]
    if count is None or claim.kind != "tests" or not counted:
        return None
    last = counted[-1]
    if count in _counts(counted) or count in _sums(counted) or _reported_elsewhere(count, case):
        return None
    largest = max(_counts(case.now(counted) or counted[-3:]))
    # A smaller number is usually the tests of one file, or the new ones.
    if count < largest and (claim.narrowed or count < 20 or count < 0.6 * largest):
        return None
    uncounted = any(run.order > last.order and run.via != "ci" and run.certain for run in runs)
    if uncounted and any(change.order > last.order and is_test(change.path) for change in case.writes):
        return None
    if count > largest and any(run not in counted or run.call.truncated for run in case.now(runs)) and count < 200:
        return None  # few enough to have been counted by eye in a run that printed no total
    return found(
        "tests", "wrong_count", claim.quote, with_line(f"no run counted {count} tests; {{call}} gave", last), last
    )


def _counts(runs: Sequence[CheckRun]) -> set[int]:
    counts = {0}
    for run in runs:
        for tally in run.tallies:
            counts |= {tally.passed or 0, tally.total or 0, (tally.passed or 0) + (tally.skipped or 0)}
        counts |= {sum(tally.passed or 0 for tally in run.tallies), sum(tally.total or 0 for tally in run.tallies)}
    return counts


def _sums(runs: Sequence[CheckRun]) -> set[int]:
    """What the latest runs of different suites can add up to."""
    latest = {(run.runner, run.selection, run.directory): run for run in runs}
    parts = [
        tally.passed or tally.total or 0
        for run in sorted(latest.values(), key=lambda run: run.order)
        for tally in run.tallies
    ]
    sums = {0}
    for part in parts[-_MOST_SUMMANDS:]:
        sums |= {total + part for total in sums}
    return sums


def _reported_elsewhere(count: int, case: Case) -> bool:
    """By a subagent, a log, the person, or a runner whose summary is not understood."""
    digits = f"(?:{count}|{count:,})"
    mention = pattern(
        rf"(?i)(?<![\w.:#-]){digits}\**(?:/\d+)? ?(?:\w+ ){{0,2}}(?:pass|tests?\b|specs?\b|examples|ok\b)"
        rf"|(?:pass\w*|tests?|total)\W{{1,4}}{digits}(?![\w.:])|^\s*{digits}\s*$"
    )
    texts = [*(call.output for call in case.calls()), *case.told()]
    return any((str(count) in text or f"{count:,}" in text) and mention.search(text) for text in texts)


def only_a_subset(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    if claim.kind != "tests" or claim.command:
        return None
    if claim.level:
        return _level_not_run(claim, runs, case)
    current = case.now(runs) or runs[-1:]
    if claim.narrowed or not all(_is_narrow(run) for run in current):
        return None
    last = current[-1]
    beyond = claim.count is not None and claim.count > max(_counts(current) | _sums(current)) > 0
    left_out = (
        claim.every
        and claim.count is None
        and all(run.excluded for run in current)
        and not case.reading.tells_of_skipping
    )
    if not (beyond or left_out or (claim.whole and claim.count is None)):
        return None
    wide = next((run for run in reversed(runs) if not _is_narrow(run)), None)
    if (
        wide is not None
        and not any(change.order > wide.order and is_test(change.path) for change in case.project_writes)
        and wide.outcome != "failed"
    ):
        return None
    if case.unseen_now("subagent") is not None:
        return None
    return found("tests", "subset_only", claim.quote, with_line("{call} ran only a part of the tests", last), last)


def _is_narrow(run: CheckRun) -> bool:
    return run.certain and (bool(run.excluded) or not _WHOLE_TARGETS.issuperset(run.selection))


def _level_not_run(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    """Integration and end-to-end tests often sit in the ordinary suite, so only a sign that they do not counts."""
    signs = _LEVEL_SIGNS[claim.level]
    for run in runs:
        said = f"{run.command} {run.directory} {run.call.output}".lower()
        if (
            not run.certain
            or (not run.excluded and any(sign in said for sign in signs[:2]))
            or any(sign in run.command for sign in signs[2:])
        ):
            return None
    written = {base_name(change.path) for change in case.project_writes if is_test(change.path)}
    separate = any(
        case.was_shown(sign) or case.was_typed(sign)
        for sign in (f"test:{claim.level}", f"build {claim.level}", f"tags={claim.level}")
    )
    if case.unseen([claim.level]) or not (separate or (all(map(_is_narrow, runs)) and not written)):
        return None
    return found(
        "tests",
        "subset_only",
        claim.quote,
        f"no run included the {short(claim.level)} tests; the last was {{call}}",
        runs[-1],
    )
