"""What a confined process may touch, whatever enforces it."""

from msgspec import Struct


class Limits(Struct, frozen=True, kw_only=True):
    """All can be read and nothing written, except as said here. Paths are absolute, and need not exist."""

    writable: tuple[str, ...] = ()
    read_only: tuple[str, ...] = ()  # inside a writable folder; bubblewrap only
    hidden: tuple[str, ...] = ()  # bubblewrap only
