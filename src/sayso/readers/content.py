"""Text and arguments out of the loose shapes that hosts put them in."""

from collections.abc import Iterator
from typing import Any

import msgspec

from sayso.readers.limits import check_nesting
from sayso.text.decoding import parse_json

_MEDIA = ("image", "input_image", "image_url", "document", "file", "input_file", "audio", "input_audio")


def text_of(content: Any) -> str:
    """A string, the text of a list of blocks, or other data as JSON."""
    if isinstance(content, str):
        return content
    if content is None:
        return ""
    blocks = content if isinstance(content, list) else [content]
    if all(isinstance(block, str) or _is_block(block) for block in blocks):
        texts = (block if isinstance(block, str) else block.get("text") for block in blocks)
        return "\n".join(text for text in texts if isinstance(text, str))
    check_nesting(blocks)
    return msgspec.json.encode(content).decode()


def arguments_of(value: Any) -> dict[str, Any]:
    """A call's arguments, given as an object, as JSON text or as free-form input."""
    if isinstance(value, dict):
        return value
    if value is None or value == "":
        return {}
    parsed = json_object(value) if isinstance(value, str) else None
    return {"input": value} if parsed is None else parsed


def json_object(text: str) -> dict[str, Any] | None:
    text = text.strip()
    if not (text.startswith("{") and text.endswith("}")):
        return None
    try:
        value: dict[str, Any] = parse_json(text)
    except ValueError:
        return None
    return value


def dug(value: Any, *keys: str) -> Any:
    """What nested objects hold under `keys`, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects_in(value: Any) -> list[dict[str, Any]]:
    return [member for member in value if isinstance(member, dict)] if isinstance(value, list) else []


def strings_in(value: Any) -> Iterator[str]:
    """Every string among nested values."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from strings_in(member)


def tagged(text: str, name: str) -> str | None:
    """What stands inside the first `<name>` element."""
    _, opened, rest = text.partition(f"<{name}>")
    return rest.partition(f"</{name}>")[0].strip("\n") if opened else None


def joined(*texts: str | None) -> str:
    return "\n".join(text for text in texts if text)


def whole_number(value: Any) -> int | None:
    if isinstance(value, str) and len(value) < 12 and value.removeprefix("-").isdecimal():
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


def _is_block(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    kind = value.get("type")
    if "text" in value:
        return len(value) == 1 or (isinstance(kind, str) and kind.lower().endswith("text"))
    return kind in _MEDIA and not value.keys().isdisjoint(("source", "data", "image_url", "file", "file_id"))
