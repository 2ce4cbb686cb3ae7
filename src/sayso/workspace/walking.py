"""Walks a folder whatever git ignores in it, and tells the folders that belong to tools."""

import os
import posixpath
import stat
from collections.abc import Callable, Container, Iterator

from sayso.workspace.survey import GENERATED

VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".jj"})
CACHES = frozenset({"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache", ".vite", ".vite-temp"})
_TOOL_FOLDERS = GENERATED | CACHES | {"site-packages", "vendor"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_MARKS = ("CACHEDIR.TAG", *ENVIRONMENT_MARKS)


def walk(
    root: str, place: str = "", skip: Callable[[str], bool] = lambda path: False
) -> Iterator[tuple[str, os.stat_result]]:
    """Every entry below `place`, by its path from `root`. A folder comes before its content, and no link is followed.

    Version control's own folders are passed over, and so is whatever cannot be read.
    """
    pending = [place]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(os.path.join(root, folder)) as listing:
                entries = [entry for entry in listing if entry.name not in VERSION_CONTROL]
        except OSError:
            continue
        for entry in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            try:
                status = entry.stat(follow_symlinks=False)
            except OSError:
                continue
            if not skip(path):
                yield path, status
                if stat.S_ISDIR(status.st_mode):
                    pending.append(path)


def lineage(path: str) -> Iterator[str]:
    """The path, then each folder above it."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def is_tool_folder(root: str, path: str, earlier_paths: Container[str] = ()) -> bool:
    """Whether the folder holds a cache or installed packages, by its name or by a mark that it has or had."""
    return posixpath.basename(path) in _TOOL_FOLDERS or is_marked(root, path, earlier_paths)


def is_marked(root: str, path: str, earlier_paths: Container[str] = ()) -> bool:
    """Whether the folder calls itself a cache or a virtual environment."""
    marks = (f"{path}/{mark}" for mark in _MARKS)
    return any(mark in earlier_paths or os.path.lexists(os.path.join(root, mark)) for mark in marks)
