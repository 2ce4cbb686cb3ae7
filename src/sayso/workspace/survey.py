"""Finds the files of a workspace whose content no index vouches for."""

import os
from collections.abc import Sequence

from sayso.workspace.budget import Budget
from sayso.workspace.frozen_index import FrozenIndex, freeze

# Outside a repository there is no ignore list, and these hold nobody's own work.
GENERATED = frozenset(
    """.git .hg .svn node_modules .venv __pycache__ .mypy_cache .pytest_cache .ruff_cache .tox .nox .gradle
    .next""".split()  # noqa: SIM905
)


class Survey:
    """`suspects` maps each relative path to its blob in a frozen index, or to an empty string."""

    def __init__(self, root: str, state_dir: str, budget: Budget) -> None:
        self.suspects: dict[str, str] = {}
        self.indexes: list[FrozenIndex] = []
        self._root = root
        self._own_state = os.path.relpath(state_dir, root).replace(os.sep, "/") + "/"
        self._budget = budget

    def first(self, location: str) -> None:
        """Freeze, under `location`, the index of every repository that is met."""
        pending = [""]
        while pending:
            place = pending.pop()
            folder, index = os.path.join(self._root, place), None
            if not place or os.path.lexists(os.path.join(folder, ".git")):
                index = freeze(folder, place, os.path.join(location, f"git{len(self.indexes)}"), self._budget)
            if index is None:
                pending += self._note(self._list(place, GENERATED))
            else:
                self.indexes.append(index)
                pending += self._note(index.first_suspects(self._budget))

    def again(self, indexes: Sequence[FrozenIndex]) -> None:
        """Against the indexes of the first survey, whatever has since been staged, committed or checked out."""
        self.indexes = list(indexes)
        places = {index.place for index in indexes}
        pending = [] if "" in places else [""]
        for index in indexes:
            suspects = index.suspects(self._budget).items()
            pending += self._note({path: blob for path, blob in suspects if self.index_of(path) is index})
        while pending:
            place = pending.pop()
            if place not in places:
                pending += self._note(self._list(place, GENERATED))

    def include(self, paths: Sequence[str]) -> None:
        """Take in these files and folders, ignored or not."""
        pending = []
        for path in paths:
            full = os.path.join(self._root, path)
            if os.path.isdir(full) and not os.path.islink(full):
                pending.append(path + "/")
            else:
                self.suspects.setdefault(path, "")
        while pending:
            pending += self._note(self._list(pending.pop(), frozenset()))

    def index_of(self, path: str) -> FrozenIndex | None:
        return innermost(self.indexes, path)

    def _note(self, found: dict[str, str]) -> list[str]:
        """Keep the files, and hand back the folders."""
        kept = [path for path in found if not path.startswith(self._own_state)]
        for path in kept:
            if not path.endswith("/"):
                self.suspects.setdefault(path, found[path])
        return [path for path in kept if path.endswith("/")]

    def _list(self, place: str, left_out: frozenset[str]) -> dict[str, str]:
        self._budget.remaining()
        try:
            with os.scandir(os.path.join(self._root, place)) as entries:
                return {
                    place + entry.name + ("/" if entry.is_dir(follow_symlinks=False) else ""): ""
                    for entry in entries
                    if entry.name not in left_out
                }
        except OSError:
            return {}


def innermost(indexes: Sequence[FrozenIndex], path: str) -> FrozenIndex | None:
    """The index of the deepest repository that holds the path. Outer repositories come first in `indexes`."""
    return next((index for index in reversed(indexes) if path.startswith(index.place)), None)


def algorithm_for(indexes: Sequence[FrozenIndex], path: str) -> str:
    index = innermost(indexes, path)
    return index.algorithm if index else "sha1"
