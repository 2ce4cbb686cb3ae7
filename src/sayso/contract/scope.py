"""Whether a path may be written. Tool hooks import this: standard library only, with the globs compiled beforehand."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

Rules = Sequence[tuple[str, bool]]  # a regular expression, and whether a match counts; the last match decides
Objection = Literal["protected", "contract", "outside_scope", "outside_workspace", "repository", "test_settings"]

OBJECTIONS: dict[Objection, str] = {
    "protected": "is protected",
    "contract": "is the contract itself",
    "outside_scope": "is outside the write scope",
    "outside_workspace": "leads out of the workspace",
    "repository": "belongs to git's history or settings, which must be kept",
    "test_settings": "its settings for the tests are protected",
}


class Scope(NamedTuple):
    root: str  # with no link in it
    write: Rules | None  # None sets no limit
    protect: Rules
    boards: Sequence[str]  # files that must be updated, and so may be
    contract: str  # the contract's file, if it has one
    ignore_case: bool  # as the workspace's file system does
    holders: Rules = ()  # the folders that files within the scope may lie in
    tests: Mapping[str, bool] = {}  # the set of files that `protect_tests` found at the lock

    def objection(self, path: str, cwd: str = "", *, removes: bool = False) -> Objection | None:
        """Why the path may not be written. A write lands where links lead; a removal takes the link itself."""
        given = os.path.join(self.root, cwd, os.path.expanduser(path))
        try:
            # Some tools fold `link/..` away before they open a path, and others leave that to the kernel.
            places = [each for spelling in (given, os.path.normpath(given)) for each in _places(spelling)]
        except ValueError:  # a NUL, or a lone surrogate
            return "outside_workspace"
        targets = places[::2] if removes else places[1::2]
        if any(self._same(place, self.contract) for place in targets):
            return "contract"
        named = [self.inside(place) for place in (*places[::2], *targets, os.path.normpath(given))]
        if any(inner is not None and self.protects(inner) for inner in named):
            return "protected"
        if self.write is None:
            return None
        for inner in map(self.inside, targets):
            if inner is None or not self.allows(inner):
                return "outside_workspace" if inner is None else "outside_scope"
        return None

    def allows(self, inner: str) -> bool:
        """Whether `write` or `must_update` covers this path from the root. `protect` is not consulted."""
        return self.write is None or self._matches(self.write, inner) or any(self._same(inner, b) for b in self.boards)

    def needs_folder(self, path: str, cwd: str = "") -> bool:
        """Whether a file within the scope could lie in it, as in `src/new` for `src/**/*.py`."""
        inner = self.inside(os.path.realpath(os.path.join(self.root, cwd, os.path.expanduser(path))))
        return inner is not None and self._matches(self.holders, inner)

    def protects(self, inner: str) -> bool:
        return inner in self.tests or self._matches(self.protect, inner)

    def frees(self, inner: str) -> bool:
        """Whether a `!` in `protect` names it."""
        return self._matches([(source, True) for source, counts in self.protect if not counts], inner)

    def inside(self, full: str) -> str | None:
        """The path from the root, or None for one that lies outside."""
        folder = os.path.join(self.root, "")
        return full[len(folder) :] if self._same(os.path.join(full, "")[: len(folder)], folder) else None

    def _matches(self, rules: Rules, inner: str) -> bool:
        flags = re.DOTALL | (re.IGNORECASE if self.ignore_case else 0)
        name = unicodedata.normalize("NFC", inner)
        return next((counts for source, counts in reversed(rules) if re.match(source, name, flags)), False)

    def _same(self, one: str, other: str) -> bool:
        return one.lower() == other.lower() if self.ignore_case else one == other


def _places(path: str) -> tuple[str, str]:
    """The entry that the path names, and where that entry leads."""
    parent, name = os.path.split(path)
    return os.path.normpath(os.path.join(os.path.realpath(parent), name)), os.path.realpath(path)
