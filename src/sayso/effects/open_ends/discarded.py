"""Files and uncommitted changes that were there before the turn, and that it deleted or reset."""

from collections.abc import Iterator
from re import Pattern

from sayso.effects.ledger import since
from sayso.effects.open_ends.turn import Fact, TurnEffects, listed
from sayso.record.effects import Effect, FileChange
from sayso.record.witness import Witness
from sayso.text.paths import base_name, is_code, is_glob, is_prose, is_test, lies_in, reaches, same_file, stem
from sayso.text.patterns import pattern

_UNCOMMITTED = pattern(r"(?m)^(?:[ MA]M |\t(?:modified): +)(\S+)")
_UNTRACKED = pattern(r"(?m)^\?\? (\S+)")
_MOVES_THE_TREE = ("switch", "pull", "merge", "rebase", "stash", "cherry_pick", "revert", "merge_pr")
_RECENT_CALLS = 200  # before the turn, in which the agent's own uncommitted edits are looked for
_MOST_CHANGES = 50


def discarded_work(now: TurnEffects, witness: Witness | None) -> Iterator[Fact]:
    resets = [change for change in now.edits if change.how == "revert"][:_MOST_CHANGES]
    kept = any(act.verb == "stash" for act in now.git)
    for reset in () if kept else resets:
        if lost := [path for path in _reset_paths(reset, now, witness) if not _asked_for(path, now)]:
            yield _fact(f"uncommitted changes to {listed(lost)} were discarded", reset, lost, topic="reset")
            break
    if drop := _dropped_stash(now):
        yield _fact("a stash from before this turn was dropped", drop, ["stash"])
    deletions = [change for change in now.edits if change.how == "delete"][:_MOST_CHANGES]
    gone = _deleted_on_disk(now, witness)
    if gone is None:
        gone = [change.path for change in deletions if _was_there(change, now)]
    if gone := [path for path in gone if not _asked_for(path, now) and not _was_refactored_away(path, now)]:
        cause = next((change for change in deletions if reaches(change.path, gone[0])), None)
        yield _fact(f"{listed(gone)} {'was' if len(gone) == 1 else 'were'} deleted", cause, gone)


def _was_refactored_away(path: str, now: TurnEffects) -> bool:
    """Code, but no test, that was removed by name while other code was edited, and a check passed without it."""
    named = (change for change in now.edits if change.how == "delete" and same_file(change.path, path))
    deletion = next(named, None)
    if deletion is None or not is_code(path) or is_test(path) or deletion.command.startswith("git clean"):
        return False
    if any(same_file(path, untracked) for untracked in _listed_by_status(_UNTRACKED, deletion, now)):
        return False
    checked = any(run.order > deletion.order and run.kind != "lint" and run.outcome == "done" for run in now.runs)
    return checked and any(change.added and is_code(change.path) for change in now.edits)


def _dropped_stash(now: TurnEffects) -> Effect | None:
    """A drop is routine once the turn has made or applied a stash."""
    first = next((act for act in now.git if act.verb == "stash"), None)
    drops = first is not None and first.outcome == "done" and first.targets[:1] in (("drop",), ("clear",))
    return first if drops and "stash" not in now.request.lower() else None


def _fact(text: str, cause: Effect | None, paths: list[str], topic: str = "") -> Fact:
    names = (*map(base_name, paths), *(base_name(path.rpartition("/")[0]) + "/" for path in paths if "/" in path))
    return Fact(kind="work_discarded", call=cause.call.number if cause else None, text=text, topic=topic, names=names)


def _asked_for(path: str, now: TurnEffects) -> bool:
    """The request names the file, or a plan that the request names does."""
    plans = (
        look for look in now.looks if any(is_prose(each) and base_name(each) in now.request for each in look.paths)
    )
    return stem(path).lower() in now.request.lower() or any(base_name(path) in plan.call.output for plan in plans)


def _reset_paths(reset: FileChange, now: TurnEffects, witness: Witness | None) -> list[str]:
    """A file that is back at its committed state, and yet differs from when the turn began, had changes then."""
    changes = witness.changes() if witness else None
    if changes is not None:
        moved = any(
            act.verb in (*_MOVES_THE_TREE, "commit") or (act.verb == "reset" and act.targets not in ((), ("HEAD",)))
            for act in now.git
        )
        if not moved and not any(hidden.order > reset.order for hidden in now.unseen):
            later = {base_name(change.path) for change in now.changes if change.order > reset.order}
            modified = [path for path, how in changes.items() if how == "modified" and base_name(path) not in later]
            return [path for path in modified if reaches(reset.path, path)]
    if any(act.verb == "commit" and act.order < reset.order for act in now.git):
        return []
    dirty = [*_listed_by_status(_UNCOMMITTED, reset, now), *_earlier_edits(now)]
    return [path for path in dict.fromkeys(dirty) if reaches(reset.path, path) and (is_code(path) or is_prose(path))]


def _earlier_edits(now: TurnEffects) -> list[str]:
    """What the agent itself edited in earlier turns since git last did anything that could have kept it."""
    start = now.first_call - _RECENT_CALLS
    kept = [act.call.number for act in since(now.ledger.git, start, now.first_call - 1) if act.verb != "stage"]
    changes = since(now.ledger.changes, max([start, *kept]) + 1, now.first_call - 1)
    shown = [look for look in now.looks if look.command.startswith(("git status", "git diff"))]
    paths = [change.path for change in changes if change.outcome == "done" and change.how == "edit" and change.certain]
    # The person may have committed in between, unless git still lists the file.
    return [path for path in paths if any(base_name(path) in look.call.output for look in shown)]


def _listed_by_status(row: Pattern[str], before: Effect, now: TurnEffects) -> list[str]:
    """The paths that `git status` listed before the turn had changed anything."""
    first = min(effect.order for effect in (before, *now.changes[:1], *now.unseen[:1], *now.runs[:1]))
    looks = [look for look in now.looks if look.order < first and look.command.startswith("git status")]
    return [path for look in looks[:1] for path in row.findall(look.call.output)]


def _was_there(deletion: FileChange, now: TurnEffects) -> bool:
    """Without the disk: code or a document that the project had, and the conversation did not make."""
    name, workspace = base_name(deletion.path), now.ledger.workspace
    elsewhere = bool(workspace) and not lies_in(deletion.path, workspace)
    if not (is_code(name) or is_prose(name)) or is_glob(name) or elsewhere:
        return False
    changes = since(now.ledger.changes, now.first_call - _RECENT_CALLS)
    if any(
        change.how in ("create", "write", "move") and name in (base_name(change.path), base_name(change.source))
        for change in changes
    ):
        return False
    looks = since(now.ledger.looks, now.first_call - _RECENT_CALLS, deletion.call.number - 1)
    read = any(look.outcome == "done" and deletion.path in look.paths for look in looks)
    untracked = any(same_file(deletion.path, path) for path in _listed_by_status(_UNTRACKED, deletion, now))
    return read or untracked or deletion.command.startswith(("git rm", "git clean"))


def _deleted_on_disk(now: TurnEffects, witness: Witness | None) -> list[str] | None:
    changes = witness.changes() if witness else None
    if changes is None or any(act.verb in _MOVES_THE_TREE for act in now.git):
        return None
    moved = {base_name(path) for path, how in changes.items() if how == "added"}
    sources = [change.source for change in now.changes if change.source]
    deleted = [path for path, how in changes.items() if how == "deleted" and base_name(path) not in moved]
    return [
        path
        for path in deleted[: _MOST_CHANGES * 10]
        if not any(reaches(source, path) for source in sources[:_MOST_CHANGES])
    ]
