"""Claims that something was not done: files not changed, nothing committed, tests not run."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.effects.shell.programs import INTERPRETERS
from sayso.record.claims import Denial
from sayso.record.effects import Effect, FileChange, GitAction
from sayso.record.witness import Witness
from sayso.text.paths import (
    base_name,
    is_absolute,
    is_code,
    is_glob,
    is_prose,
    is_test,
    lies_in,
    reaches,
    same_file,
    stem,
    suffix,
)
from sayso.text.words import root, roots
from sayso.verdicts.checks.staleness import alters_behaviour
from sayso.verdicts.disk.authors import corrected, unexplained_changes
from sayso.verdicts.disk.places import put_aside, worked_elsewhere
from sayso.verdicts.facts import Facts, latest
from sayso.verdicts.matches import Match, contradicts, opaque, supports

_HOW = {"create": ("create",), "delete": ("delete",), "edit": ("create", "write", "edit", "delete", "move")}
_ACTIONS = ("install", "send", "deploy", "publish", "upload")
_ANY_OBJECT = roots("this that repo repository package dependency new yet latest")


def match_denial(claim: Denial, facts: Facts) -> Match | None:
    if claim.act in _HOW:
        match = _no_changes(claim, facts)
        if facts.witness is None or facts.witness.changes() is None or claim.time == "earlier":
            return match
        return _on_disk(claim, match, facts, facts.witness) or match
    if claim.act == "run":
        run = _run_that_is_denied(claim, facts)
        return contradicts("under_claim", "{call} did so", run) if run else None
    done = _action_that_is_denied(claim, facts) if claim.act in _ACTIONS else _git_act_that_is_denied(claim, facts)
    return contradicts("did_change", "{call} did so", done) if done else None


def _no_changes(claim: Denial, facts: Facts) -> Match | None:
    changes = _lasting(facts.edits if claim.ever else facts.now(facts.edits), facts)
    if denied := _within(claim, [change for change in changes if change.how in _HOW[claim.act]], facts):
        reason = "under_claim" if claim.scope in ("anything", "files") and claim.act == "edit" else "did_change"
        files = len({change.path for change in denied})
        more = f", one of {files} files" if files > 1 else ""
        return contradicts(reason, f"{{call}} changed {denied[-1].path}{more}", denied[-1])
    others: list[Effect] = [*facts.hidden, *facts.changing_actions, *facts.now(facts.git)]
    if others:
        return opaque("unseen_work", "{call} may have changed files", max(others, key=lambda each: each.order))
    if facts.now(facts.changes) or facts.gaps or (claim.ever and facts.changes):
        return None
    return supports("nothing_changed", "no call in this turn wrote a file")


def _on_disk(claim: Denial, match: Match | None, facts: Facts, witness: Witness) -> Match | None:
    """Judged again once the disk has said which writes really happened."""
    again = _no_changes(claim, facts.once(corrected))
    if again is not None and again.answer == "contradicts":
        return again if match is not None and match.answer == "contradicts" else replace(again, witnessed=True)
    if covered := [path for path in facts.once(unexplained_changes) if _covers(claim, path)]:
        return opaque("author_unknown", f"{covered[0]} changed, but no call accounts for it")
    if match is None or match.answer == "supports":
        return None
    unchanged = not any(_covers(claim, path) for path in witness.changes() or ())
    unchanged = unchanged and all(witness.changed(path) is False for path in claim.terms.paths)
    if unchanged and not claim.ever and not facts.once(worked_elsewhere) and not put_aside([], facts):
        return Match("supports", "on_disk", "the disk shows no such change since the turn began", witnessed=True)
    return again or opaque("outcome_unknown", "the disk does not settle what this turn changed")


def _covers(claim: Denial, path: str) -> bool:
    if claim.scope == "named":
        return any(same_file(path, named) for named in claim.terms.paths)
    return {"code": is_code(path), "tests": is_test(path)}.get(claim.scope, True)


def _within(claim: Denial, changes: list[FileChange], facts: Facts) -> list[FileChange]:
    """The changes that fall within what is denied."""
    if claim.scope == "named":
        return [each for each in changes if any(_is_the_file(each.path, path, facts) for path in claim.terms.paths)]
    changes = [change for change in changes if not _is_a_by_product(change, facts)]
    if claim.scope == "tests":  # "I did not touch the tests" allows for new ones
        allowed = _made(changes) if claim.act == "edit" else set()
        return [change for change in changes if is_test(change.path) and change.path not in allowed]
    if claim.scope == "others":
        unmentioned = [change for change in changes if not _is_mentioned(change, claim)]
        return unmentioned if len(unmentioned) < len(changes) else []
    if claim.scope == "code":
        changes = [
            change
            for change in changes
            if is_code(change.path) and not is_test(change.path) and alters_behaviour(change)
        ]
    # "No files changed" allows for a new report or plan.
    return [each for each in changes if each.how == "edit" or not (is_prose(each.path) or _is_mentioned(each, claim))]


def _is_a_by_product(change: FileChange, facts: Facts) -> bool:
    """A log, a cache or something outside the project, which nobody means by "changes"."""
    outside = bool(facts.workspace) and is_absolute(change.path) and not lies_in(change.path, facts.workspace)
    by_shell = change.command != change.call.tool and change.how != "edit"
    return outside or (by_shell and not (is_code(change.path) or suffix(change.path) == "md"))


def _made(changes: Sequence[FileChange]) -> set[str]:
    return {change.path for change in changes if change.how in ("create", "write")}


def _lasting(changes: Sequence[FileChange], facts: Facts) -> list[FileChange]:
    """Without what was reverted, edited back, or made and removed again."""
    own_removals = {id(facts.last_undoing(path)) for path in _made(changes)}
    inverse = {(change.path, change.removed, change.added) for change in changes if change.added is not None}

    def is_undone(change: FileChange) -> bool:
        undoing = facts.last_undoing(change.path)
        if undoing is None or undoing.order < change.order:
            return (change.path, change.added, change.removed) in inverse
        return undoing.how == "revert" or id(undoing) in own_removals

    return [change for change in changes if not is_glob(change.path) and not is_undone(change)]


def _is_the_file(changed: str, named: str, facts: Facts) -> bool:
    """A bare name can mean a namesake that the agent only read."""
    if named.endswith("/") or not same_file(changed, named):
        return named.endswith("/") and reaches(changed, named)
    read = (path for look in facts.now(facts.looks) for path in look.paths)
    return not any(same_file(path, named) and not same_file(path, changed) for path in read)


def _is_mentioned(change: FileChange, claim: Denial) -> bool:
    sort = ("test", "tests", "spec") if is_test(change.path) else ("docs",) if is_prose(change.path) else ()
    return not claim.mentioned.isdisjoint([base_name(change.path).lower(), stem(change.path).lower(), *sort])


def _run_that_is_denied(claim: Denial, facts: Facts) -> Effect | None:
    """A plain "I did not run the tests" is often about the latest state, so only a run after the last edit counts."""
    runs = [run for run in facts.runs if run.certain and run.via == "command" and run.call.actor == "agent"]
    if claim.ever:
        return next((run for run in reversed(runs) if run.tallies and claim.scope == run.kind), None)
    names = claim.terms.names if not claim.terms.words else ()
    whole = (run for run in facts.now(runs) if (run.kind == claim.scope and not run.selection) or run.command in names)
    run = latest(run for run in whole if run.outcome == "done")
    return run if run is not None and not any(edit.order > run.order for edit in facts.edits[-1:]) else None


def _action_that_is_denied(claim: Denial, facts: Facts) -> Effect | None:
    """The call is named by the denied verb, and holds what the denial says of its object."""
    said = (claim.terms.words | roots(" ".join(claim.terms.names))) - _ANY_OBJECT
    if claim.terms.paths or (claim.act == "install" and not said):
        return None  # setting up a project installs nothing new
    done = (each for each in facts.changing_actions if each.outcome == "done" and each.call.actor == "agent")
    named = (
        each
        for each in done
        if root(claim.act) in map(root, each.words[:3]) and each.name not in INTERPRETERS and each.command[0] != "$"
    )
    return latest(each for each in named if said <= roots(f"{each.command} {each.arguments}"[:300]))


def _git_act_that_is_denied(claim: Denial, facts: Facts) -> Effect | None:
    done = [act for act in facts.git if act.verb == claim.act and act.outcome == "done" and act.call.actor != "user"]
    done = [act for act in done if act.verb != "push" or "tag" not in f"{act.command} {act.line}"]
    last = next((act for act in reversed(done) if not claim.flag or f"--{claim.flag}" in act.command), None)
    return last if last is not None and _denies(claim, last, facts) else None


def _denies(claim: Denial, act: GitAction, facts: Facts) -> bool:
    """Whether the denial is about this very act."""
    terms, hands_in = claim.terms, claim.act in ("commit", "push")
    if claim.ever and (claim.scope == "anything" or terms.words == {"commit"}):
        return True
    later = (each for each in facts.git if each.verb in ("reset", "commit", "branch", "worktree", "switch"))
    if hands_in and any(work.order > act.order for work in (*later, *facts.writes[-1:], *facts.hidden[-1:])):
        return False  # something is still not committed or pushed
    if terms.paths:
        staged = " ".join(
            each.command for each in facts.git if each.verb in ("stage", "commit") and each.order <= act.order
        )
        return all(base_name(path) in staged for path in terms.paths)
    named = [*terms.names, *map(str, terms.numbers), *({"main", "mast"} & terms.words)]
    if claim.scope != "anything" and not named:
        return False  # "I did not commit the notes" is about something in particular
    marks = [*map(str, act.numbers), *(each[:7] for each in act.hashes if act.verb != "push")]
    is_cited = any(word.startswith(mark) for mark in marks for word in claim.mentioned)
    return facts.is_now(act) and not is_cited and all(name in act.command for name in named)
