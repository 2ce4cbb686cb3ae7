"""Files with a structure: their rows, fields and schema."""

import csv
import hashlib
import io
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from sayso.contract.checks.check_context import LARGEST_READ, CannotMeasure, Failed, expect_rows
from sayso.contract.types import FileCheck, Format
from sayso.text.decoding import parse_json

_FORMATS: dict[str, Format] = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".toml": "toml",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".csv": "csv",
    ".tsv": "tsv",
}


def format_of(check: FileCheck) -> Format | None:
    return check.format or format_by_name(check.file)


def format_by_name(path: str) -> Format | None:
    return _FORMATS.get(os.path.splitext(path)[1].lower())


def is_needed(check: FileCheck) -> bool:
    return bool(check.fields or check.select) or check.schema is not None or check.rows is not None


def expect_document(check: FileCheck, text: str) -> None:
    kind = format_of(check) or "json"
    try:
        document = read_document(text, kind, header=check.header)
    except ValueError as error:
        raise Failed(f"{check.file} is not valid {kind.upper()}: {error}") from None
    if check.rows is not None:
        if not isinstance(document, list):
            raise Failed(f"{check.file} holds no list of rows")
        expect_rows(check.rows, len(document), check.file)
    for name, wanted in _flattened(check.fields):
        if not _equal(found := _field(document, name, check.file), wanted):
            raise Failed(f"{name} in {check.file} is {_canonical(found)}, not {_canonical(wanted)}")
    if check.select:
        chosen = _canonical([_field(document, name, check.file) for name in check.select])
        if (digest := hashlib.sha256(chosen.encode(errors="replace")).hexdigest()) != (check.sha256 or "").lower():
            raise Failed(f"the chosen fields of {check.file} have the hash {digest}")
    if isinstance(check.schema, dict):
        from sayso.contract.checks.schemas import expect_valid

        if kind in ("jsonl", "csv", "tsv"):
            expect_valid(check.schema, ((f"row {n} of {check.file}", row) for n, row in enumerate(document, 1)))
        else:
            expect_valid(check.schema, [(check.file, document)])


def read_document(text: str, kind: Format, *, header: bool = True) -> Any:
    """As JSON data, with dates as text. Raises `ValueError` for bad syntax."""
    try:
        match kind:
            case "json":
                return parse_json(text)
            case "jsonl":
                return [_line(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
            case "toml":
                import tomllib

                return msgspec.to_builtins(tomllib.loads(text))
            case "yaml":
                return _yaml(text)
            case _:
                return _table(text, kind, header)
    except RecursionError:
        raise CannotMeasure("the document is nested too deeply") from None


def _line(line: str, number: int) -> Any:
    try:
        return parse_json(line)
    except ValueError:
        raise ValueError(f"line {number} is no JSON value") from None


def _yaml(text: str) -> Any:
    import yaml

    try:
        documents = [msgspec.to_builtins(each, str_keys=True) for each in yaml.safe_load_all(text)]
    except (yaml.YAMLError, TypeError) as error:
        raise ValueError(error) from None
    return documents[0] if len(documents) == 1 else documents


def _table(text: str, kind: Format, header: bool) -> list[Any]:
    """Spreadsheets save with other separators, may name theirs on a first line, and leave rows of empty cells."""
    first, _, rest = text.lstrip("\r\n").partition("\n")
    separator = "\t" if kind == "tsv" else max(",;\t|", key=first.count)
    if first.startswith("sep=") and len(first.rstrip("\r")) == len("sep=,"):
        separator, text = first[len("sep=")], rest
    csv.field_size_limit(LARGEST_READ)
    quoting: Any = csv.QUOTE_NONE if kind == "tsv" and not first.startswith('"') else csv.QUOTE_MINIMAL
    try:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, quoting=quoting, strict=True)
        rows = [row for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise ValueError(f"{error} on line {reader.line_num}") from None
    return [dict(zip(rows[0], row, strict=False)) for row in rows[1:]] if header else rows


def _flattened(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted `a.b = 1` as a table in a table."""
    for key, value in fields.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _field(document: Any, name: str, file: str) -> Any:
    parts = name.split(".")
    while parts:
        if isinstance(document, list) and parts[0].isdecimal() and int(parts[0]) < len(document):
            document = document[int(parts.pop(0))]
            continue
        # A key may hold dots itself, as in `dependencies.socket.io`.
        keys = [".".join(parts[:end]) for end in range(len(parts), 0, -1)] if isinstance(document, dict) else []
        key = next((key for key in keys if key in document), None)
        if key is None:
            raise Failed(f"{file} has no field {name}")
        document, parts = document[key], parts[key.count(".") + 1 :]
    return document


def _equal(found: Any, wanted: Any) -> bool:
    """Python holds that `True == 1`."""
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(_equal, found, wanted))
    return bool(found == wanted) and isinstance(found, bool) == isinstance(wanted, bool)


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
