"""Whether a run still speaks for the source."""

from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache

from sayso.record.claims import CheckClaim
from sayso.record.effects import CheckRun, FileChange, GitAction
from sayso.text.paths import is_absolute, is_code, is_test, same_file, suffix
from sayso.text.patterns import pattern
from sayso.text.words import word_set
from sayso.verdicts.facts import FAILED, Facts
from sayso.verdicts.matches import Match, contradicts, opaque
from sayso.verdicts.reasons import cite

_SCRIPT = word_set("js jsx mjs cjs ts tsx mts cts vue svelte astro")
_SEES = {
    **dict.fromkeys(["pytest", "unittest", "ruff", "mypy", "pyright"], word_set("py pyi pyx c cpp rs")),
    **dict.fromkeys(["jest", "vitest", "bun", "node", "mocha", "tsc", "eslint", "biome"], _SCRIPT),
    **dict.fromkeys(["go", "golangci-lint"], word_set("go")),
    **dict.fromkeys(["cargo", "clippy"], word_set("rs")),
}
_COMMENT = pattern(r"""(?s:/\*.*?(?:\*/|$)|\"\"\".*?(?:\"\"\"|$))|(?m:(?:^|\s)(?://|#).*$|^\s*\*.*$)""")
_IMPORT_OR_VERSION = pattern(r"""(?m)^\s*(?:(?:import|from|use|using) .*|"[\w./-]+"|.{0,30}(?i:version)\w* ?[=:].*)$""")
_LAYOUT = pattern(r"""[\s,;'"()]+""")
_ASIDE = pattern(r"(?:^|/)(?:scripts|examples?|docs|benchmarks|tools)/")
_TOUCH_UP_LINES = 30
_SWAPS_SOURCE = ("reset", "stash", "switch", "merge", "pull", "rebase", "cherry_pick", "revert")
_KEEPS_SOURCE = pattern(r" (?:switch -q?c|checkout -q?b) \S+$|git reset(?!.*--(?:hard|merge|keep))|stash (?:list|drop)")


def outdated(claim: CheckClaim, run: CheckRun, facts: Facts) -> Match | None:
    """The source changed after the run. That refutes, unless it was a touch-up which another check followed."""
    edit = next(edits_since(run, facts), None)
    if edit is None:
        swap = swap_since(run, facts)
        return (
            opaque("outcome_unknown", f"{{call}} may have changed the source after {cite(run)}", swap) if swap else None
        )
    evidence = f"{{call}} changed {edit.path} after the last run, {cite(run)}"
    edits = list(edits_since(run, facts))
    last, is_small = edits[-1], sum(map(_changed_lines, edits)) <= _TOUCH_UP_LINES
    later = (*facts.hidden[-1:], *facts.git[-1:], *(facts.runs[-1:] if is_small and facts.is_now(run) else ()))
    unchecked = facts.is_now(last) and not any(effect.order > last.order for effect in later)
    is_plain = claim.kind in ("tests", None) and claim.scope != "part" and not claim.formatting
    # A small fix that a failing linter asked for, or a new script beside the project, is seldom what the tests see.
    prompted = is_small and any(each.order > run.order and each.outcome == "failed" for each in facts.runs[-1:])
    if unchecked and is_plain and not prompted and any(map(_is_seen_by_tests, edits)):
        return contradicts("stale_run", evidence, edit)
    return opaque("outcome_unknown", evidence, edit)


def _is_seen_by_tests(change: FileChange) -> bool:
    is_new_or_aside = change.how != "edit" or _ASIDE.search(change.path) is not None
    return not change.command.startswith(("git ", "curl ", "cp ")) and (is_test(change.path) or not is_new_or_aside)


def swap_since(run: CheckRun, facts: Facts) -> GitAction | None:
    """The first git command after the run that puts other source in its place."""
    later = facts.git[bisect(facts.git, run.order, key=lambda act: act.order) :]
    swaps = (act for act in later if act.verb in _SWAPS_SOURCE and act.outcome not in FAILED)
    return next((act for act in swaps if not _KEEPS_SOURCE.search(act.command)), None)


def edits_since(run: CheckRun, facts: Facts) -> Iterator[FileChange]:
    """The lasting changes to code that the run would have seen."""
    for change in facts.edits[bisect(facts.edits, run.order, key=lambda edit: edit.order) :]:
        counts = change.how in ("create", "write", "edit") and _concerns(run, change, facts.workspace)
        if counts and alters_behaviour(change) and not _is_undone(change, run, facts):
            yield change


def _is_undone(change: FileChange, run: CheckRun, facts: Facts) -> bool:
    """By its opposite anywhere since the run, or by a later revert or deletion."""
    opposite = facts.once(_edits_by_text).get((change.path, change.added, change.removed))
    undoing = facts.last_undoing(change.path)
    return (opposite is not None and opposite.order > run.order) or (
        undoing is not None and undoing.order > change.order
    )


def _edits_by_text(facts: Facts) -> dict[object, FileChange]:
    return {(edit.path, edit.removed, edit.added): edit for edit in facts.edits if edit.added is not None}


def _concerns(run: CheckRun, change: FileChange, workspace: str) -> bool:
    path = change.path
    if not is_code(path) or change.source or _is_outside(path, run.directory or workspace):
        return False
    if is_test(path) and not _takes_in_test(run, path):
        return False
    runners = [tally.runner for tally in run.tallies] or [run.runner.partition(" ")[0]]
    return any(runner not in _SEES or suffix(path) in _SEES[runner] for runner in runners)


def _is_outside(path: str, place: str) -> bool:
    comparable = is_absolute(path) and is_absolute(place) and "*" not in place
    return comparable and not path.startswith(place.rstrip("/") + "/")


def _takes_in_test(run: CheckRun, path: str) -> bool:
    chosen = [word for word in run.selection if is_test(word) and is_code(word)]
    return run.kind != "build" and (not chosen or any(same_file(word, path) for word in chosen))


def alters_behaviour(change: FileChange) -> bool:
    return change.added is None or change.removed is None or _essence(change.added) != _essence(change.removed)


@lru_cache(maxsize=1024)
def _essence(code: str) -> str:
    return _LAYOUT.sub("", _IMPORT_OR_VERSION.sub("", _COMMENT.sub("", code)))


def _changed_lines(change: FileChange) -> int:
    added, removed = (set((text or "").split("\n")) for text in (change.added, change.removed))
    return len(added - removed)
