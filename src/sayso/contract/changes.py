"""What the agent has changed since the lock, as opposed to what sayso's own checks and rails wrote."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from sayso import home
from sayso.contract.fingerprints import digest_of, protected_paths
from sayso.contract.ignoring import new_files
from sayso.contract.locking import LOOKING_SECONDS, Leftover, Lock, is_generated, named_places
from sayso.record.witness import DiskChange
from sayso.workspace import Snapshot, witness
from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.comparison import is_older
from sayso.workspace.walking import is_marked, lineage

Changes = dict[str, DiskChange]


@contextmanager
def own_writes(lock: Lock, seconds: float = LOOKING_SECONDS) -> Iterator[Changes | None]:
    """Gives the agent's changes, or None if they cannot be seen. What the block writes is not held against it later."""
    found = _on_disk(lock, seconds)
    if found is None:
        yield None
        return
    before = _digests(lock, found)
    changes = _without_our_writes(lock, found, before)
    try:
        yield changes
    finally:
        after = _on_disk(lock, seconds)
        for path, digest in _digests(lock, found | (after or {})).items() if after is not None else ():
            if before.get(path) != digest:
                lock.leftovers[path] = Leftover(digest, changes.get(path))


def _on_disk(lock: Lock, seconds: float) -> Changes | None:
    """All changes since the lock, whoever made them. Ignored files count only where the contract names them."""
    budget = Budget(seconds)
    seen = witness(lock.scope.root, lock.snapshot, budget_seconds=seconds).changes()
    if seen is None or lock.snapshot is None:
        return None
    try:
        found = {**seen, **_hidden(lock.snapshot, seen, budget), **_new_protected(lock, lock.snapshot)}
    except CannotLook:
        return None
    state = lock.scope.inside(os.path.realpath(home.home()))
    named = tuple(f"{place}/" for place in named_places(lock.contract) if _is_tools(lock, place))
    return {
        path: change
        for path, change in found.items()
        if not (state and path.startswith(f"{state}/"))
        and (not _is_tools(lock, path) or _is_named(path, named) or _is_vendored(lock, path, change))
    }


def _hidden(snapshot: Snapshot, seen: Mapping[str, DiskChange], budget: Budget) -> Changes:
    """New files that only a rule from after the lock ignores."""
    known = (*seen, *snapshot.entries)
    return {
        path.rstrip("/"): "added"
        for path in new_files(snapshot, budget)
        if path not in seen
        and not (path.endswith("/") and any(each.startswith(path) for each in known))
        and not any(is_marked(snapshot.root, folder) for folder in lineage(os.path.dirname(path)))
        and not is_older(os.path.join(snapshot.root, path), snapshot)
    }


def _new_protected(lock: Lock, snapshot: Snapshot) -> Changes:
    """Under `protect`, a new file counts whatever ignores it."""
    new = (path for path in protected_paths(lock.contract, lock.scope, lock.environments) if path not in lock.protected)
    paths = {path: os.path.join(snapshot.root, path) for path in new}
    return {path: "added" for path, full in paths.items() if os.path.lexists(full) and not is_older(full, snapshot)}


def _is_tools(lock: Lock, path: str) -> bool:
    return is_generated(path) or any(folder in lock.environments for folder in lineage(path))


def _is_named(path: str, places: tuple[str, ...]) -> bool:
    """Naming `.venv` does not name the bytecode that Python writes into it."""
    return any(f"{path}/".startswith(place) and "__pycache__/" not in path[len(place) :] for place in places)


def _is_vendored(lock: Lock, path: str, change: DiskChange) -> bool:
    """A committed file in a folder such as `node_modules` is somebody's work. An untracked one is a tool's."""
    return change != "added" and lock.snapshot is not None and path not in lock.snapshot.entries


def _digests(lock: Lock, changes: Changes) -> dict[str, str]:
    return {path: digest_of(os.path.join(lock.scope.root, path)) for path in changes}


def _without_our_writes(lock: Lock, found: Changes, digests: dict[str, str]) -> Changes:
    changes = {}
    for path, change in found.items():
        left = lock.leftovers.get(path)
        own = left.agents_change if left and left.digest == digests[path] else change
        # An agent that runs a check itself rewrites that check's reports.
        if own and path not in lock.byproducts:
            changes[path] = own
    return changes
