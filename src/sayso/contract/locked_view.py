"""Shows the checks the workspace as it was locked, plus the changes within scope.

No list of dangerous files is kept. Whatever differs from the baseline and is not the agent's work is set aside while
the checks run: a patched test runner, forged bytecode, a new ignored `conftest.py`, and honest caches alike.
"""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache

from sayso.contract.changes import Changes
from sayso.contract.locking import Lock
from sayso.record.witness import DiskChange
from sayso.workspace.baseline import Baseline, load_baseline
from sayso.workspace.budget import Budget
from sayso.workspace.set_aside import in_use, set_aside
from sayso.workspace.walking import is_tool_folder, lineage


@contextmanager
def locked_view(lock: Lock, changes: Changes | None, seconds: float) -> Iterator[Changes]:
    """Gives what was set aside; a folder stands for its content. Raises `CannotLook` or `OSError` if it cannot be."""
    if not (lock.baseline and lock.snapshot) or changes is None:
        yield {}
        return
    baseline = load_baseline(lock.scope.root, lock.snapshot.location, lock.baseline)
    differences = baseline.differences(Budget(seconds))
    staying = _staying(lock, baseline, differences, changes)
    unwanted = {path: change for path, change in differences.items() if path not in staying}
    for path in staying & differences.keys():
        _date_after_lock(os.path.join(baseline.root, path), lock.locked_at)
    with set_aside(baseline, unwanted):
        yield {path: unwanted[path] for path in sorted(unwanted) if os.path.dirname(path) not in unwanted}


def _staying(lock: Lock, baseline: Baseline, differences: Mapping[str, DiskChange], changes: Changes) -> set[str]:
    """The agent's work, the breaches that fail the contract anyway, and what is not the agent's; with their folders."""
    root, scope = baseline.root, lock.scope
    read_by_checks = {scope.inside(target) for target in lock.targets.values()}
    # SQLite keeps part of a database in files beside it.
    left_alone = in_use(root) | {path + end for path in read_by_checks if path for end in ("", "-wal", "-shm")}
    is_tools = cache(lambda folder: is_tool_folder(root, folder, baseline.items))

    def is_work(path: str) -> bool:
        """Even a scope of `**` does not hand over installed packages and caches. One that names them does."""
        if not scope.allows(path) or scope.protects(path) or any(map(is_tools, lineage(path))):
            return False
        return scope.write is None or scope.inside(os.path.realpath(os.path.join(root, path))) is not None

    staying = (
        path
        for path in differences
        if path in changes or not left_alone.isdisjoint(lineage(path)) or is_work(path) or _is_foreign(root, path)
    )
    return {place for path in staying for place in lineage(path)}


def _is_foreign(root: str, path: str) -> bool:
    """Whether another user wrote it, such as a service in a container, or it is where our own output goes."""
    with suppress(OSError):
        status = os.lstat(os.path.join(root, path))
        is_others = status.st_uid != os.geteuid() and os.geteuid() != 0
        return is_others or any(os.path.samestat(status, os.fstat(output)) for output in (1, 2))
    return False


def _date_after_lock(path: str, locked_at: float) -> None:
    """A changed file with an old date would be taken for unchanged by bytecode caches and build tools."""
    with suppress(OSError):
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode) and status.st_mtime < locked_at:
            os.utime(path)
