"""The workspace as the gate sees it: against a snapshot if there is one, else against git's HEAD."""

import os
from collections.abc import Iterable
from functools import cached_property

from sayso import home
from sayso.contract.locking import LOOKING_SECONDS, is_generated
from sayso.errors import SaysoError
from sayso.record.witness import DiskChange
from sayso.text.paths import lies_in
from sayso.workspace import Snapshot, witness
from sayso.workspace.budget import Budget, CannotLook
from sayso.workspace.git import fields, git

Changes = dict[str, DiskChange]


class Folder:
    """What changed in a card's workspace. Each property is None where neither a snapshot nor git can tell."""

    def __init__(self, place: str | os.PathLike[str] | Snapshot, recorded_at: str, own_files: Iterable[str]) -> None:
        self.path = os.path.realpath(place.root if isinstance(place, Snapshot) else place)
        if not os.path.isdir(self.path):  # noqa: PTH112
            raise SaysoError(f"the workspace {self.path} is not a folder")
        self.snapshot = place if isinstance(place, Snapshot) else None
        self._own = [os.path.realpath(path) for path in (*own_files, home.home())]
        # A worker that started in a subfolder names real places, which need no translation.
        elsewhere = recorded_at and not lies_in(os.path.realpath(recorded_at), self.path)
        root = recorded_at if elsewhere else self.path
        self.witness = witness(self.path, self.snapshot, stands_for=root, budget_seconds=LOOKING_SECONDS)

    def is_paperwork(self, inner: str) -> bool:
        """The caller's own files, sayso's state, and tools' caches."""
        full = f"{self.path}/{inner}"
        return is_generated(inner) or any(lies_in(full, own) and not lies_in(self.path, own) for own in self._own)

    @cached_property
    def changes(self) -> Changes | None:
        found = self.witness.changes() if self.snapshot else self.uncommitted
        return None if found is None else {path: how for path, how in found.items() if not self.is_paperwork(path)}

    @cached_property
    def uncommitted(self) -> Changes | None:
        prefix = self._git("rev-parse", "--show-prefix")
        status = self._git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", ".")
        if prefix is None or status is None or self._git("check-ignore", ".") is not None:
            return None
        start = len("XY ") + len(os.fsdecode(prefix).removesuffix("\n"))
        return {row[start:]: _change_in(row[:2]) for row in fields(status)}

    def commits_of(self, inner: str) -> list[bool] | None:
        """For the last two commits that touch the path, on any branch: whether it is a first commit."""
        log = self._git("log", "--all", "-2", "--format=parents:%P", "--", f":(literal){inner}")
        return None if log is None else [line == b"parents:" for line in log.splitlines()]

    def _git(self, *arguments: str) -> bytes | None:
        try:
            return git(self.path, *arguments, budget=Budget(LOOKING_SECONDS))
        except (CannotLook, ValueError):  # the latter for a name that no command line can carry
            return None


def _change_in(code: str) -> DiskChange:
    return "deleted" if "D" in code else "added" if "?" in code or "A" in code else "modified"
