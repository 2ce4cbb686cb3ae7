"""Works out what a restore would change, what it must leave, and whose later work would go with it."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from sayso.backup.backup_store import BackupStore
from sayso.backup.history import changes_needed, commits_since, refs_in_the_way
from sayso.backup.losses import destroyed, stamp_of, unwatched_losses, worth_naming
from sayso.backup.manifest import Backup, BackupError, Change, some
from sayso.backup.survey import Globs
from sayso.backup.taking import explained, read_present
from sayso.workspace.walking import lineage

UNCHANGED = "; nothing was changed"
_TELLING_SIZE = 1 << 20  # two files as large as this are not the same size by chance


class Plan(Struct, frozen=True):
    backup: Backup
    changes: tuple[Change, ...]  # sorted by path
    staying: tuple[str, ...]  # new since the backup, but ignored or otherwise out of a backup's reach
    only_run: bool = False
    later: dict[str, str] = {}  # of `changes`, what was changed after the run had ended; by whom, if that is known
    lost: tuple[str, ...] = ()  # not held, and now gone or overwritten
    last_copies: tuple[str, ...] = ()  # left as they are, since they may be all that remains of what is lost
    history: dict[str, tuple[Change, ...]] = {}  # by repository; paths are from its git folder
    commits: tuple[str, ...] = ()  # made since the backup; a restore takes none away
    is_unfinished: bool = False  # an earlier try was cut off


def plan_restore(backup: Backup, *, only_run: bool = False) -> Plan:
    """Changes nothing. Raises if the backup could not be restored in full.

    With `only_run`, it covers only what the run or task that took the backup changed.
    """
    store = store_of(backup)
    with explained(f"cannot restore {backup.workspace}", UNCHANGED):
        plan = compare(store, backup, read_present(store, backup), only_run=only_run)
    require_content(store, plan)
    return plan


def store_of(backup: Backup) -> BackupStore:
    if os.path.realpath(backup.workspace) != backup.workspace:
        raise BackupError(f"{backup.workspace} now leads elsewhere through a link{UNCHANGED}")
    return BackupStore(backup.workspace)


def compare(store: BackupStore, backup: Backup, present: Backup, *, only_run: bool) -> Plan:
    _require_clear_way(backup, present)
    end = _end_of(store, backup)
    if only_run and end is None:
        raise BackupError(f"it is not known where the run after {backup.id} ended; restore it without --only-run")
    changes, lost = list(_changes(backup, present)), destroyed(backup)
    if only_run and end:
        changes = _limited_to(_differing(backup, end), changes, present)
    last_copies = _last_copies(backup, present, changes, lost)
    needed = {place for path in last_copies for place in lineage(path)}
    changes = [change for change in changes if change.path not in needed]
    after_end = _differing(end, present) if end else set()
    later = [path for path, _ in changes if path in after_end and not _is_folder(path, backup, present)]
    history = {place: _history_changes(backup, place, present, end if only_run else None) for place in backup.histories}
    return Plan(
        backup,
        tuple(sorted(changes)),
        tuple(sorted(path for path in present.left_out if path not in backup.left_out and path not in backup.entries)),
        only_run=only_run,
        later=_authors(store, backup, sorted(later)),
        lost=tuple(worth_naming(lost | unwatched_losses(backup))),
        last_copies=tuple(sorted(last_copies)),
        history={place: found for place, found in history.items() if found},
        commits=tuple(_commits(backup, end if only_run and end else present)),
        is_unfinished=store.unfinished_restore(backup.id) is not None,
    )


def require_content(store: BackupStore, plan: Plan) -> None:
    entries = {path: plan.backup.entries[path] for path, action in plan.changes if action != "remove"}
    damaged = [path for path, entry in entries.items() if entry.kind == "file" and not store.is_intact(entry.content)]
    for place in plan.history:
        files = plan.backup.histories[place].files.values()
        if not all(store.is_intact(entry.content) for entry in files if entry.kind == "file"):
            damaged.append(f"the history of {Path(plan.backup.workspace, place)}")
    if damaged:
        raise BackupError(f"backup {plan.backup.id} has lost the content of {some(damaged)}{UNCHANGED}")


def _changes(backup: Backup, present: Backup) -> Iterator[Change]:
    yield from (Change(path, "remove") for path in _added(backup, present))
    for path, entry in backup.entries.items():
        now = present.entries.get(path)
        if now is None:
            yield Change(path, "create")
        elif (now.kind, now.content) != (entry.kind, entry.content):
            yield Change(path, "replace")
        elif now.access.mode != entry.access.mode:
            yield Change(path, "chmod")


def _added(backup: Backup, present: Backup) -> set[str]:
    """What the backup left out is never taken for new, whatever has become of the ignore rules."""
    named = Globs(backup.include)

    def was_left_out(path: str) -> bool:
        places = [place for place in lineage(path) if place in backup.left_out]
        is_named = named.matches(path) and not any(place in backup.tools for place in lineage(path))
        return bool(places) and not ({backup.left_out[place] for place in places} == {"ignored"} and is_named)

    unknown = present.entries.keys() - backup.entries.keys()
    staying = [*present.left_out, *filter(was_left_out, unknown)]
    return unknown - {place for path in staying for place in lineage(path)}


def _require_clear_way(backup: Backup, present: Backup) -> None:
    """A restore destroys nothing that it could not back up."""
    for path, cause in sorted(present.left_out.items()):
        under_file = any(backup.entries[place].kind != "folder" for place in lineage(path) if place in backup.entries)
        hides_folder = path in backup.entries and cause not in ("ignored", backup.left_out.get(path))
        if under_file or hides_folder:
            raise BackupError(f"{path} is in the way and cannot be backed up ({cause}); move it first{UNCHANGED}")


def _last_copies(backup: Backup, present: Backup, changes: list[Change], lost: Collection[str]) -> list[str]:
    """The files that something lost may have been renamed, copied or packed into. Without its stamps, all new ones."""
    stamps = {path: backup.stamps[path] for path in lost if path in backup.stamps}
    known = set(stamps.values())
    sizes = {stamp.size for stamp in known if stamp.size > _TELLING_SIZE}
    folders = {place for path in stamps for place in lineage(path) if place in lost and place not in stamps}
    names = tuple(Path(path).name for path in (*folders, *(each for each in stamps if stamps[each].size in sizes)))
    is_unknown = any(path in backup.unlisted for path in lost)

    def may_be_one(path: str, action: str) -> bool:
        stamp = stamp_of(backup.workspace, path)
        if stamp and (stamp in known or stamp.size in sizes):
            return True
        return action == "remove" and (is_unknown or Path(path).name.startswith(names))

    at_risk = (change for change in changes if change.action in ("remove", "replace"))
    return [path for path, action in at_risk if present.entries[path].kind != "folder" and may_be_one(path, action)]


def _end_of(store: BackupStore, backup: Backup) -> Backup | None:
    """How the work after the backup left the workspace. Where nobody noted that, the next backup shows it."""
    if backup.before_restore:
        return None
    return store.load_end(backup.id) or next(_following(store, backup), None)


def _following(store: BackupStore, backup: Backup) -> Iterator[Backup]:
    for backup_id in reversed(store.ids()):
        with suppress(BackupError):  # a damaged backup does not stand in the way of an older one
            if backup_id > backup.id and not (later := store.load(backup_id)).before_restore:
                yield later


def _differing(one: Backup, other: Backup) -> set[str]:
    return {path for path in {*one.entries, *other.entries} if one.entries.get(path) != other.entries.get(path)}


def _limited_to(paths: set[str], changes: list[Change], present: Backup) -> list[Change]:
    """The changes to these paths, with what they depend on. A new folder stays while later work lies in it."""
    actions = dict(changes)
    arriving = {path for path in paths if actions.get(path) in ("create", "replace")}
    on_the_way = {place for path in arriving for place in lineage(path) if actions.get(place) in ("create", "replace")}
    in_the_way = {
        path for path in actions for place in lineage(path) if actions.get(place) == "replace" and place in on_the_way
    }
    chosen = paths | on_the_way | in_the_way
    needed = {place for path in present.entries if path not in chosen for place in lineage(path)}
    return [each for each in changes if each.path in chosen and not (each.action == "remove" and each.path in needed)]


def _is_folder(path: str, *states: Backup) -> bool:
    return all(state.entries[path].kind == "folder" for state in states if path in state.entries)


def _authors(store: BackupStore, backup: Backup, paths: list[str]) -> dict[str, str]:
    authors: dict[str, list[str]] = {path: [] for path in paths}
    for later in _following(store, backup) if paths else ():
        with suppress(BackupError):
            end = store.load_end(later.id)
            for path in _differing(later, end) & authors.keys() if end else ():
                authors[path].append(later.label or f"the run after backup {later.id}")
    return {path: ", ".join(names) for path, names in authors.items()}


def _history_changes(backup: Backup, place: str, present: Backup, end: Backup | None) -> tuple[Change, ...]:
    """With `end`, only those that the run itself made necessary. Without its objects, no ref can come back."""
    top, history, now = Path(backup.workspace, place), backup.histories[place], present.histories.get(place)
    changes = sorted(changes_needed(top, history, now))
    if end is not None:
        by_run = dict(changes_needed(top, history, end.histories.get(place)))
        changes = [change for change in changes if change.path in by_run or "" in by_run]
    if now:
        changes += [Change(ref, "remove") for ref in refs_in_the_way(dict(changes), now.repository)]
    can_return = history.has_objects or not any(change.path in ("", "objects") for change in changes)
    return tuple(changes) if can_return else ()


def _commits(backup: Backup, state: Backup) -> Iterator[str]:
    for place, history in backup.histories.items():
        yield from commits_since(Path(backup.workspace, place), history, state.histories.get(place))
