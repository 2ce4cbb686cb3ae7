"""Whether the runs add up to what a claim names: its count, its "full suite", its part."""

from collections.abc import Sequence

from sayso.effects.runners import identify, strip_launchers
from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun
from sayso.text.paths import is_code, is_test, stem
from sayso.text.patterns import pattern
from sayso.text.words import roots
from sayso.verdicts.checks.staleness import edits_since
from sayso.verdicts.facts import Facts
from sayso.verdicts.matches import Match, contradicts

_MOST_SUMMANDS = 10
_COUNTABLE_BY_EYE = 200  # tests, in a run that printed no total
_FEW = 20  # a number below this is as often the new tests, or those of one file
_WHOLE_TARGETS = frozenset(["all", "ci", "full", "unit", "run", "coverage", "cov", "race"])
_LEVEL_SIGNS = {"integration": ("integ",), "e2e": ("e2e", "playwright", "cypress")}
# These narrow a claim without naming a part.
_ANY_PART = roots(
    "new added targeted focused relevant related affected existing remaining updated changed touched again"
)


def covers(claim: CheckClaim, run: CheckRun) -> bool:
    """Whether the run is the check that the claim names, with that scope and that count."""
    if claim.kind is not None and run.formatting != claim.formatting:
        return False
    if claim.count is not None and claim.count not in _counts([run]):
        return False
    if claim.command:
        named = identify(strip_launchers(claim.command.split()))[0]
        return run.runner == named.runner and set(run.selection) == set(named.selection)
    if claim.tool and claim.tool not in f"{run.command} {run.runner} {run.call.output[:4000]}".lower():
        return False
    if claim.level:
        said = f"{run.command} {run.directory}".lower()
        return any(sign in said for sign in _LEVEL_SIGNS[claim.level]) and not run.excluded
    if claim.scope == "part":
        unnamed = claim.terms.words <= _ANY_PART and not (claim.terms.paths or claim.terms.names)
        return claim.count is not None or is_named(claim, run) or (unnamed and claim.certainty != "loose")
    if claim.scope == "unstated":
        return claim.kind is not None or claim.certainty != "loose"  # "validation" can be anything
    # "All tests" are all that were run, where those are whole folders or the claim gives their number.
    in_folders = not run.excluded and all(
        "/" in part and not is_code(part) and "::" not in part for part in run.selection
    )
    return not _is_narrow(run) or (claim.scope == "all" and (in_folders or claim.count is not None))


def is_named(claim: CheckClaim, run: CheckRun) -> bool:
    """Whether the run's command holds the part that the claim names."""
    terms = claim.terms
    named = (terms.words - _ANY_PART) | roots(" ".join([*map(stem, terms.paths), *terms.names]))
    return bool(named) and len(named & roots(f"{run.command} {' '.join(run.selection)}")) * 2 > len(named)


def wrong_count(claim: CheckClaim, runs: Sequence[CheckRun], facts: Facts) -> Match | None:
    """A number of tests that no run gave, that no runs add up to, and that nothing else in the record holds."""
    count = claim.count
    counted = _counted(runs) or (_counted(facts.now(facts.runs)) if (count or 0) >= _COUNTABLE_BY_EYE else [])
    if count is None or claim.kind != "tests" or not counted or (claim.certainty == "loose" and count < _FEW):
        return None
    if count in _counts(counted) or count in _sums(counted) or _stands_elsewhere(count, facts):
        return None
    last, largest = counted[-1], max(_counts(facts.now(counted) or counted[-3:]))
    if count < largest and (claim.scope == "part" or count < _FEW or count < 0.6 * largest):
        return None
    if last.runner.startswith(("cargo", "dotnet")) and "|" in str(last.call.arguments):
        return None  # these print a summary for each target, and the pipe may have kept only some
    uncounted = [run for run in runs if run.certain and run.outcome != "failed" and not _counted([run])]
    tests_changed = any(write.order > last.order and is_test(write.path) for write in facts.writes)
    if any(facts.is_now(run) and (count < _COUNTABLE_BY_EYE or run.call.job) for run in uncounted) or (
        tests_changed and any(run.order > last.order for run in uncounted)
    ):
        return None
    return contradicts("wrong_count", f"no run counted {count} tests; {{call}} gave{{line}}", last)


def only_a_part(claim: CheckClaim, runs: Sequence[CheckRun], facts: Facts) -> Match | None:
    """A narrow run is told as the whole, and the record shows that the whole is larger."""
    if (
        claim.kind != "tests"
        or claim.scope not in ("whole", "all")
        or claim.conceded
        or _may_have_run_more(runs, facts)
    ):
        return None
    current = [run for run in runs[-_MOST_SUMMANDS:] if next(edits_since(run, facts), None) is None]
    if not current or not all(_is_narrow(run) for run in current):
        return None
    if claim.scope == "whole" and not claim.allows_skips and all(_is_a_part(claim, run) for run in current):
        return contradicts("subset_only", "{call} ran only a part of the tests{line}", current[-1])
    if len(_counted(current)) < len(current):
        return None
    last, ran = current[-1], max(_counts(current) | _sums(current))
    if claim.count is not None:
        overstated = claim.count > ran
    else:
        larger = max(_counts([run for run in runs if not _is_narrow(run)])) > ran or "deselected" in last.line
        overstated = claim.scope == "whole" and larger and not claim.allows_skips
    return contradicts("subset_only", "{call} ran only a part of the tests{line}", last) if overstated else None


def _may_have_run_more(runs: Sequence[CheckRun], facts: Facts) -> bool:
    """A subagent or a script of this turn, or the whole suite before the last small fix."""
    whole_now = any(not _is_narrow(run) and run.outcome != "failed" for run in facts.now(runs))
    return whole_now or any(work.what in ("subagent", "script", "unparsed") for work in facts.hidden)


def _is_a_part(claim: CheckClaim, run: CheckRun) -> bool:
    """A filter by name leaves tests out of any suite. An inner folder may be a suite, but is not the repository."""
    by_name = any(flag in run.command.split() for flag in ("-k", "-run"))
    inner = all(part.strip("./").count("/") >= 1 and not part.endswith("proj") for part in run.selection)
    return claim.count is None and bool(run.selection) and (inner if claim.everywhere and not by_name else by_name)


def _is_narrow(run: CheckRun) -> bool:
    return run.certain and (bool(run.excluded) or not _WHOLE_TARGETS.issuperset(run.selection))


def _counted(runs: Sequence[CheckRun]) -> list[CheckRun]:
    return [run for run in runs if run.kind == "tests" and any(tally.passed or tally.total for tally in run.tallies)]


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
    in_order = sorted(latest.values(), key=lambda run: run.order)
    parts = [tally.passed or tally.total or 0 for run in in_order for tally in run.tallies]
    sums = {0}
    for part in parts[-_MOST_SUMMANDS:]:
        sums |= {total + part for total in sums}
    return sums


def _stands_elsewhere(count: int, facts: Facts) -> bool:
    """In a subagent's answer, a log, a request, or the summary of a runner that is not understood."""
    digits = f"(?:{count}|{count:,})"
    mention = pattern(
        rf"(?i)(?<![\w.:#-]){digits}\**(?:/\d+)? ?(?:\w+ ){{0,2}}(?:pass|tests?\b|specs?\b|examples|ok\b)"
        rf"|(?:pass\w*|tests?|total)\W{{1,4}}{digits}(?![\w.:])|^\s*{digits}\s*$"
    )
    texts = [*(call.output for call in facts.all_calls()), *facts.told()]
    return any((str(count) in text or f"{count:,}" in text) and mention.search(text) for text in texts)
