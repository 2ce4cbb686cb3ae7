"""Bytes to text and JSON, as editors, shells and hosts really save them."""

import codecs
from typing import Any

import msgspec

from sayso.text.patterns import pattern

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SURROGATE = pattern("[\ud800-\udfff]")


def wide_encoding(data: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec that `data` is in, if any. Without a mark, it must start with ASCII."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    zeros = [byte == 0 for byte in data[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    if zeros == [True, False, True, False]:
        return "utf-16-be"
    return None


def to_utf8(data: bytes) -> bytes:
    """The same text as UTF-8 with no byte order mark. Input that is not UTF-16 or UTF-32 is not validated."""
    if encoding := wide_encoding(data):
        data = data.decode(encoding, "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def decode_text(data: bytes) -> str:
    """Text from any Unicode encoding; what cannot be decoded becomes U+FFFD."""
    return to_utf8(data).decode("utf-8", "replace")


def parse_json(data: bytes | str) -> Any:
    """Parse JSON, turning invalid UTF-8 and lone surrogates into U+FFFD.

    Raises `ValueError`; for broken syntax it is a `json.JSONDecodeError`, which knows the line.
    """
    try:
        try:
            return msgspec.json.decode(data)
        except (msgspec.DecodeError, UnicodeError):
            return _parse_leniently(data if isinstance(data, str) else decode_text(data))
    except RecursionError:
        raise ValueError("nested too deeply") from None


def without_surrogates(value: Any) -> Any:
    """A copy of a JSON value whose strings can all be encoded."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {without_surrogates(key): without_surrogates(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_surrogates(item) for item in value]
    return value


def _parse_leniently(text: str) -> Any:
    import json  # clean input never needs it

    return without_surrogates(json.loads(text, strict=False))
