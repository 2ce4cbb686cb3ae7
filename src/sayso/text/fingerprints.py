"""Short names for data. Tool hooks import this: standard library only."""

import json
import zlib


def fingerprint(*parts: object) -> str:
    """A short name for JSON data. It tells few things apart, and is safe in a file name."""
    data = json.dumps(parts, sort_keys=True).encode()
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
