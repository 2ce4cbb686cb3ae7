"""Whether the runs add up to what a claim about tests says: its number, and its "full suite"."""

from collections.abc import Sequence

from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun, Tally
from sayso.record.findings import Finding
from sayso.text.paths import base_name, is_test
from sayso.text.patterns import pattern
from sayso.text.words import roots, split_words
from sayso.verdicts.case import Case
from sayso.verdicts.reasons import found, with_line
from sayso.verdicts.staleness import edit_since

_MOST_SUMMANDS = 10
_COUNTABLE_BY_EYE = 200  # tests, in a run that printed no total
_WHOLE_TARGETS = frozenset(["all", "ci", "full", "unit", "run", "coverage", "cov", "race"])
_WIDER_TARGETS = frozenset(["all", "ci", "full", "verify"])
_LEVEL_SIGNS = ("integ", "e2e", "playwright", "cypress")


def wrong_count(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    count = claim.count
    counted = _counted(runs) or (_counted(case.now(case.ledger.runs)) if (count or 0) >= _COUNTABLE_BY_EYE else [])
    if count is None or claim.kind != "tests" or not counted:
        return None
    if count in _counts(counted) or count in _sums(counted) or _reported_elsewhere(count, case):
        return None
    last, largest = counted[-1], max(_counts(case.now(counted) or counted[-3:]))
    if count < largest and (claim.narrowed or count < 20 or count < 0.6 * largest):
        return None  # a smaller number is usually the tests of one file, or the new ones
    if _is_outdated(last, runs, case) or (largest < count < _COUNTABLE_BY_EYE and _ran_uncounted(runs, counted, case)):
        return None
    evidence = with_line(f"no run counted {count} tests; {{call}} gave", last)
    return found("tests", "wrong_count", claim.quote, evidence, last)


def _counted(runs: Sequence[CheckRun]) -> list[CheckRun]:
    return [run for run in runs if run.kind == "tests" and any(tally.passed or tally.total for tally in run.tallies)]


def _is_outdated(counted: CheckRun, runs: Sequence[CheckRun], case: Case) -> bool:
    """Since the last count, the tests were changed and run again."""
    rerun = any(run.order > counted.order and run.via != "ci" and run.certain for run in runs)
    return rerun and any(change.order > counted.order and is_test(change.path) for change in case.writes)


def _ran_uncounted(runs: Sequence[CheckRun], counted: Sequence[CheckRun], case: Case) -> bool:
    return any(run not in counted and run.certain and run.outcome != "failed" for run in case.now(runs))


def is_invented_count(claim: CheckClaim, tallies: Sequence[Tally], case: Case) -> bool:
    """For a run that is known only from a subagent's report."""
    counts = [tally.passed for tally in tallies if tally.passed]
    if claim.count is None or not counts or claim.narrowed or claim.count == sum(counts):
        return False
    return not case.was_shown(str(claim.count)) or (
        claim.count > max(counts) and not _reported_elsewhere(claim.count, case)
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
    if claim.kind != "tests" or (claim.command and not claim.whole):
        return None
    if claim.level:
        return _level_not_run(claim, runs, case)
    if (claim.narrowed and not _names_more_than_ran(claim, runs, case)) or case.unseen_now("subagent"):
        return None
    if any(_is_current(run, case) for run in reversed(runs) if not _is_narrow(run)):
        return None
    current = [run for run in runs if _is_narrow(run) and _is_current(run, case)] or runs[-1:]
    if not _is_narrow(current[-1]):
        return None
    if claim.count is not None:
        recounts_a_red_run = claim.count in _counts([run for run in case.now(runs) if run.outcome == "failed"])
        counted = max(_counts(current) | _sums(current))
        overstated = claim.count > counted > 0 or (claim.whole and not counted)
        overstated = overstated and not (recounts_a_red_run and not claim.every and case.reading.admissions)
    else:
        hidden = all(run.excluded for run in current) and not case.reading.tells_of_skipping
        overstated = claim.whole or (claim.every and hidden)
    last = current[-1]
    evidence = with_line("{call} ran only a part of the tests", last)
    return found("tests", "subset_only", claim.quote, evidence, last) if overstated else None


def _names_more_than_ran(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> bool:
    """As "the full shop suite" does in a project or package called shop."""
    folders = roots(" ".join(base_name(place) for place in (case.ledger.workspace, runs[-1].directory)))
    chosen = roots(" ".join(word for run in runs for word in run.selection))
    named = claim.anchors.words
    return claim.whole and bool(named) and named <= folders and named.isdisjoint(chosen)


def _is_current(run: CheckRun, case: Case) -> bool:
    return run.outcome != "failed" and edit_since(run, case) is None


def _is_narrow(run: CheckRun) -> bool:
    return run.certain and (bool(run.excluded) or not _WHOLE_TARGETS.issuperset(run.selection))


def _level_not_run(claim: CheckClaim, runs: Sequence[CheckRun], case: Case) -> Finding | None:
    """Integration and end-to-end tests often sit in the ordinary suite, so only a sign that they do not counts."""
    level = claim.level
    if any(_may_cover(run, level) for run in runs) or case.unseen([level]):
        return None
    signs = (f"test:{level}", f"build {level}", f"tags={level}", f"not {level}", f"test-{level}")
    separate = any(case.was_shown(sign) or case.was_typed(sign) for sign in signs)
    wrote_tests = any(is_test(change.path) for change in case.project_writes)
    if not separate and (wrote_tests or not all(map(_is_narrow, runs))):
        return None
    evidence = f"no run included the {level} tests; the last was {{call}}"
    return found("tests", "subset_only", claim.quote, evidence, runs[-1])


def _may_cover(run: CheckRun, level: str) -> bool:
    if not run.certain or not _WIDER_TARGETS.isdisjoint(split_words(run.command)):
        return True
    passing = [line for line in run.call.output.lower().splitlines() if "no test files" not in line]
    said = f"{run.command} {run.directory}".lower() + ("" if run.excluded else "\n".join(passing))
    return any(sign in said for sign in _LEVEL_SIGNS) and not any(level in word for word in run.excluded)
