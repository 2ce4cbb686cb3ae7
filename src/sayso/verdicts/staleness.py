"""Whether a run still speaks for the source."""

from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache

from sayso.record.effects import CheckRun, FileChange
from sayso.text.paths import is_absolute, is_code, is_test, reaches, same_file, suffix
from sayso.text.patterns import pattern
from sayso.text.words import word_set
from sayso.verdicts.case import Case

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
_TOUCH_UP_LINES = 30


def edit_since(run: CheckRun, case: Case) -> FileChange | None:
    """The first lasting change to code that the run would have seen."""
    return next(_edits_since(run, case), None)


def is_touch_up(run: CheckRun, case: Case) -> bool:
    """Whether this turn only tidied up since the run: small fixes that another check asked for, or checked."""
    if not case.is_now(run):
        return False
    edits = list(_edits_since(run, case))
    others = [other for other in case.now(case.ledger.runs) if other.kind != run.kind]
    small = all(edit.how == "edit" for edit in edits) and sum(map(_changed_lines, edits)) <= _TOUCH_UP_LINES
    prompted = any(other.outcome != "done" and other.order < edits[0].order for other in others)
    rechecked = any(other.order > edits[-1].order for other in others)
    if run.kind == "tests":
        return small and prompted and rechecked
    if run.kind == "lint" and rechecked:
        return True
    return small and (rechecked or prompted or run.outcome != "done")


def _edits_since(run: CheckRun, case: Case) -> Iterator[FileChange]:
    writes = case.project_writes
    for change in writes[bisect(writes, run.order, key=lambda write: write.order) :]:
        counts = change.how in ("create", "write", "edit") and _concerns(run, change, case.ledger.workspace)
        if counts and not _is_undone(change, run, case) and _alters_behaviour(change):
            yield change


def _is_undone(change: FileChange, run: CheckRun, case: Case) -> bool:
    """By its opposite anywhere since the run, or by a later revert or deletion."""
    opposite = case.latest_edits.get((change.path, change.added, change.removed))
    if opposite is not None and opposite.order > run.order:
        return True
    return any(undo.order > change.order and reaches(undo.path, change.path) for undo in case.undoings)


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


def _alters_behaviour(change: FileChange) -> bool:
    return change.added is None or change.removed is None or _essence(change.added) != _essence(change.removed)


@lru_cache(maxsize=1024)
def _essence(code: str) -> str:
    return _LAYOUT.sub("", _IMPORT_OR_VERSION.sub("", _COMMENT.sub("", code)))


def _changed_lines(change: FileChange) -> int:
    added, removed = (set((text or "").split("\n")) for text in (change.added, change.removed))
    return len(added - removed)
