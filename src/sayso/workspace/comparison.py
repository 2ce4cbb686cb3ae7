"""What has changed since a snapshot."""

import os
from functools import cached_property

from sayso.record.witness import DiskChange
from sayso.workspace.budget import Budget
from sayso.workspace.content import CLOCK_SLACK_NS, Entry, blob_id, read_entry, read_small, stamp
from sayso.workspace.snapshots import Snapshot
from sayso.workspace.survey import Survey, algorithm_for


class Comparison:
    """A file whose bytes cannot be compared counts as modified once its times or size differ."""

    def __init__(self, snapshot: Snapshot, budget: Budget) -> None:
        self._snapshot = snapshot
        self._budget = budget
        survey = Survey(snapshot.root, os.path.dirname(snapshot.location), budget)
        survey.again(snapshot.indexes)
        survey.include(snapshot.include)
        self._suspects = survey.suspects
        found = ((path, self._change(path)) for path in sorted({*snapshot.entries, *survey.suspects}))
        self.changes: dict[str, DiskChange] = {path: change for path, change in found if change}
        self._drop_uncovered()

    def digest_before(self, path: str) -> str:
        """The digest that a changed file had in the snapshot. Empty if it was missing, or was not read."""
        if path in self._snapshot.entries:
            entry = self._snapshot.entries[path]
            return entry.digest if entry else ""
        return self._suspects.get(path, "")

    def _change(self, path: str) -> DiskChange | None:
        full = os.path.join(self._snapshot.root, path)
        before, now = self._snapshot.entries.get(path), stamp(full)
        if before is None and not self.digest_before(path):
            return "added" if now else None
        if now is None:
            return "deleted"
        if before is not None and self._is_untouched(before, now):
            return None
        now = read_entry(full, algorithm_for(self._snapshot.indexes, path), self._budget) or now
        same = now.digest == before.digest != "" if before else self._matches_index(path, now)
        return None if same else "modified"

    def _is_untouched(self, before: Entry, now: Entry) -> bool:
        settled = before.changed_ns < self._snapshot.taken_ns - CLOCK_SLACK_NS
        return before._replace(digest="") == now and (settled or not before.digest)

    def _matches_index(self, path: str, now: Entry) -> bool:
        """Git may store with LF what it checks out with CRLF. The size on disk tells the two apart."""
        blobs = [now.digest]
        data = read_small(os.path.join(self._snapshot.root, path))
        if data and b"\r\n" in data:
            blobs.append(blob_id(data.replace(b"\r\n", b"\n"), algorithm_for(self._snapshot.indexes, path)))
        return self._suspects[path] in blobs and self._indexed_sizes.get(path) == now.size

    @cached_property
    def _indexed_sizes(self) -> dict[str, int]:
        sizes: dict[str, int] = {}
        for index in self._snapshot.indexes:
            paths = [path for path, blob in self._suspects.items() if blob and path.startswith(index.place)]
            sizes |= index.sizes(paths, self._budget) if paths else {}
        return sizes

    def _drop_uncovered(self) -> None:
        """An edit to an ignore list brings old files to light, but does not add them."""
        if not any(os.path.basename(path) == ".gitignore" for path in self.changes):
            return
        for path in [path for path, change in self.changes.items() if change == "added"]:
            if is_older(os.path.join(self._snapshot.root, path), self._snapshot):
                del self.changes[path]


def is_older(path: str, snapshot: Snapshot) -> bool:
    """Whether nothing has been written to the file since the snapshot."""
    entry = stamp(path)
    return entry is not None and 0 < entry.changed_ns < snapshot.taken_ns - CLOCK_SLACK_NS
