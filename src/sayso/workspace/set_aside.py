"""Takes changes out of a workspace for a while, puts the baseline's files in their place, and brings them back.

This is the one module of the package that writes in a workspace. It follows no link. A journal is written first, so
that the next call can finish for a process that was killed.
"""

import glob
import hashlib
import json
import os
import shutil
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from sayso import home
from sayso.rails.locks import locked
from sayso.workspace.baseline import Baseline, Item
from sayso.workspace.walking import lineage

CANNOT_BRING_BACK = "cannot bring back the files that another run set aside"

_VERSION = 1
_JOURNAL = "journal.json"
_WAIT_SECONDS = 2.0


@contextmanager
def set_aside(baseline: Baseline, paths: Collection[str]) -> Iterator[None]:
    """Within the block, these paths are as in the baseline. One of which it has no copy is missing."""
    root = baseline.root
    bring_back(root)  # an earlier journal must not be overwritten
    if not paths:
        yield
        return
    outermost = (path for path in sorted(paths) if not any(above in paths for above in lineage(os.path.dirname(path))))
    moved = [path for path in outermost if os.path.lexists(os.path.join(root, path)) and _is_reachable(root, path)]
    placed = {path: baseline.items[path] for path in sorted(paths) if path in baseline.items}
    folder = home.folder("set-aside", _key(root))
    with open(os.path.join(folder, "draft"), "w", encoding="ascii") as journal:
        json.dump({"version": _VERSION, "workspace": root, "moved": moved, "placed": placed}, journal)
    with locked(Path(folder), _WAIT_SECONDS):
        try:
            os.replace(journal.name, os.path.join(folder, _JOURNAL))
            for path in moved:
                os.makedirs(os.path.dirname(os.path.join(folder, "files", path)), exist_ok=True)
                _make_movable(os.path.join(root, path))
                _move(os.path.join(root, path), os.path.join(folder, "files", path))
            for path, item in placed.items():
                if _is_reachable(root, path):
                    _place(os.path.join(root, path), item, baseline.content(path))
            yield
        finally:
            _undo(root, folder, after_kill=False)


def bring_back(root: str) -> list[str]:
    """Finishes for a process that was killed within `set_aside`. Raises `OSError` while that process lives.

    A stand-in for a deleted file stays, since it may be the only copy by now. Returns a notice that names those.
    """
    folder = os.path.join(home.home(), "set-aside", _key(root))
    if not os.path.exists(os.path.join(folder, _JOURNAL)):
        return []
    with locked(Path(folder), _WAIT_SECONDS):
        kept = _undo(root, folder, after_kill=True)
    names = ", ".join(sorted(path for path in kept if os.path.dirname(path) not in kept))
    return [f"an earlier run was killed during its checks; what its agent had deleted is back: {names}"] if kept else []


def _undo(root: str, folder: str, *, after_kill: bool) -> set[str]:
    """A file written meanwhile stays, as if it had replaced the other. Returns the stand-ins kept after a kill."""
    try:
        with open(os.path.join(folder, _JOURNAL), encoding="ascii") as file:
            journal = json.load(file)
    except (FileNotFoundError, NotADirectoryError):
        return set()
    files = os.path.join(folder, "files")
    # Where the changed file is not in the folder, it never left or is back already.
    at_home = {path for path in journal["moved"] if not os.path.lexists(os.path.join(files, path))}
    moved = set(journal["moved"])
    kept = {path for path in journal["placed"] if after_kill and moved.isdisjoint(lineage(path))}
    for path, item in reversed(journal["placed"].items()):
        if path not in kept and at_home.isdisjoint(lineage(path)) and _is_reachable(root, path):
            _remove_stand_in(os.path.join(root, path), Item(*item), is_awaited=path in moved)
    for path in journal["moved"]:
        if path not in at_home and _is_reachable(root, path):
            _merge(os.path.join(files, path), os.path.join(root, path))
    os.unlink(os.path.join(folder, _JOURNAL))
    shutil.rmtree(folder, ignore_errors=True)
    return {path for path in kept if os.path.lexists(os.path.join(root, path))}


def in_use(root: str, paths: Collection[str]) -> set[str]:
    """Those that a running program is writing, or that lie in the folder where it works and writes, as a database does.

    Moving them would lose a log or corrupt a database. Outside Linux, only this process's own output can be told.
    """
    busy = set(_open_for_writing()) if paths else set()
    is_busy = cache(lambda place: _identity(os.path.join(root, place), os.lstat) in busy)
    return {path for path in paths if any(map(is_busy, lineage(path)))}


def _open_for_writing() -> Iterator[tuple[int, int]]:
    """By device and inode, which are the same inside a container."""
    places: list[str | int] = [1, 2]
    for descriptor in glob.glob("/proc/[0-9]*/fd/*"):
        with suppress(OSError):
            if (target := os.readlink(descriptor)).startswith("/") and os.lstat(descriptor).st_mode & stat.S_IWUSR:
                process, _, number = descriptor.partition("/fd/")
                is_its_data = number not in ("1", "2") and target.startswith(os.readlink(f"{process}/cwd") + "/")
                places += [descriptor, f"{process}/cwd"] if is_its_data else [descriptor]
    return filter(None, (_identity(place, os.stat) for place in places))


def _identity(place: Any, look: Callable[[Any], os.stat_result]) -> tuple[int, int] | None:
    try:
        status = look(place)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _key(root: str) -> str:
    return hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def _is_reachable(root: str, path: str) -> bool:
    """Whether its folder exists, with no link on the way."""
    parent = os.path.dirname(os.path.join(root, path))
    return os.path.isdir(parent) and os.path.realpath(parent) == parent


def _place(full: str, item: Item, content: bytes | None) -> None:
    """The old modification time comes back too, so that build tools see what is out of date."""
    if stat.S_ISDIR(item.mode):
        os.mkdir(full, stat.S_IMODE(item.mode) | stat.S_IRWXU)
    elif content is not None:
        if stat.S_ISLNK(item.mode):
            os.symlink(os.fsdecode(content), full)
        else:
            with open(full, "xb") as file:
                os.fchmod(file.fileno(), stat.S_IMODE(item.mode))
                file.write(content)
        os.utime(full, ns=(item.modified_ns, item.modified_ns), follow_symlinks=False)


def _remove_stand_in(full: str, item: Item, *, is_awaited: bool) -> None:
    """One that was written meanwhile stays, unless the file that is to come back is the only copy of its content."""
    with suppress(OSError):  # it is gone, or a folder that has gained files
        status = os.lstat(full)
        if stat.S_ISDIR(item.mode):
            os.rmdir(full)
        elif (is_awaited and item.offset < 0) or (status.st_size, status.st_mtime_ns) == (item.size, item.modified_ns):
            os.unlink(full)


def _merge(source: str, target: str) -> None:
    if not os.path.lexists(target):
        _move(source, target)
    elif all(stat.S_ISDIR(os.lstat(path).st_mode) for path in (source, target)):
        for name in os.listdir(source):
            _merge(os.path.join(source, name), os.path.join(target, name))


def _make_movable(path: str) -> None:
    """A read-only folder, such as Go's module cache has, can be neither moved nor emptied. It is left writable."""
    mode = os.lstat(path).st_mode
    if stat.S_ISDIR(mode):
        if ~mode & stat.S_IRWXU:
            os.chmod(path, stat.S_IMODE(mode) | stat.S_IRWXU)
        for name in os.listdir(path):
            _make_movable(os.path.join(path, name))


def _move(source: str, target: str) -> None:
    shutil.move(source, target, copy_function=_copy)


def _copy(source: str, target: str) -> None:
    """For a move to another file system. A socket or a pipe cannot be copied, and holds nothing."""
    if stat.S_ISREG(os.lstat(source).st_mode):
        shutil.copy2(source, target)
