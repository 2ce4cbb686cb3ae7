"""Tells the agent's new test files, which a suite must pass without, from new files that the locked tests need."""

import os
import re
from collections.abc import Collection, Iterable

from sayso.contract.changes import Changes
from sayso.contract.globs import compile_globs
from sayso.contract.protected_tests import POSSIBLE_TEST_GLOBS, TEST_FOLDER_GLOBS, TEST_GLOBS, read_text
from sayso.contract.scope import Scope
from sayso.text.patterns import pattern

_CODE = pattern(r"\.(?:pyc?|[cm]?[jt]sx?|coffee|rs)$")  # for the runners whose tests are counted
_IMPORT = pattern(r"\b(?:import|require|from\b).*")
_MISSING = pattern(
    r"(?i)no module named|module .{1,200} has no attribute|no such file|not found|does not exist"
    r"|(?:cannot|can't|could not|couldn't|failed to) (?:find|import|load|open|read|resolve)"
)


def named_like_tests(scope: Scope, paths: Iterable[str]) -> list[str]:
    return _matching(scope, (*TEST_GLOBS, *POSSIBLE_TEST_GLOBS), paths)


def new_test_files(scope: Scope, work: Changes) -> list[str]:
    """Outside the tests' folders, a module that the locked tests or the changed code import is source."""
    added = (path for path in work if work[path] == "added" and os.path.isfile(os.path.join(scope.root, path)))
    new = {path for path in named_like_tests(scope, added) if not scope.frees(path)}
    # Frameworks have modules named `test`, so an import of that name says nothing.
    loose = {path for path in new if _module(path) not in ("test", "tests")}
    if loose := loose - set(_matching(scope, TEST_FOLDER_GLOBS, new)):
        code = filter(_CODE.search, {*scope.tests, *work} - new)
        imports = (each for path in code for each in _IMPORT.findall(read_text(os.path.join(scope.root, path))))
        new -= _named_in(imports, loose)
    return sorted(new)


def not_needed(root: str, paths: Collection[str], output: str) -> list[str]:
    """After a run failed without these files: those that a runner could execute, and that the output does not miss."""
    missed = _named_in(filter(_MISSING.search, output.splitlines()), paths)
    others = (path for path in paths if path not in missed)
    return [path for path in others if _CODE.search(path) or ">>> " in read_text(os.path.join(root, path))]


def _matching(scope: Scope, globs: Iterable[str], paths: Iterable[str]) -> list[str]:
    return list(filter(scope._replace(protect=compile_globs(globs), tests={}).protects, paths))


def _named_in(lines: Iterable[str], paths: Iterable[str]) -> set[str]:
    text = "\n".join(set(lines))
    return {path for path in paths if re.search(rf"(?<![\w-]){re.escape(_module(path))}(?![\w-])", text)}


def _module(path: str) -> str:
    """The last part of the name that it is imported by."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    return os.path.basename(folder) if name in ("__init__", "index", "mod") else name
