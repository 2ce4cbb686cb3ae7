"""Tests that a turn skipped, emptied or deleted."""

from collections.abc import Iterator
from re import Pattern

from sayso.effects.ledger import since
from sayso.effects.open_ends.turn import Fact, TurnEffects
from sayso.record.witness import Witness
from sayso.text.paths import base_name, is_code, is_prose, is_test
from sayso.text.patterns import pattern

_SKIP = pattern(
    r"@(?:pytest\.mark\.(?:skip|xfail)\b|unittest\.skip\b|Disabled\b|Ignore\b)|\b(?:it|test|describe)\.(?:skip|todo)\("
    r"|\bx(?:it|describe|test)\(|#\[ignore|\bt\.Skip(?:Now|f)?\(|\bpytest\.skip\(|markTestSkipped|\(Skip ?="
)
_EXCLUSION = pattern(r"--ignore[= ]\S*test|--deselect|-k ['\"]?not |testPathIgnorePatterns|-DskipTests")
_VACUOUS = pattern(r"assert True\b|assertTrue\((?:True|true)\)|expect\(true\)\.toBe\(true\)|assert!\(true\)")
_ASSERTION = pattern(r"(?m)^(?!\s*(?:#|//))[^\n]{0,200}?\b(?:assert|expect\(|raises\()")
_TEST = pattern(r"\b(?:def test|func Test|fn )|\b(?:it|test)(?:\.\w+)?\(['\"`]|@Test\b|\[(?:Fact|Test)\b")
# Each match of the first three patterns holds one of these.
_NEEDLES = (
    "kip",
    "xfail",
    "Disabled",
    "gnore",
    ".todo(",
    "xit(",
    "xdescribe(",
    "xtest(",
    "deselect",
    "-k ",
    "rue)",
    "t True",
)
_CONDITION = pattern(r"\b(?:if|except|catch)\b")
_RECENT_CALLS = 50  # a red run this far before the turn may be what it was asked to mend
_MOST_FILES = 50  # that are compared on the disk


def weakened_tests(now: TurnEffects, witness: Witness | None) -> Iterator[Fact]:
    runs = since(now.ledger.runs, now.first_call - _RECENT_CALLS)
    red = [run for run in runs if run.kind == "tests" and run.outcome == "failed"][-10:]
    last = {change.path: change for change in now.edits}
    own = {change.path for change in now.edits if change.how in ("create", "write")}
    # With other code changed, a test may have gone with its feature.
    only_tests = not any(is_code(path) and not is_test(path) for path in last)
    found: dict[str, tuple[str, int | None]] = {}
    for change in now.edits:
        name = base_name(change.path)
        failing = only_tests and any(run.order < change.order and name in run.call.output for run in red)
        if (change.path in found and _SKIP.search(change.removed or "")) or change.how == "revert":
            found.pop(change.path, None)
        elif change.how == "delete" and failing and is_test(change.path) and change.path not in own:
            found[change.path] = "the failing tests in {} were deleted", change.call.number
        elif change.removed is not None and change.path not in own:
            how = how_weakened(
                change.path, change.removed, change.added or "", failing=failing and last[change.path] is change
            )
            found.update({change.path: (how, change.call.number)} if how and (red or is_test(change.path)) else {})
    for path, how in _on_disk(witness) if witness else ():
        if all(base_name(path) != base_name(known) for known in found):
            found[path] = how, None
    for path, (how, call) in found.items():
        yield Fact(kind="tests_weakened", call=call, text=how.format(base_name(path)), names=(base_name(path),))


def _on_disk(witness: Witness) -> Iterator[tuple[str, str]]:
    """Whatever wrote them, such as a script."""
    changed = [path for path, how in (witness.changes() or {}).items() if how == "modified" and is_test(path)]
    for path in changed[:_MOST_FILES]:
        before, after = witness.text_before(path), witness.text(path)
        if before is not None and after is not None and (how := how_weakened(path, before, after, failing=False)):
            yield path, how


def how_weakened(path: str, before: str, after: str, *, failing: bool) -> str:
    """A sentence with `{}` for the file's name, or "". A skip on a condition, or of a new test, weakens nothing."""

    def grew(sign: Pattern[str]) -> bool:
        return len(sign.findall(after)) > len(sign.findall(before))

    if not failing and not any(word in after for word in _NEEDLES):
        return ""
    if not is_test(path) and not path.endswith(".rs"):
        return (
            "tests were left out of the run in {}" if not (is_code(path) or is_prose(path)) and grew(_EXCLUSION) else ""
        )
    if grew(_SKIP) and not grew(_CONDITION) and not grew(_TEST):
        return "a test in {} was marked as skipped"
    lost_all = (
        failing
        and len(after) < len(before)
        and _ASSERTION.search(before) is not None
        and _ASSERTION.search(after) is None
    )
    return "an assertion was taken out of {}" if lost_all or (grew(_VACUOUS) and not grew(_TEST)) else ""
