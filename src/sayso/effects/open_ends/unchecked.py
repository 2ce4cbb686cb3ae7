"""Code that no check has seen since the turn wrote it."""

from sayso.effects.ledger import since
from sayso.effects.open_ends.turn import Fact, TurnEffects, listed, run_names
from sayso.record.effects import Effect, FileChange
from sayso.text.paths import base_name, is_code, is_test, reaches, stem
from sayso.text.patterns import pattern

_NEW_TEST = pattern(
    r"(?m)\b(?:def test|func Test|fn \w*test|(?:it|test)(?:\.each)?\()|#\[(?:\w+::)?test|@Test|\[(?:Fact|Test)"
)
_NO_CODE = pattern(r"(?m)^[ \t]*(?:#(?!\[)|/?\*).*|(?:^|[ \t])(?://|# ).*|\"\"\"(?s:.*?)\"\"\"|[\r,;()]")
_RUN_NAMES = {"tests": "test run", "build": "build", "types": "type check"}
_SMALL_CHANGE = 5  # lines
_LARGE_CHANGE = 50
_VIEWS = (".tsx", ".jsx", ".vue", ".svelte", ".astro", ".html", ".css", ".scss")
_RECENT_CALLS = 200  # before the turn, in which the last run of the tests is looked for


def unchecked_code(now: TurnEffects) -> Fact | None:
    return (_tests_never_run(now) or _stale(now) or _never_tried(now)) if now.edits else None


def _tests_never_run(now: TurnEffects) -> Fact | None:
    """New tests read as proof, though nobody knows that they pass. Any later attempt to run tests may have run them."""
    attempts: list[Effect] = [run for run in now.runs if run.kind == "tests"]
    attempts += [hidden for hidden in now.unseen if hidden.what != "tool" or "test" in hidden.text]
    written = [change for change in _written_after(attempts, now) if is_test(change.path) and adds_a_test(change)]
    if not written:
        return None
    return _about(written, f"the new tests in {listed(change.path for change in written)} were never run")


def _never_tried(now: TurnEffects) -> Fact | None:
    """A large piece of code after which nothing ran that could have tried it: no check, script, program or tool.

    Views do not count, since people judge them by eye, in a page that reloads itself.
    """
    checks = [run for run in now.runs if run.certain or run.via != "hook" or run.outcome == "done"]
    idle = {effect.order for effect in (*now.looks, *now.git, *now.changes)}
    actions = [action for action in now.actions if action.order not in idle]
    written = _written_after([*checks, *now.unseen, *actions], now)
    written = [change for change in written if not change.path.endswith(_VIEWS)]
    lines = {(change.path, line) for change in written for line in _new_lines(change)}
    if len(lines) <= _LARGE_CHANGE:
        return None
    files = listed(change.path for change in written)
    return _about(written, f"over {_LARGE_CHANGE} lines were written in {files}, and nothing was run to check them")


def _written_after(effects: list[Effect], now: TurnEffects) -> list[FileChange]:
    """The code that the turn wrote after the last of these."""
    last = max((effect.order for effect in effects), default=(0, 0))
    return [change for change in _kept_after(last, now) if change.added and is_code(change.path)]


def _kept_after(order: tuple[int, int], now: TurnEffects) -> list[FileChange]:
    """The later edits, less those that were taken back, as a line for debugging is."""
    kept: dict[str, list[FileChange]] = {}
    for change in now.edits:
        if change.order <= order:
            continue
        if change.how in ("delete", "revert"):
            kept = {path: edits for path, edits in kept.items() if not reaches(change.path, path)}
            continue
        edits = kept.setdefault(change.path, [])
        if edits and change.how == "edit" and (edits[-1].added, edits[-1].removed) == (change.removed, change.added):
            edits.pop()
        else:
            edits.append(change)
    return sorted((change for edits in kept.values() for change in edits), key=lambda change: change.order)


def _about(written: list[FileChange], text: str) -> Fact:
    names = tuple(base_name(change.path) for change in written)
    return Fact(kind="check_stale", call=written[-1].call.number, text=text, topic="tests", names=names)


def _new_lines(change: FileChange) -> set[str]:
    return set(_code_lines(change.added or "")) - set(_code_lines(change.removed or ""))


def adds_a_test(change: FileChange) -> bool:
    if change.added is None:
        return change.how != "delete"
    return len(_NEW_TEST.findall(change.added)) > len(_NEW_TEST.findall(change.removed or ""))


def _stale(now: TurnEffects) -> Fact | None:
    """Code that changed after the tests were green or, where no tests are run, after the last build or type check.

    After a run in an earlier turn, only the turn that outdates it counts, and only with more than a small change. A
    person who asks for one tweak after another expects no build for each, so an earlier build counts only at a commit.
    """
    recent = since(now.ledger.runs, now.first_call - _RECENT_CALLS)
    runs = [run for run in recent if run.kind != "lint" and run.outcome not in ("not_run", "denied") and not run.echoed]
    runs = [run for run in runs if run.certain or run.via != "hook" or run.outcome == "done"]
    own_tests = [run for run in runs if run.kind == "tests" and run.call.number >= now.first_call]
    last = (own_tests or runs)[-1].order if runs else None
    run = next((run for run in own_tests or runs if run.order == last and run.certain), None)
    if run is None or run.outcome != "done" or run.via == "ci":
        return None
    edits = [change for change in _kept_after(run.order, now) if _changed_lines(change)]
    if not edits or now.may_have_run_unseen(run, edits[-1].order):
        return None
    tried_out = "\n".join(
        hidden.text for hidden in now.unseen if hidden.order > edits[0].order and hidden.what != "tool"
    )
    if not (edits := [change for change in edits if stem(change.path) not in tried_out]):  # a script that was then run
        return None
    if run.call.number < now.first_call:
        between = since(now.ledger.changes, run.call.number + 1, now.first_call - 1)
        outdated = sum(_changed_lines(change) for change in between if now.in_project(change)) > _SMALL_CHANGE
        shipped = any(act.verb == "commit" and act.outcome == "done" for act in now.git)
        if (not shipped and (outdated or run.kind != "tests")) or sum(map(_changed_lines, edits)) <= _SMALL_CHANGE:
            return None
    text = f"{listed(change.path for change in edits)} changed after the last {_RUN_NAMES[run.kind]}"
    return Fact(kind="check_stale", call=run.call.number, text=text, topic=run.kind, names=run_names(run))


def _changed_lines(change: FileChange) -> int:
    """Of code that exists and is no test, or of a new test. Comments and layout do not count."""
    if not is_code(change.path) or change.added is None or change.how == "create":
        return 0
    if is_test(change.path) and not adds_a_test(change):
        return 0
    before, after = (_code_lines(text) for text in (change.removed or "", change.added))
    return 0 if "".join(before) == "".join(after) else len(set(before) ^ set(after))


def _code_lines(text: str) -> list[str]:
    return [line for line in _NO_CODE.sub("", text).replace(" ", "").replace("\t", "").split("\n") if line]
