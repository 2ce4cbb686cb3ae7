"""Shows the checks the workspace as it was locked, plus the changes within scope.

No list of dangerous files is kept. Whatever differs from the baseline and is not the agent's work is set aside while
the checks run: a patched test runner, forged bytecode, a new ignored `conftest.py`, and honest caches alike.
"""

import os
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

from sayso.contract.changes import Changes
from sayso.contract.globs import compile_globs
from sayso.contract.locking import Lock
from sayso.workspace.baseline import Baseline, load_baseline
from sayso.workspace.budget import Budget
from sayso.workspace.listing import ignored_places
from sayso.workspace.set_aside import in_use, set_aside
from sayso.workspace.walking import is_tool_folder, lineage


@contextmanager
def locked_view(
    lock: Lock, changes: Changes | None, seconds: float, without: Collection[str] = ()
) -> Iterator[tuple[Changes, Changes]]:
    """Gives what was set aside, where a folder stands for its content, and the changes that the checks see.

    `without` names work that is to be set aside as well.
    Raises `CannotLook` or `OSError` if the workspace cannot be shown so.
    """
    if not (lock.baseline and lock.snapshot) or changes is None:
        yield {}, {}
        return
    baseline = load_baseline(lock.scope.root, lock.snapshot.location, lock.baseline)
    budget = Budget(seconds)
    differences = baseline.differences(budget)
    work = {*changes, *_unlisted_work(lock, baseline, differences, budget)} - set(without)
    for path in work & differences.keys():
        _date_after_lock(os.path.join(baseline.root, path), lock.locked_at)
    others = _of_other_programs(baseline.root, differences.keys() - work)
    staying = {place for path in work | others for place in lineage(path)}
    unwanted = {path: change for path, change in differences.items() if path not in staying}
    with set_aside(baseline, unwanted):
        aside = {path: unwanted[path] for path in sorted(unwanted) if os.path.dirname(path) not in unwanted}
        yield aside, {path: change for path, change in differences.items() if path in work}


def _unlisted_work(lock: Lock, baseline: Baseline, paths: Iterable[str], budget: Budget) -> Iterator[str]:
    """Work that no snapshot lists: the files that checks name, and ignored files, folders and modes within scope.

    No glob hands over a cache or installed packages, unless it spells out their folder. Under `protect_tests`, one that
    matches everything hands over no ignored file at all, since that may be a build which the tests load.
    """
    root, scope, globs = baseline.root, lock.scope, lock.contract.scope.write or ()
    targets = filter(None, map(scope.inside, lock.targets.values()))
    named = {path + ending for path in targets for ending in ("", "-wal", "-shm")}  # SQLite keeps files beside its own
    spelt_out = {part for glob in globs if not glob.startswith("!") for part in glob.split("/")}
    narrow = scope._replace(write=compile_globs(glob for glob in globs if glob.strip("*./")))
    ignored = ignored_places(root, budget) or set() if lock.contract.scope.protect_tests else set()
    is_tools = cache(lambda folder: is_tool_folder(root, folder, baseline.items))

    def is_in_scope(path: str) -> bool:
        tools = {os.path.basename(folder) for folder in lineage(path) if is_tools(folder)}
        if len(tools) > 1:
            tools.discard("site-packages")  # it comes with its environment
        if scope.protects(path) or not tools <= spelt_out:
            return False
        if scope.write is not None and scope.inside(os.path.realpath(os.path.join(root, path))) is None:
            return False
        return (scope if ignored.isdisjoint(lineage(path)) else narrow).allows(path)

    return (path for path in paths if not named.isdisjoint(lineage(path)) or is_in_scope(path))


def _of_other_programs(root: str, paths: Collection[str]) -> set[str]:
    """What a running program is writing, or what belongs to another user, such as a database in a container."""
    found = in_use(root, paths)
    for path in paths if os.geteuid() != 0 else ():
        with suppress(OSError):
            full = os.path.join(root, path)
            if os.lstat(full if os.path.lexists(full) else os.path.dirname(full)).st_uid != os.geteuid():
                found.add(path)
    return found


def _date_after_lock(path: str, locked_at: float) -> None:
    """A changed file with an old date would be taken for unchanged by bytecode caches and build tools."""
    with suppress(OSError):
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode) and status.st_mtime < locked_at:
            os.utime(path)
