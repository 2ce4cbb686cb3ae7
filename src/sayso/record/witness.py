"""What the disk and git can be asked. Every answer is None where they cannot tell."""

from collections.abc import Mapping
from typing import Literal, Protocol

DiskChange = Literal["added", "modified", "deleted"]


class Witness(Protocol):
    """Paths are absolute, or relative to `root`, with forward slashes."""

    @property
    def root(self) -> str:
        """The workspace, as the transcript names it."""

    def relative(self, path: str) -> str | None:
        """The path from the root, with links among its folders followed. None if it lies outside."""

    def changes(self) -> Mapping[str, DiskChange] | None:
        """Content changed since the turn began, by relative path. Ignored files are not among them."""

    def locate(self, spelling: str) -> tuple[str, ...] | None:
        """The files, now or when the turn began, whose path ends in this spelling."""

    def exists(self, path: str) -> bool | None: ...

    def changed(self, path: str) -> bool | None:
        """Whether its bytes differ from when the turn began."""

    def text(self, path: str) -> str | None: ...

    def text_before(self, path: str) -> str | None: ...

    def set_aside(self, path: str) -> bool | None:
        """Whether a stash or another branch holds work on the file that HEAD lacks; with a snapshot, new work."""

    def knows_commit(self, name: str) -> bool | None: ...

    def knows_ref(self, name: str) -> bool | None:
        """A branch or tag, local or remote-tracking."""

    def made_commits(self) -> bool | None:
        """Whether any branch or HEAD gained a commit since the turn began."""

    def is_pushed(self, commit: str = "HEAD") -> bool | None:
        """Whether a remote-tracking branch holds the commit."""
