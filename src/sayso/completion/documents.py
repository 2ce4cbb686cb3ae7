"""Cards and reports, as people and agents save them."""

from difflib import get_close_matches
from typing import Any, Self

from msgspec import Struct

from sayso.errors import SaysoError
from sayso.text.decoding import decode_text, parse_json, without_surrogates
from sayso.text.patterns import pattern
from sayso.text.words import split_words

_TEXTS = ("status", "summary", "verdict")
_LISTS = ("changed_files", "tests_run", "artifacts", "findings", "blockers")
_BLANKS = frozenset(["", "-", "none", "n/a"])
_JSON_TYPES = {dict: "an object", list: "a list", str: "a string", bool: "true or false", type(None): "null"}
_FENCE = pattern(r"(?m)^[ \t]*(?:```|~~~)+[ \t]*\w*[ \t]*$")


class BadDocument(SaysoError):
    """A card or report that cannot be read."""


class Card(Struct, frozen=True):
    """A task as it was assigned."""

    text: str

    @classmethod
    def parse(cls, data: bytes | str) -> Self:
        """Text or Markdown, or a board's JSON export with `body` and an optional `title`."""
        text = _text_of(data)
        if "\0" in text:
            raise BadDocument("the card is not text")
        text = _exported_text(text).strip()
        if not text:
            raise BadDocument("the card is empty")
        return cls(text)


class Report(Struct, frozen=True, kw_only=True):
    """What the worker says of its work."""

    status: str  # "completed", "blocked" or "incomplete"
    summary: str = ""
    changed_files: tuple[str, ...] = ()
    tests_run: tuple[str, ...] = ()
    artifacts: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()
    verdict: str = ""

    def __post_init__(self) -> None:
        for name in (*_TEXTS, *_LISTS):
            _checked(name, getattr(self, name))

    @classmethod
    def parse(cls, data: bytes | str) -> Self:
        """A JSON object, alone or in the one code fence of a message."""
        text = _text_of(data)
        if not text.strip():
            raise BadDocument("the report is empty")
        try:
            document = embedded_json(text)
        except ValueError as error:
            raise BadDocument(f"the report is not valid JSON: {error}") from None
        if not isinstance(document, dict):
            raise BadDocument(f"the report must be a JSON object, not {_type_of(document)}")
        fields = {name: _checked(name, value) for name, value in _known_fields(document).items() if value is not None}
        if not fields.get("status", "").strip():
            raise BadDocument("the report has no `status`: give completed, blocked or incomplete")
        return cls(**fields)


def tidied(report: Report) -> Report:
    """The report as the rules read it: trimmed, and without blank entries."""
    fields: dict[str, Any] = {name: getattr(report, name).strip() for name in _TEXTS}
    fields["status"] = fields["status"].lower()
    for name in _LISTS:
        entries = (entry.strip() for entry in getattr(report, name))
        fields[name] = tuple(entry for entry in entries if entry.lower().rstrip(".") not in _BLANKS)
    return Report(**fields)


def embedded_json(text: str) -> Any:
    """The JSON that is the whole text, or the whole of its only code fence. Raises `ValueError`."""
    try:
        return parse_json(text)
    except ValueError:
        parts = _FENCE.split(text)
        if len(parts) > 3:
            raise ValueError("it holds more than one code fence") from None
        if len(parts) < 3:
            raise
    return parse_json("\n" * parts[0].count("\n") + parts[1])  # so that an error names the file's own line


def _text_of(data: bytes | str) -> str:
    text: str = decode_text(data) if isinstance(data, bytes) else without_surrogates(data)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def _exported_text(text: str) -> str:
    try:
        document = parse_json(text)
    except ValueError:
        return text
    if isinstance(document, dict) and isinstance(document.get("body"), str):
        return f"{document.get('title') or ''}\n{document['body']}"
    return document if isinstance(document, str) else text


def _known_fields(document: dict[str, Any]) -> dict[str, Any]:
    """Other keys are ignored, unless one is a slip for a missing field: a misspelt `blockers` must not vanish."""
    names = {key: "_".join(split_words(key)) for key in document}
    absent = [name for name in (*_TEXTS, *_LISTS) if name not in names.values()]
    fields = {}
    for key, name in names.items():
        if name in fields:
            raise BadDocument(f"the report gives `{name}` twice")
        if name in _TEXTS or name in _LISTS:
            fields[name] = document[key]
        elif meant := get_close_matches(name, absent, n=1, cutoff=0.85):
            raise BadDocument(f"the report has an unknown key `{key}`; the nearest is `{meant[0]}`")
    return fields


def _checked(name: str, value: object) -> Any:
    if name in _TEXTS:
        if not isinstance(value, str):
            raise BadDocument(f"the report's `{name}` must be a string, not {_type_of(value)}")
        return value
    if not isinstance(value, list | tuple):
        raise BadDocument(f"the report's `{name}` must be a list of strings, not {_type_of(value)}")
    for number, entry in enumerate(value, 1):
        if not isinstance(entry, str | None):
            raise BadDocument(f"entry {number} of the report's `{name}` must be a string, not {_type_of(entry)}")
    return tuple(entry for entry in value if entry is not None)


def _type_of(value: object) -> str:
    return "a number" if type(value) in (int, float) else _JSON_TYPES.get(type(value), type(value).__name__)
