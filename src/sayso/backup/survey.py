"""Decides which paths of a workspace belong in a backup, and why the others do not."""

import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from sayso import home
from sayso.backup.manifest import BackupError, Entry, Omission, Stamp
from sayso.rails.durable import access_of
from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.globs import glob_regexes
from sayso.workspace.listing import ignored_places
from sayso.workspace.survey import GENERATED
from sayso.workspace.walking import VERSION_CONTROL, is_tool_folder, lineage, walk

_GIT_SECONDS = 300
# Ignored files that nobody named are held while they are small and few, as settings and notes are.
_LARGEST_SMALL = 1 << 20
_MOST_SMALL_IN_FOLDER = 200
_MOST_SMALL = 1000
_MOST_STAMPS_IN_FOLDER = 20_000
_OTHER_STORES = ("modules", "lfs/objects")  # in a git folder, but no part of the history that a backup holds


class Globs:
    """Globs as a contract's scope has them: in the syntax of `.gitignore`, anchored at the workspace's root."""

    def __init__(self, globs: Sequence[str]) -> None:
        self._parts = [_body(glob).split("/") for glob in globs if not glob.startswith("!")]
        try:
            self._rules = [(each, not glob.startswith("!")) for glob in globs for each in glob_regexes(_body(glob))]
        except ValueError as error:
            raise BackupError(f"cannot use a glob: {error}") from error

    def matches(self, path: str) -> bool:
        return next((counts for source, counts in reversed(self._rules) if re.match(source, path, re.DOTALL)), False)

    def spells_out(self, name: str) -> bool:
        return any(name in parts for parts in self._parts)

    def may_match_under(self, folder: str) -> bool:
        return any(_leads_into(parts, folder.split("/")) for parts in self._parts)


def _body(glob: str) -> str:
    body = posixpath.normpath(glob.removeprefix("!")).lstrip("/")
    return "**" if body == "." else body


def _leads_into(glob: list[str], folder: list[str]) -> bool:
    for wanted, name in zip(glob, folder, strict=False):
        if wanted == "**":
            break
        if name != wanted and "\\" not in wanted and not fnmatchcase(name, wanted):
            return False
    return True


class _Place(NamedTuple):
    path: str
    ignores: Callable[[str], bool]
    ignored_as: str = ""  # the outermost ignored folder that it lies in
    is_unnamed_tools: bool = False  # it lies in a cache or among installed packages, which no glob spells out


class Survey:
    """The entries come without the content of files. `at_stake` is taken in, ignored or not."""

    def __init__(self, root: Path, include: Sequence[str], at_stake: Mapping[str, Entry]) -> None:
        self.include = tuple(include)
        self.entries: dict[str, Entry] = {}
        self.left_out: dict[str, Omission] = {}
        self.ignored: list[str] = []
        self.stamps: dict[str, Stamp] = {}
        self.tools: list[str] = []
        self.unlisted: list[str] = []
        self.repositories: list[str] = []  # the folders with a `.git`, apart from those found only among ignored files
        self._root = root
        self._named = Globs(include)
        self._at_stake = at_stake
        self._home = os.path.realpath(home.home())
        self._pending = [_Place("", self._ignored_by_git("") or _is_generated)]
        while self._pending:
            self._list(self._pending.pop())

    def add_small_ignored_files(self) -> None:
        """Takes in those such as `.env`, and stamps the rest. Caches and installed packages can be made again."""
        places = [path for path, cause in self.left_out.items() if cause == "ignored"]
        for place in sorted(places, key=lambda path: (path.count("/"), path)):
            if any(map(self._is_tools, lineage(place))):
                continue
            files = dict(islice(self._files_in(place), _MOST_STAMPS_IN_FOLDER + 1))
            if len(files) > _MOST_STAMPS_IN_FOLDER:
                self.unlisted.append(place)
                continue
            are_few = len(files) <= min(_MOST_SMALL_IN_FOLDER, _MOST_SMALL - len(self.ignored))
            small = [path for path, stamp in files.items() if are_few and stamp.size <= _LARGEST_SMALL]
            self.stamps |= {path: files[path] for path in files.keys() - small}
            self.ignored += sorted(small)
            for path in small:
                with suppress(OSError):  # gone since the listing
                    self._take(path)
            if files and len(small) == len(files):
                del self.left_out[place]

    def _files_in(self, place: str) -> Iterator[tuple[str, Stamp]]:
        full = self._root / place
        with suppress(OSError):
            status = full.lstat()
            inside = walk(str(self._root), place, self._leaves_out_tools) if stat.S_ISDIR(status.st_mode) else ()
            for path, each in chain([(place, status)], inside):
                if stat.S_ISDIR(each.st_mode):
                    self._leave_out_unwalked(path)
                elif (stat.S_ISREG(each.st_mode) or stat.S_ISLNK(each.st_mode)) and path not in self.entries:
                    yield path, Stamp.of(each)

    def _leaves_out_tools(self, path: str) -> bool:
        if is_tools := self._is_tools(path):
            self.left_out.setdefault(path, "sayso's home" if f"{self._root}/{path}" == self._home else "ignored")
            self.tools.append(path)
        return is_tools

    def _leave_out_unwalked(self, folder: str) -> None:
        """Notes what `walk` passes over in this folder."""
        if not os.access(self._root / folder, os.R_OK | os.X_OK):
            self.left_out.setdefault(folder, "unreadable")
        self._leave_out_stores(folder, VERSION_CONTROL)

    def _leave_out_stores(self, folder: str, names: Iterable[str]) -> None:
        for name in names:
            if os.path.lexists(self._root / folder / name):
                self.left_out[f"{folder}/{name}"] = "version control"

    def _is_tools(self, path: str) -> bool:
        full = f"{self._root}/{path}"
        return full == self._home or (os.path.isdir(full) and is_tool_folder(str(self._root), path))  # noqa: PTH112

    def _list(self, place: _Place) -> None:
        try:
            with os.scandir(self._root / place.path) as listing:
                found = list(listing)
        except OSError:
            if not place.path:
                raise
            self.left_out[place.path] = "unreadable"
            return
        if place.path and not place.ignored_as and any(item.name == ".git" for item in found):
            place = place._replace(ignores=self._ignored_by_git(place.path) or _is_generated)
        for item in found:
            path = f"{place.path}/{item.name}".removeprefix("/")
            try:
                self._sort(item, path, place)
            except FileNotFoundError:  # gone since the listing
                continue
            except OSError:
                self.left_out[path] = "unreadable"

    def _sort(self, item: os.DirEntry[str], path: str, place: _Place) -> None:
        if item.name.lower() in VERSION_CONTROL:
            self.left_out[path] = "version control"
            if item.name == ".git":
                self.repositories.append(place.path)
                self._leave_out_stores(path, _OTHER_STORES)
        elif item.path == self._home:
            self.left_out[path] = "sayso's home"
        else:
            ignored_as = place.ignored_as or (path if place.ignores(path) else "")
            # A glob such as `**` does not mean the installed packages.
            is_unnamed_tools = place.is_unnamed_tools or (
                bool(ignored_as) and self._is_tools(path) and not self._named.spells_out(item.name)
            )
            is_named = not is_unnamed_tools and self._named.matches(path)
            wanted = not ignored_as or is_named or self._is_at_stake(path)
            if wanted:
                self._take(path)
            if item.is_dir(follow_symlinks=False) and (
                wanted or (not is_unnamed_tools and self._named.may_match_under(path))
            ):
                self._pending.append(_Place(path, place.ignores, ignored_as, is_unnamed_tools))
            elif not wanted:
                self.left_out[ignored_as] = "ignored"
                self.tools += [path] * is_unnamed_tools

    def _is_at_stake(self, path: str) -> bool:
        """Whether a restore would overwrite it: it is in the backup, or in a folder where a file is to go."""
        above = (self._at_stake.get(folder) for folder in lineage(path))
        return path in self._at_stake or any(entry and entry.kind != "folder" for entry in above)

    def _take(self, path: str) -> None:
        for missing in lineage(path):  # an ignored folder comes in with its first named file
            if missing in self.entries:
                break
            if entry := describe(f"{self._root}/{missing}"):
                self.entries[missing] = entry
            else:
                self.left_out[missing] = "not a file"

    def _ignored_by_git(self, place: str) -> Callable[[str], bool] | None:
        """None outside a repository, and in a folder that its repository ignores as a whole."""
        try:
            listed = ignored_places(str(self._root / place), Budget(_GIT_SECONDS))
        except CannotLook as error:
            raise BackupError(f"cannot back up {self._root}: {error}") from error
        if listed is None:
            return None
        return {f"{place}/{path}".removeprefix("/") for path in listed}.__contains__


def _is_generated(path: str) -> bool:
    return path.rpartition("/")[2] in GENERATED


def describe(path: str) -> Entry | None:
    """The entry for a path, without a file's digest. None for a pipe, a socket or a device."""
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        return Entry("link", access_of(status)._replace(mode=0), os.readlink(path))  # noqa: PTH115 - a Path tidies it
    if stat.S_ISDIR(status.st_mode):
        return Entry("folder", access_of(status))
    return Entry("file", access_of(status)) if stat.S_ISREG(status.st_mode) else None
