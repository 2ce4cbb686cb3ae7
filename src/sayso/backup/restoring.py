"""Works out what a restore would change, and carries that out."""

import os
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from sayso.backup.backup_store import BackupStore
from sayso.backup.manifest import Backup, BackupError, Entry, lineage, some
from sayso.backup.survey import Named
from sayso.backup.taking import explained, read_state
from sayso.backup.tree import Tree
from sayso.rails.durable import chunks, digest_of

_UNCHANGED = "; nothing was changed"


class Change(NamedTuple):
    path: str
    action: Literal["remove", "create", "replace", "chmod"]


class Plan(Struct, frozen=True):
    backup: Backup
    changes: tuple[Change, ...]  # sorted by path
    staying: tuple[str, ...]  # new since the backup, but ignored or otherwise out of a backup's reach


def plan_restore(backup: Backup) -> Plan:
    """Changes nothing. Raises if the backup could not be restored in full."""
    store = _store_of(backup)
    with explained(f"cannot restore {backup.workspace}", _UNCHANGED):
        present = replace(backup, entries={}, left_out={})
        if store.workspace.exists():
            present = read_state(store.workspace, backup.include, backup.entries, lambda file: digest_of(chunks(file)))
    plan = _compare(backup, present)
    _require_content(store, plan)
    return plan


def restore(plan: Plan) -> Backup:
    """Carries out exactly this plan. Returns the backup that it first took of the present state."""
    backup, store = plan.backup, _store_of(plan.backup)
    with explained(f"cannot back up the present state of {backup.workspace}", _UNCHANGED), store.held():
        store.workspace.mkdir(parents=True, exist_ok=True)
        present = replace(read_state(store.workspace, backup.include, backup.entries, store.keep), before_restore=True)
        if _compare(backup, present).changes != plan.changes:
            raise BackupError(f"{backup.workspace} has changed since the restore was planned{_UNCHANGED}")
        _require_content(store, plan)
        store.save(present)
        _apply(plan, present, store)
    return present


def _store_of(backup: Backup) -> BackupStore:
    if os.path.realpath(backup.workspace) != backup.workspace:
        raise BackupError(f"{backup.workspace} now leads elsewhere through a link{_UNCHANGED}")
    return BackupStore(backup.workspace)


def _compare(backup: Backup, present: Backup) -> Plan:
    _require_clear_way(backup, present)
    changes = [Change(path, "remove") for path in _added(backup, present)]
    for path, entry in backup.entries.items():
        now = present.entries.get(path)
        if now is None:
            changes.append(Change(path, "create"))
        elif (now.kind, now.content) != (entry.kind, entry.content):
            changes.append(Change(path, "replace"))
        elif now.access.mode != entry.access.mode:
            changes.append(Change(path, "chmod"))
    staying = [path for path in present.left_out if path not in backup.left_out and path not in backup.entries]
    return Plan(backup, tuple(sorted(changes)), tuple(sorted(staying)))


def _added(backup: Backup, present: Backup) -> set[str]:
    """What the backup left out is never taken for new, whatever has become of the ignore rules."""
    named = Named(backup.include)

    def was_left_out(path: str) -> bool:
        causes = {backup.left_out[place] for place in lineage(path) if place in backup.left_out}
        return bool(causes) and not (causes == {"ignored"} and named.matches(path))

    unknown = present.entries.keys() - backup.entries.keys()
    staying = [*present.left_out, *filter(was_left_out, unknown)]
    return unknown - {place for path in staying for place in lineage(path)}


def _require_clear_way(backup: Backup, present: Backup) -> None:
    """A restore destroys nothing that it could not back up."""
    for path, cause in sorted(present.left_out.items()):
        under_file = any(backup.entries[place].kind != "folder" for place in lineage(path) if place in backup.entries)
        hides_folder = path in backup.entries and cause not in ("ignored", backup.left_out.get(path))
        if under_file or hides_folder:
            raise BackupError(f"{path} is in the way and cannot be backed up ({cause}); move it first{_UNCHANGED}")


def _require_content(store: BackupStore, plan: Plan) -> None:
    files = {path: entry for path, entry in _arriving(plan).items() if entry.kind == "file"}
    if damaged := [path for path, entry in files.items() if not store.is_intact(entry.content)]:
        raise BackupError(f"backup {plan.backup.id} has lost the content of {some(damaged)}{_UNCHANGED}")


def _arriving(plan: Plan) -> dict[str, Entry]:
    return {path: plan.backup.entries[path] for path, action in plan.changes if action != "remove"}


def _apply(plan: Plan, present: Backup, store: BackupStore) -> None:
    tree, arriving = Tree(store), _arriving(plan)
    ways_on = f"; `sayso restore {plan.backup.id}` goes on, and `sayso restore {present.id}` goes back"
    for path, action in reversed(plan.changes):  # a folder after what is in it
        now = present.entries.get(path)
        if now and (action == "remove" or (now.kind == "folder") != (arriving[path].kind == "folder")):
            with explained(f"cannot remove {path}", ways_on):
                tree.remove(path, now)
    for path, entry in arriving.items():
        with explained(f"cannot restore {path}", ways_on):
            tree.put(path, entry)
