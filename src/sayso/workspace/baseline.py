"""A copy of a workspace as it was locked, ignored files included, and what differs from it now.

A snapshot asks git what changed, and so is blind to ignored files. A baseline asks only the file system. A file counts
as untouched while its inode's change time stands, which no program can set back; any other is compared byte for byte.
"""

import hashlib
import json
import os
import shutil
import stat
import time
from collections.abc import Iterator
from typing import NamedTuple

from sayso import home
from sayso.record.witness import DiskChange
from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.content import CLOCK_SLACK_NS, open_without_waiting
from sayso.workspace.walking import walk

_VERSION = 1
_LIST, _CONTENT = "baseline.json", "baseline.content"
_MOST_COPIED = 512 << 20  # bytes; the smallest files come first, since code is small
_LARGEST_COPIED = 64 << 20
_TO_LIST = stat.S_IRUSR | stat.S_IXUSR


class Item(NamedTuple):
    mode: int
    size: int
    modified_ns: int
    changed_ns: int
    inode: int
    offset: int = -1  # of a file's content or a link's target in the copy; negative where there is no copy


class Baseline(NamedTuple):
    root: str
    folder: str
    taken_ns: int
    items: dict[str, Item]

    def differences(self, budget: Budget) -> dict[str, DiskChange]:
        """Files, links and folders. A change of a file's mode counts, and a change of its times alone does not."""
        found: dict[str, DiskChange] = dict.fromkeys(self.items, "deleted")
        for path, now in _items(self.root, budget):
            if path not in self.items:
                found[path] = "added"
            elif stat.S_ISDIR(now.mode & self.items[path].mode) and self.items[path].mode & ~now.mode & _TO_LIST:
                raise CannotLook(f"the folder {path} can no longer be read, so a runner would overlook what is in it")
            elif self._is_same(path, now):
                del found[path]
            else:
                found[path] = "modified"
        return found

    def content(self, path: str) -> bytes | None:
        """What a file held, or where a link pointed. None where no copy was kept."""
        item = self.items[path]
        if item.offset < 0:
            return None
        with open(os.path.join(self.folder, _CONTENT), "rb") as file:
            file.seek(item.offset)
            return file.read(item.size)

    def _is_same(self, path: str, now: Item) -> bool:
        before = self.items[path]
        if not _has_content(before):
            return stat.S_IFMT(before.mode) == stat.S_IFMT(now.mode)
        if (before.mode, before.size) != (now.mode, now.size):
            return False
        if before.offset < 0:  # a new hard link elsewhere also moves the change time, so that cannot decide
            return (before.modified_ns, before.inode) == (now.modified_ns, now.inode)
        if before._replace(offset=-1) == now and before.changed_ns < self.taken_ns - CLOCK_SLACK_NS:
            return True
        return _read(os.path.join(self.root, path), now) == self.content(path)


def take_baseline(root: str, folder: str, budget: Budget) -> str:
    """Saves it in `folder`, and returns the digest that `load_baseline` asks for."""
    taken_ns, items = time.time_ns(), dict(_items(root, budget))
    largest = _largest_that_fits(items, min(_MOST_COPIED, shutil.disk_usage(folder).free // 4))
    with open(os.path.join(folder, _CONTENT), "wb") as copy:
        for path, item in items.items():
            budget.remaining()
            data = _read(os.path.join(root, path), item) if _has_content(item) and item.size <= largest else None
            if data is not None and len(data) == item.size:
                items[path] = item._replace(offset=copy.tell())
                copy.write(data)
    saved = json.dumps({"version": _VERSION, "taken_ns": taken_ns, "items": items}).encode()
    with open(os.path.join(folder, _LIST), "wb") as file:
        file.write(saved)
    return hashlib.sha256(saved).hexdigest()


def load_baseline(root: str, folder: str, digest: str) -> Baseline:
    with open(os.path.join(folder, _LIST), "rb") as file:
        data = file.read()
    if hashlib.sha256(data).hexdigest() != digest:
        raise CannotLook("the copy of the locked workspace was changed")
    saved = json.loads(data)
    return Baseline(root, folder, saved["taken_ns"], {path: Item(*item) for path, item in saved["items"].items()})


def _items(root: str, budget: Budget) -> Iterator[tuple[str, Item]]:
    own_state = os.path.relpath(os.path.realpath(home.home()), root)
    for path, status in walk(root, skip=own_state.__eq__):
        budget.remaining()
        yield path, Item(status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def _largest_that_fits(items: dict[str, Item], room: int) -> int:
    for size in sorted(item.size for item in items.values() if _has_content(item)):
        room -= size
        if room < 0:
            return min(size - 1, _LARGEST_COPIED)
    return _LARGEST_COPIED


def _has_content(item: Item) -> bool:
    return stat.S_ISREG(item.mode) or stat.S_ISLNK(item.mode)


def _read(path: str, item: Item) -> bytes | None:
    try:
        if stat.S_ISLNK(item.mode):
            return os.fsencode(os.readlink(path))
        with open_without_waiting(path) as file:
            return file.read(item.size + 1)
    except OSError:
        return None
