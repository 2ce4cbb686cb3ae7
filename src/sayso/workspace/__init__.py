"""The disk as witness: snapshots, their comparison, and read-back. Only `set_aside` writes in a workspace."""

from sayso.record.witness import Witness
from sayso.workspace.snapshots import Skipped, Snapshot, discard_snapshot, load_snapshot, prune_snapshots, take_snapshot

__all__ = ["Skipped", "Snapshot", "discard_snapshot", "load_snapshot", "prune_snapshots", "take_snapshot", "witness"]


def witness(
    folder: str, snapshot: Snapshot | None, *, stands_for: str | None = None, budget_seconds: float = 10.0
) -> Witness:
    """Nothing runs until it is asked. With a snapshot, the workspace is the folder that the snapshot was taken of.

    `stands_for` is the working directory of a transcript that was recorded elsewhere. Paths under it are then looked
    up in the folder, and nothing outside the folder is read.
    """
    from sayso.workspace.disk import Disk  # the hook that takes the snapshot does without it

    return Disk(snapshot.root if snapshot else folder, snapshot, stands_for, budget_seconds)
