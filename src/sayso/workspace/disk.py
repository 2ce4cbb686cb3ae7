"""The witness that answers from a real folder."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar

from sayso.record.witness import DiskChange
from sayso.workspace import history
from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.comparison import Comparison, is_older
from sayso.workspace.content import as_text, read_small
from sayso.workspace.git import git
from sayso.workspace.listing import list_files
from sayso.workspace.snapshots import Snapshot
from sayso.workspace.survey import innermost

T = TypeVar("T")


class Disk:
    """Implements `sayso.record.witness.Witness`. The budget starts at the first question, and covers them all."""

    def __init__(self, folder: str, snapshot: Snapshot | None, stands_for: str | None, budget_seconds: float) -> None:
        self._folder = os.path.realpath(folder)
        self._snapshot = snapshot
        self._confined = stands_for is not None
        self._budget_seconds = budget_seconds
        self.root = (stands_for or self._folder).replace("\\", "/").rstrip("/")

    def relative(self, path: str) -> str | None:
        full = self._full(path)
        return None if full is None else self._inside(full)

    def changes(self) -> Mapping[str, DiskChange] | None:
        return self._comparison.changes if self._comparison else None

    def locate(self, spelling: str) -> tuple[str, ...] | None:
        if self._files is None:
            return None
        ending = "/" + spelling.lower().strip("/")
        return tuple(path for path in self._files if f"/{path}".lower().endswith(ending))

    def exists(self, path: str) -> bool | None:
        full = self._full(path)
        try:
            return None if full is None else bool(os.lstat(full))
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            return None

    def changed(self, path: str) -> bool | None:
        full = self._full(path)
        if full is None:
            return None
        answers = {self._changed(each) for each in {full, os.path.realpath(full)}}
        return True if True in answers else None if None in answers else False

    def text(self, path: str) -> str | None:
        full = self._full(path)
        return None if full is None else as_text(read_small(full))

    def text_before(self, path: str) -> str | None:
        full = self._full(path)
        if full is None or self._snapshot is None or self._comparison is None:
            return None
        if self.changed(path) is False:
            return self.text(path)
        inner = self._inside(os.path.realpath(full)) or ""
        index, blob = innermost(self._snapshot.indexes, inner), self._comparison.digest_before(inner)
        if index is None or not blob:
            return None
        return as_text(self._ask(lambda budget: git(index.top, "cat-file", "blob", blob, budget=budget)))

    def set_aside(self, path: str) -> bool | None:
        inner = self.relative(path)
        if not inner:
            return None
        since, tips = (self._snapshot.taken_ns, self._snapshot.tips) if self._snapshot else (0, ())
        return self._ask(lambda budget: history.changed_off_head(self._folder, inner, since, tips, budget))

    def knows_commit(self, name: str) -> bool | None:
        return self._ask(lambda budget: history.knows_commit(self._folder, name, budget))

    def knows_ref(self, name: str) -> bool | None:
        return self._ask(lambda budget: history.knows_ref(self._folder, name, budget))

    def made_commits(self) -> bool | None:
        snapshot = self._snapshot
        if snapshot is None:
            return None
        return self._ask(lambda budget: history.gained_commits(self._folder, snapshot.tips, budget))

    def is_pushed(self, commit: str = "HEAD") -> bool | None:
        return self._ask(lambda budget: history.is_pushed(self._folder, commit, budget))

    @cached_property
    def _budget(self) -> Budget:
        return Budget(self._budget_seconds)

    @cached_property
    def _comparison(self) -> Comparison | None:
        snapshot = self._snapshot
        if snapshot is None or not os.path.isdir(self._folder):
            return None
        return self._ask(lambda budget: Comparison(snapshot, budget))

    @cached_property
    def _files(self) -> list[str] | None:
        present = self._ask(lambda budget: list_files(self._folder, budget))
        deleted = [path for path, change in (self.changes() or {}).items() if change == "deleted"]
        return None if present is None else sorted({*present, *deleted})

    def _ask(self, question: Callable[[Budget], T]) -> T | None:
        try:
            return question(self._budget)
        except (CannotLook, OSError, ValueError):  # the last for a name that no command line can carry
            return None

    def _changed(self, full: str) -> bool | None:
        snapshot, inner = self._snapshot, self._inside(full)
        if snapshot is None or self._comparison is None or os.path.isdir(full):
            return None
        if inner is not None:
            if inner in self._comparison.changes:
                return True
            index = innermost(snapshot.indexes, inner)
            if inner in snapshot.entries or (index and self._ask(lambda budget: index.tracks(inner, budget))):
                return False
        return False if is_older(full, snapshot) else None

    def _full(self, path: str) -> str | None:
        """Where the path lies on this disk. None where it cannot or may not be looked at."""
        if self._confined and f"{path}/".startswith(f"{self.root}/"):
            path = path[len(self.root) :].lstrip("/")
        elif self._confined and (path.startswith("~") or path[1:3] == ":/"):
            return None
        try:
            parent, name = os.path.split(os.path.normpath(os.path.join(self._folder, os.path.expanduser(path))))
            full = os.path.join(os.path.realpath(parent), name)
            target = os.path.realpath(full)
            if self._inside(target) is None:
                return None if self._confined else full
            # A link from outside, such as one to the workspace itself, is another name for what it leads to.
            return target if self._inside(full) is None else full
        except ValueError:  # a NUL, or a lone surrogate
            return None

    def _inside(self, full: str) -> str | None:
        folder = os.path.join(self._folder, "")
        return full[len(folder) :].replace(os.sep, "/") if os.path.join(full, "").startswith(folder) else None
