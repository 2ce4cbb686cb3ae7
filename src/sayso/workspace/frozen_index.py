"""A private copy of a repository's index, which says what most files held without reading them.

Git reads the copy from a git folder of sayso's own, with none of the user's or the repository's settings. So there is
no filter, hook or monitor for it to run, and no setting that makes it overlook a change.
"""

import os
import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.git import fields, git, git_together

_SUBMODULE = b"160000"
_MOST_ARGUMENTS = 100
_NO_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_LITERAL_PATHSPECS": "1"}
_HARMLESS_SETTINGS = r"^core\.(excludesfile|ignorecase|precomposeunicode)$"
_STALE = ("diff-files", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=all")
_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard")


class FrozenIndex(NamedTuple):
    place: str  # the folder that it covers, relative to the workspace: empty, or ending in a slash
    top: str  # the repository's root
    prefix: str  # the same folder, relative to `top`
    git_dir: str
    algorithm: str
    settings: Sequence[str]

    def suspects(self, budget: Budget) -> dict[str, str]:
        """Paths that may differ from the index, each with its blob there, if any. A nested repository ends in `/`."""
        return self._suspects(*self._run([_STALE, _UNTRACKED], budget))

    def first_suspects(self, budget: Budget) -> dict[str, str]:
        """The suspects, and with them the paths at which git would overlook a later change."""
        stale, untracked, listing = self._run([_STALE, _UNTRACKED, ("ls-files", "-z", "-v", "--stage")], budget)
        suspects = self._suspects(stale, untracked)
        # Any tag but H is assume-unchanged, skip-worktree or unmerged.
        for row in re.findall(rb"\0((?:[^H]|H %b)[^\0]+)" % _SUBMODULE, b"\0" + listing):
            details, _, path = row.partition(b"\t")
            suspects[self._outer(os.fsdecode(path)) + ("/" if details.split()[1] == _SUBMODULE else "")] = ""
        return suspects | dict.fromkeys(self._just_written(budget), "")

    def tracks(self, path: str, budget: Budget) -> bool:
        return path in self.sizes([path], budget)

    def sizes(self, paths: Sequence[str], budget: Budget) -> dict[str, int]:
        """What tracked files measured on disk, which is not their blob's size where git converts them."""
        named = paths if len(paths) <= _MOST_ARGUMENTS else ()
        return {path: size for path, _, size in self._records(named, budget)}

    def _just_written(self, budget: Budget) -> list[str]:
        """Git compares times in whole seconds, so a file indexed in this very second can change unnoticed."""
        second = int(time.time()) - 1
        index = os.path.join(self.git_dir, "index")
        if not os.path.exists(index) or os.path.getmtime(index) < second:
            return []
        return [path for path, changed, _ in self._records((), budget) if changed >= second]

    def _records(self, paths: Sequence[str], budget: Budget) -> Iterator[tuple[str, int, int]]:
        """Path, time of last change and size. Without paths, of all files."""
        [output] = self._run([("ls-files", "-z", "--debug")], budget, paths)
        for path, changed, size in re.findall(r"(?s)([^\0]+)\0  ctime: (\d+):.*?size: (\d+).*?\n", os.fsdecode(output)):
            yield self._outer(path), int(changed), int(size)

    def _suspects(self, stale: bytes, untracked: bytes) -> dict[str, str]:
        suspects = {self._outer(path): "" for path in fields(untracked)}
        parts = fields(stale)
        for details, path in zip(parts[::2], parts[1::2], strict=True):
            blob = details.split()[2]
            suspects[self._outer(path)] = blob if blob.strip("0") else ""
        return suspects

    def _outer(self, path: str) -> str:
        return self.place + path[len(self.prefix) :]

    def _run(self, commands: Sequence[Sequence[str]], budget: Budget, paths: Sequence[str] = ()) -> list[bytes]:
        # Against an empty folder, a repository that has been removed shows every file as deleted.
        top = self.top if os.path.isdir(self.top) else os.path.join(self.git_dir, "refs")
        only = ["--", *([self.prefix + path[len(self.place) :] for path in paths] or filter(None, [self.prefix]))]
        variables = {"GIT_DIR": self.git_dir, "GIT_WORK_TREE": top, **_NO_SETTINGS}
        outputs = git_together(top, [[*self.settings, *command, *only] for command in commands], variables, budget)
        if None in outputs:
            raise CannotLook(f"git could not read the index of {self.top}")
        return [output or b"" for output in outputs]


def freeze(folder: str, place: str, git_dir: str, budget: Budget) -> FrozenIndex | None:
    """None unless git tracks the folder: it lies in a repository, which does not ignore it."""
    paths = [word for name in ("index", "objects", "info/exclude") for word in ("--git-path", name)]
    commands = [
        ["rev-parse", "--show-toplevel", "--show-object-format", *paths],
        ["config", "-z", "--get-regexp", _HARMLESS_SETTINGS],
    ]
    facts, settings = git_together(folder, commands, {}, budget)
    lines = os.fsdecode(facts or b"").split("\n")[:-1]
    if len(lines) != 5:
        return None
    top, algorithm = lines[:2]
    prefix = "" if os.path.samefile(folder, top) else os.path.relpath(folder, top).replace(os.sep, "/") + "/"
    if prefix and (place or prefix.startswith("../") or git(folder, "check-ignore", ".", budget=budget)):
        return None
    _make_git_dir(git_dir, algorithm, *(os.path.join(folder, line) for line in lines[2:]))
    options = [word for setting in fields(settings or b"") for word in ("-c", setting.replace("\n", "=", 1))]
    return FrozenIndex(place, top, prefix, git_dir, algorithm, options)


def _make_git_dir(git_dir: str, algorithm: str, index: str, objects: str, exclude: str) -> None:
    for name in ("refs", "info", "objects/info"):
        os.makedirs(os.path.join(git_dir, name))
    files = {
        "HEAD": "ref: refs/heads/none\n",
        "config": f"[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = {algorithm}\n",
        "objects/info/alternates": objects + "\n",  # a sparse index is expanded from trees
    }
    for name, text in files.items():
        with open(os.path.join(git_dir, name), "wb") as file:
            file.write(os.fsencode(text))
    _copy(exclude, os.path.join(git_dir, "info", "exclude"))
    for name in os.listdir(os.path.dirname(index)):
        if name == "index" or name.startswith("sharedindex."):
            _copy(os.path.join(os.path.dirname(index), name), os.path.join(git_dir, name))


def _copy(source: str, target: str) -> None:
    """Keeps the modification time, from which git knows the entries that it must not trust."""
    if os.path.isfile(source):
        with open(source, "rb") as original, open(target, "wb") as copy:
            status = os.fstat(original.fileno())
            copy.write(original.read())
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
