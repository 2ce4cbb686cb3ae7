"""Read a transcript in any supported format. The content decides which."""

from sayso.readers.formats import FORMATS
from sayso.readers.loading import read_all, read_bytes, read_messages, read_path
from sayso.readers.tail import read_tail

__all__ = ["FORMATS", "read_all", "read_bytes", "read_messages", "read_path", "read_tail"]
