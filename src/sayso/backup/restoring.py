"""Carries out a restore, after a backup of the state that it replaces."""

from msgspec.structs import replace

from sayso.backup.backup_store import BackupStore
from sayso.backup.history import restore_history
from sayso.backup.manifest import Backup, BackupError
from sayso.backup.planning import UNCHANGED, Plan, compare, require_content, store_of
from sayso.backup.taking import explained, read_present
from sayso.backup.tree import Tree
from sayso.rails.durable import DRAFT_PREFIX
from sayso.workspace.walking import lineage


def restore(plan: Plan) -> Backup:
    """Carries out exactly this plan. Returns the backup that undoes it, and any earlier try that was cut off."""
    backup, store = plan.backup, store_of(plan.backup)
    with explained(f"cannot back up the present state of {backup.workspace}", UNCHANGED), store.held():
        store.workspace.mkdir(parents=True, exist_ok=True)
        present = replace(read_present(store, backup, keep=True), before_restore=True)
        again = compare(store, backup, present, only_run=plan.only_run)
        if (again.changes, again.history) != (plan.changes, plan.history):
            raise BackupError(f"{backup.workspace} has changed since the restore was planned{UNCHANGED}")
        require_content(store, plan)
        first = store.unfinished_restore(backup.id)
        undo = _before_first_try(first, present, backup) if first else present
        store.save(undo)
        with store.restoring(backup.id, undo.id):
            _apply(plan, present, store)
    return undo


def _before_first_try(first: Backup, present: Backup, target: Backup) -> Backup:
    """The present state without what the first try did to it. Edits that somebody has made since then stay."""
    entries = {path: entry for path, entry in present.entries.items() if DRAFT_PREFIX not in path}
    for path in {*first.entries, *target.entries}:
        # A path that is missing may have been cleared for one of another kind, and a folder gets its mode last.
        now, wanted = entries.get(path), target.entries.get(path)
        if now is None or (wanted and (now.kind, now.content) == (wanted.kind, wanted.content)):
            entries.pop(path, None)
            entries |= {path: first.entries[path]} if path in first.entries else {}
    for path in list(entries):  # what was edited since needs its folders
        for place in lineage(path.rpartition("/")[0]):
            if place not in entries or entries[place].kind != "folder":
                entries[place] = present.entries[place]
    return replace(present, entries=entries, left_out=first.left_out | present.left_out, histories=first.histories)


def _apply(plan: Plan, present: Backup, store: BackupStore) -> None:
    tree, backup = Tree(store), plan.backup
    arriving = {path: backup.entries[path] for path, action in plan.changes if action != "remove"}
    again = f"sayso restore {backup.id}" + " --only-run" * plan.only_run
    ways_on = f"; `{again}` goes on, and `sayso restore {present.id}` goes back"
    for path, action in reversed(plan.changes):  # a folder after what is in it
        now = present.entries.get(path)
        if now and (action == "remove" or (now.kind == "folder") != (arriving[path].kind == "folder")):
            with explained(f"cannot remove {path}", ways_on):
                tree.remove(path, now)
    for path, entry in arriving.items():
        with explained(f"cannot restore {path}", ways_on):
            tree.put(path, entry)
    for place, changes in plan.history.items():
        with explained(f"cannot bring back the history of {store.workspace / place}", ways_on):
            restore_history(store, place, backup.histories[place], list(changes), present.id)
