"""Compiles a contract's globs into a `Scope`."""

import os
import posixpath
import unicodedata
from collections.abc import Iterable, Iterator

from sayso.contract.protected_tests import configuration_globs, runner_shadows
from sayso.contract.scope import Rules, Scope
from sayso.contract.types import BadContract, Contract
from sayso.workspace.globs import glob_regexes

_WILDCARDS = frozenset("*?[\\")


def compile_scope(contract: Contract, workspace: str) -> Scope:
    root = os.path.realpath(workspace)
    write = contract.scope.write
    return Scope(
        root=root,
        write=None if write is None else compile_globs(write),
        protect=[*_test_configuration(contract, root), *compile_globs(contract.scope.protect)],
        boards=contract.must_update,
        contract=os.path.realpath(contract.source.path) if contract.source else "",
        ignore_case=_ignores_case(root),
        holders=list(_holders([*(write or ()), *contract.must_update])),
    )


def compile_globs(globs: Iterable[str]) -> Rules:
    rules = []
    for glob in globs:
        try:
            rules += [(source, not glob.startswith("!")) for source in glob_regexes(inner_path(glob.removeprefix("!")))]
        except ValueError as error:
            raise BadContract(f"{glob!r} is no valid glob: {error}") from None
    return rules


def _test_configuration(contract: Contract, root: str) -> Rules:
    if not contract.scope.protect_tests:
        return []
    shadows = runner_shadows(contract, root)
    return [*compile_globs(configuration_globs(contract)), *([(shadows, True)] if shadows else [])]


def _holders(globs: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Rules for the folders on the way to what the globs match."""
    for glob in globs:
        if glob.startswith("!"):
            yield from compile_globs([glob])
            continue
        parts = inner_path(glob).split("/")
        for depth in range(1, len(parts)):
            for source, _ in compile_globs(["/".join(parts[:depth])]):
                # A glob also matches all that lies below its match, which only `**` allows here.
                yield (source if "**" in parts[:depth] else rf"(?!(?:[^/]*/){{{depth}}}){source}"), True


def inner_path(spelling: str) -> str:
    """The plain form of a path or glob that must lie in the workspace."""
    if spelling.startswith(("/", "~/")) or ".." in spelling.split("/") or not spelling.strip() or "\0" in spelling:
        raise BadContract(f"{spelling!r} must be relative to the workspace, and stay inside it")
    return unicodedata.normalize("NFC", posixpath.normpath(spelling))


def fixed_parts(globs: Iterable[str]) -> list[str]:
    """The path before each glob's first wildcard, where all that it matches lies. Empty for the root."""
    places = []
    for glob in globs:
        if not glob.startswith("!"):
            parts = inner_path(glob).split("/")
            first = next((index for index, part in enumerate(parts) if part == "." or _WILDCARDS & set(part)), None)
            places.append("/".join(parts[:first]))
    return list(dict.fromkeys(places))


def _ignores_case(root: str) -> bool:
    """Asks the file system, by looking an entry up under another spelling."""
    names = set(os.listdir(root))
    others = (name.swapcase() for name in names if name.isascii() and name.swapcase() not in names)
    other = next(others, None)
    return other is not None and os.path.lexists(os.path.join(root, other))
