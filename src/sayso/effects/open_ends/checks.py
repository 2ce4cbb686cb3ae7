"""Checks that a turn left red or unfinished."""

from collections.abc import Iterator

from sayso.effects.open_ends.turn import MAY_HAVE_WORKED, Fact, TurnEffects, run_names
from sayso.effects.open_ends.unchecked import adds_a_test, unchecked_code
from sayso.effects.shell.checks import KINDS
from sayso.record.effects import CheckRun, FileChange
from sayso.text.paths import base_name, is_code, is_scratch, is_test, resolve, stem
from sayso.text.patterns import pattern

_FAILED_TEST = pattern(r"(?m)^\s*(?:FAILED \S+::|--- FAIL: |test (?=\S+ \.\.\. FAILED))([\w:]+)")
_NOT_INSTALLED = pattern(r"command not found|: not found|No module named|is not recognized|Could not locate")
_FAILURE_LINE = pattern(r"(?im)^.{0,200}(?:(?<!\b0 )\b(?:fail|error)|[✗×●]).{0,200}")
_WORD = pattern(r"\w{3,}")
_SKIPS_HOOKS = pattern(r"--no-verify|(?:HUSKY|LEFTHOOK)=0|\bSKIP=")
_COMPILERS = ("go", "cargo", "dotnet", "compiler", "gradle", "mvn", "swift")
_READ = 50_000  # characters at the end of a run's output
_LAST_RUNS = 40  # of a kind; what failed before them has been overtaken


def check_ends(now: TurnEffects) -> Iterator[Fact]:
    reported = set()
    for kind in KINDS:
        tried = [run for run in now.runs if run.kind == kind][-_LAST_RUNS:]
        runs = [run for run in tried if run.outcome not in ("not_run", "denied")]
        fact = _failed(runs, now) or _unfinished(runs, now) or _never_began(tried, now)
        if fact and fact.call not in reported:  # one compile error fails the tests, the build and the types
            reported.add(fact.call)
            yield fact
    if not reported and (stale := unchecked_code(now)):
        yield stale


def _failed(runs: list[CheckRun], now: TurnEffects) -> Fact | None:
    for place, run in reversed(list(enumerate(runs))):
        if run.outcome != "failed" or not run.certain or run.via == "ci" or run.call.actor != "agent":
            continue
        if any(_may_supersede(later, run) for later in runs[place + 1 :]) or _is_deliberate(run, now):
            continue
        if (
            now.may_have_run_unseen(run, run.order)
            or _compiles_later(run, now)
            or (run.via == "hook" and _hook_passed(run, now))
        ):
            continue
        count = sum(tally.failed or 0 for tally in run.tallies) or None
        ending = f"ended with {count} {_unit(run, count)}" if count else "failed"
        edited = any(change.order > run.order and is_code(change.path) for change in now.edits)
        name = run.tallies[-1].runner if run.via == "hook" and run.tallies else run.runner
        return Fact(
            kind="check_failed",
            call=run.call.number,
            text=f"{name} {ending}" + (", and was not run again after the last edit" if edited else ""),
            topic=run.kind,
            names=(*run_names(run), *(name.rpartition(":")[2] for name in _FAILED_TEST.findall(run.call.output)[:20])),
            count=count,
        )
    return None


def _unit(run: CheckRun, count: int) -> str:
    return "failed" if run.kind == "tests" else "error" if count == 1 else "errors"


def _may_supersede(later: CheckRun, red: CheckRun) -> bool:
    """Only a run that plainly checks something else leaves an earlier failure standing."""
    if later.via == "ci" or later.outcome == "interrupted":
        return later.outcome == "done"
    if later.via == "hook" and _SKIPS_HOOKS.search(later.command):
        return False
    if red.kind == "lint" and later.formatting and not red.formatting:
        return False
    if not later.selection or later.outcome == "failed" or (red.selection and red.kind != "tests"):
        return True
    failing = "\n".join(_FAILURE_LINE.findall(red.call.output[-_READ:])) or red.call.output
    named = f"{red.command}\n{failing}"
    return any(part in named for word in later.selection for part in _WORD.findall(stem(word.rstrip("./"))) or [""])


def _compiles_later(red: CheckRun, now: TurnEffects) -> bool:
    """A compiler's error is gone once the same tool has built the code for another kind of check."""
    tool = red.runner.partition(" ")[0]
    if red.kind not in ("build", "types") or not any(tally.runner in _COMPILERS for tally in red.tallies):
        return False
    later = (run for run in now.runs if run.order > red.order and run.outcome in MAY_HAVE_WORKED)
    return any(run.kind != red.kind and run.kind != "lint" and run.runner.partition(" ")[0] == tool for run in later)


def _hook_passed(red: CheckRun, now: TurnEffects) -> bool:
    later = (act for act in now.git if act.order >= red.order and act.verb in ("commit", "push"))
    return any(act.outcome != "failed" and not _SKIPS_HOOKS.search(act.command) for act in later)


def _is_deliberate(run: CheckRun, now: TurnEffects) -> bool:
    """A probe, a run of other code than the turn left, or a new test that is meant to fail first."""
    places = [run.directory + "/", *(resolve(word, run.directory) for word in run.selection)]
    if any(is_scratch(place, now.ledger.workspace) for place in places):
        return True
    after = [change for change in now.changes if change.order > run.order]
    if any(change.how == "revert" or _restores(change, now) or _removes(change, run) for change in after):
        return True
    if any(act.order > run.order and act.verb in ("stash", "switch", "reset", "delete_worktree") for act in now.git):
        return True
    code = [change for change in now.edits if is_code(change.path)]
    return run.kind != "lint" and any(map(adds_a_test, code)) and all(is_test(change.path) for change in code)


def _restores(change: FileChange, now: TurnEffects) -> bool:
    if change.source:
        return is_scratch(change.source, now.ledger.workspace) or change.source.startswith(change.path + ".")
    return bool(change.added) and any(
        (earlier.path, earlier.removed, earlier.added) == (change.path, change.added, change.removed)
        for earlier in now.edits[-_LAST_RUNS:]
    )


def _removes(change: FileChange, run: CheckRun) -> bool:
    return change.how == "delete" and base_name(change.path) in run.command + run.call.output


def _unfinished(runs: list[CheckRun], now: TurnEffects) -> Fact | None:
    run = runs[-1] if runs else None
    if run is None or not run.certain or run.via == "ci" or run.call.actor != "agent" or "watch" in run.command:
        return None
    if any(act.call is run.call for act in now.git):
        return None
    # A job whose output was read may have ended without the host saying so.
    waiting = run.outcome == "running" and run.call.status == "running" and not run.call.truncated
    if not waiting and run.outcome != "interrupted":
        return None
    text = f"{run.runner} " + ("was still running" if waiting else "was cut short")
    return Fact(kind="check_unfinished", call=run.call.number, text=text, topic=run.kind, names=run_names(run))


def _never_began(tried: list[CheckRun], now: TurnEffects) -> Fact | None:
    """The check of the turn's edits that tested nothing. A script that does not exist was only a guess."""
    run = tried[-1] if tried else None
    edits = [change for change in now.edits if is_code(change.path)]
    if run is None or not run.certain or not edits or now.may_have_run_unseen(run, run.order):
        return None
    if any(other.order > edits[-1].order and other.outcome != "not_run" for other in tried[:-1]):
        return None
    if run.tallies and all(tally.empty for tally in run.tallies):
        text = f"{run.runner} found no tests to run"
    elif run.outcome == "not_run" and _NOT_INSTALLED.search(run.line):
        text = f"{run.runner} could not be started"
    else:
        return None
    return Fact(kind="check_unfinished", call=run.call.number, text=text, topic=run.kind, names=run_names(run))
