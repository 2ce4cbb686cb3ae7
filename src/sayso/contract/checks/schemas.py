"""JSON Schema. The library is slow to import, so only a check with a schema loads this."""

import os
from collections.abc import Iterable
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from sayso.contract.checks.check_context import CannotMeasure, Failed
from sayso.contract.checks.documents import format_by_name, read_document
from sayso.contract.types import BadContract
from sayso.text.decoding import decode_text


def read_schema(schema: str | dict[str, Any], root: str, check: str) -> dict[str, Any]:
    """The schema itself, which the lock keeps, so that editing its file changes nothing."""
    try:
        if isinstance(schema, str):
            with open(os.path.join(root, os.path.expanduser(schema)), "rb") as file:
                schema = read_document(decode_text(file.read()), format_by_name(schema) or "json")
        if not isinstance(schema, dict):
            raise ValueError("it is no object")
        validator_for(schema, Draft202012Validator).check_schema(schema)
    except (OSError, ValueError, CannotMeasure, SchemaError) as error:
        cause = error.message if isinstance(error, SchemaError) else error
        raise BadContract(f"check {check!r}: cannot use the schema: {cause}") from None
    return schema


def expect_valid(schema: dict[str, Any], documents: Iterable[tuple[str, Any]]) -> None:
    # An empty registry keeps the library from fetching a `$ref`.
    validator = validator_for(schema, Draft202012Validator)(schema, registry=Registry())
    for name, document in documents:
        try:
            error = best_match(validator.iter_errors(document))
        except (Unresolvable, RecursionError) as cause:
            raise CannotMeasure(f"a reference in the schema cannot be followed: {cause}") from None
        if error is not None:
            raise Failed(f"{name} breaks the schema at {error.json_path}: {error.message}")
