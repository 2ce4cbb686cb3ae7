"""Hashes of single files, and of all that a contract protects."""

import hashlib
import os
from collections.abc import Iterator

from sayso.contract.globs import fixed_parts
from sayso.contract.scope import Scope
from sayso.contract.types import Contract
from sayso.workspace.survey import GENERATED

UNREADABLE = "unreadable"


def digest_of(path: str) -> str:
    """Of the content, and for a link also of where it points. Empty where there is no file."""
    try:
        link = f"{os.readlink(path)!r}:" if os.path.islink(path) else ""
        if not os.path.isfile(path):
            return link
        with open(path, "rb") as file:
            return link + hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return UNREADABLE


def protected_digests(contract: Contract, scope: Scope) -> dict[str, str]:
    """Ignored files included. A file that is named and missing must stay so, and has an empty digest."""
    paths = {path for place in fixed_parts(contract.scope.protect) for path in _files(scope.root, place)}
    return {path: digest_of(os.path.join(scope.root, path)) for path in sorted(paths) if scope.protects(path)}


def _files(root: str, place: str) -> Iterator[str]:
    if not os.path.isdir(os.path.join(root, place)):
        yield place
    for folder, folders, names in os.walk(os.path.join(root, place)):
        folders[:] = [name for name in folders if name not in GENERATED]
        yield from (os.path.relpath(os.path.join(folder, name), root) for name in names)
