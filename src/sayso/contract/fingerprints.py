"""Hashes of single files, and of all that a contract protects."""

import hashlib
import os
import stat
from collections.abc import Collection, Iterator, Mapping

from sayso.contract.globs import compile_globs, fixed_parts
from sayso.contract.scope import Scope
from sayso.contract.types import Contract
from sayso.workspace.survey import GENERATED
from sayso.workspace.walking import walk

UNREADABLE = "unreadable"


def digest_of(path: str) -> str:
    """A hash of the content, and for a link also of where it points. Empty where there is no file."""
    try:
        link = f"{os.readlink(path)!r}:" if os.path.islink(path) else ""
        if not os.path.isfile(path):
            return link
        with open(path, "rb") as file:
            return link + hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return UNREADABLE


def protected_digests(contract: Contract, scope: Scope, environments: Collection[str]) -> dict[str, str]:
    """Digests by path. A file that is named and missing must stay so, and has an empty digest."""
    return {path: digest_of(os.path.join(scope.root, path)) for path in protected_paths(contract, scope, environments)}


def protected_paths(contract: Contract, scope: Scope, environments: Collection[str]) -> list[str]:
    """The protected files, found on the disk so that no ignore rule hides one. A named one may not exist."""
    paths = {path for place in fixed_parts(contract.scope.protect) for path in _files(scope.root, place, environments)}
    return sorted({*filter(scope.protects, paths), *scope.tests})


def unmatched_globs(contract: Contract, scope: Scope, protected: Mapping[str, str]) -> list[str]:
    """The entries of `protect` that no existing file matches."""
    existing = [path for path, digest in protected.items() if digest]
    alone = {glob: scope._replace(protect=compile_globs([glob]), tests={}) for glob in contract.scope.protect}
    return [glob for glob in alone if not glob.startswith("!") and not any(map(alone[glob].protects, existing))]


def _files(root: str, place: str, environments: Collection[str]) -> Iterator[str]:
    """The files at a place, without bytecode, installed packages and the like, which honest work leaves there."""
    if not os.path.isdir(os.path.join(root, place)):
        yield place
    found = walk(root, place, skip=lambda path: os.path.basename(path) in GENERATED or path in environments)
    yield from (path for path, status in found if not stat.S_ISDIR(status.st_mode))
