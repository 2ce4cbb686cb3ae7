"""Holds git's ignore rules as they stood at the lock, so that no later rule can hide a new file."""

import os
import re
from collections.abc import Iterator

from sayso.workspace import Snapshot
from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.content import read_small
from sayso.workspace.frozen_index import FrozenIndex
from sayso.workspace.git import fields, git_together

_RULES = "rules-at-lock"
_OTHERS = ("ls-files", "-z", "--others", "--exclude-standard")


def keep_rules(snapshot: Snapshot, budget: Budget) -> None:
    """Gathers each repository's `.gitignore` files into one list, beside its frozen index."""
    for index in snapshot.indexes:
        found = _git(index, budget, *_OTHERS, "--cached", "--exclude=!.gitignore", "--", ":(glob)**/.gitignore")
        deepest_last = sorted(set(found), key=lambda path: path.count("/"))
        with open(os.path.join(index.git_dir, _RULES), "wb") as file:
            file.writelines(rule + b"\n" for path in deepest_last for rule in _rules_from_top(index.top, path))


def new_files(snapshot: Snapshot, budget: Budget) -> list[str]:
    """Those that the kept rules do not ignore. A new repository is one path, which ends in a slash."""
    paths = []
    for index in snapshot.indexes:
        if os.path.isdir(index.top):
            rules = ("--exclude-per-directory=", f"--exclude-from={os.path.join(index.git_dir, _RULES)}")
            found = _git(index, budget, *_OTHERS, *rules, "--", f":(literal){index.prefix or '.'}")
            paths += [index.place + path[len(index.prefix) :] for path in found]
    places = {index.place for index in snapshot.indexes}
    return [path for path in paths if path not in snapshot.entries and path not in places]


def _rules_from_top(top: str, path: str) -> Iterator[bytes]:
    folder = re.sub(rb"[*?[\\]", rb"\\\g<0>", os.fsencode(path.removesuffix(".gitignore"))).replace(b"\n", b"?")
    for line in (read_small(os.path.join(top, path)) or b"").removeprefix(b"\xef\xbb\xbf").splitlines():
        body = line.removeprefix(b"!")
        if (name := body.rstrip(b" ").rstrip(b"/")) and not line.startswith(b"#"):
            anchored = body.removeprefix(b"/") if b"/" in name else b"**/" + body
            yield b"!" * line.startswith(b"!") + b"/" + folder + anchored


def _git(index: FrozenIndex, budget: Budget, *arguments: str) -> list[str]:
    variables = {
        "GIT_DIR": index.git_dir,
        "GIT_WORK_TREE": index.top,
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    [output] = git_together(index.top, [[*index.settings, *arguments]], variables, budget)
    if output is None:
        raise CannotLook(f"git could not list the files of {index.top}")
    return fields(output)
