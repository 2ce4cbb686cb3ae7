"""What a changed file is for, and whether its code changed or only its comments and layout."""

import ast
import warnings
from collections.abc import Sequence
from functools import lru_cache

from sayso.record.pull_request import FileDiff
from sayso.text.paths import base_name, is_code, is_prose, is_test, suffix
from sayso.text.patterns import pattern
from sayso.text.words import word_set
from sayso.verdicts.reasons import short

_CI = pattern(
    r"^\.(?:github/(?:workflows|actions)|(?:gitea|forgejo)/workflows|circleci|buildkite|woodpecker|gitlab/ci|ci)/"
    r"|(?:^|/)(?:Jenkinsfile|\.(?:gitlab-ci|travis|drone|woodpecker)\.ya?ml|(?:azure|bitbucket)-pipelines\.ya?ml)$"
)
_DOCS = pattern(
    r"(?i)(?:^|/)(?:docs?|documentation|man|website|examples?|\.changeset)/|(?:^|/)(?:mkdocs|\.readthedocs)\.ya?ml$"
    r"|(?:^|/)(?:readme|changelog|changes|news|licen[cs]e|notice|authors|contributing)$"
)
_NOT_PROSE = pattern(r"(?i)(?:requirements|constraints)[^/]*\.txt$|requirements/[^/]*\.txt$|CMakeLists\.txt$")
_TEST_SUPPORT = pattern(
    r"(?:^|/)(?:conftest\.py|tests?\.\w+|pytest\.ini|(?:jest|vitest|playwright)\.\w+\.\w+)$|\.snap$"
    r"|(?:^|/)(?:testdata|testing|fixtures|__mocks__|cypress|\w+Test|[\w.]+\.Tests?)/"
)
_INLINE_TESTS = pattern(r"#\[(?:cfg\(test\)|(?:\w+::)?test)\]|>>> |\bdef test_|@Test\b|import\.meta\.vitest")
_TEST = pattern(
    r"(?m)^\s{0,40}(?:(?:async )?def (test\w*)|func (Test\w+)"
    r"|[xf]?(?:it|test)(?:\.\w+)?\(\s*['\"`]([^\n]{1,200}?)['\"`],"
    r"|(?:@Test\b|#\[(?:\w+::)?test\]|\[(?:Fact|Test)\])[^{]{0,200}?\b(?:void|fn|fun|Task) (\w+))"
)
ASSERTION = pattern(
    r"(?m)^(?![ \t]*(?:#|//|import |from |use ))[^\n]{0,200}?"
    r"\b(?:assert|expect\(|raises\(|require\.|t\.Error|t\.Fatal)"
)
# One that is never closed ends with its line, which keeps the search linear.
_STRING = r""""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
_SLASHED = pattern(rf"(?s)(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|{_STRING}|`[^`]*`|\d[\w.]*|\w+|[<>=!]=+|&&|\|\||\S")
_HASHED = pattern(rf"(?P<comment>#[^\n]*)|{_STRING}|\d[\w.]*|\w+|[<>=!]=+|&&|\|\||\S")
_WITH_SLASHES = word_set(
    "js jsx mjs cjs ts tsx mts cts go rs java kt kts scala groovy c h cc cpp cxx hpp cs php swift m mm dart zig sol"
)
_WITH_HASHES = word_set("rb sh bash pl r yaml yml toml")


def is_ci(path: str) -> bool:
    return _CI.search(path) is not None


def is_documentation(path: str) -> bool:
    return _DOCS.search(path) is not None or (is_prose(path) and not _NOT_PROSE.search(path))


def is_for_tests(path: str) -> bool:
    return is_test(path) or _TEST_SUPPORT.search(path) is not None


def may_hold_tests(file: FileDiff) -> bool:
    """Rust's tests and Python's doctests stand in the source."""
    return is_for_tests(file.path) or _INLINE_TESTS.search(file.after or file.before) is not None


def tests_in(text: str) -> set[str]:
    """The names of the tests that a file defines."""
    return {"".join(groups) for groups in _TEST.findall(text)}


def is_product(path: str) -> bool:
    return is_code(path) and not (is_for_tests(path) or is_documentation(path) or is_ci(path))


def changes_code(file: FileDiff) -> bool | None:
    """False if only comments, docstrings and layout differ. None where sayso cannot tell them from code."""
    before, after = tokens(file.path, file.before), tokens(file.path, file.after)
    return None if file.unread or before is None or after is None else before != after


@lru_cache(maxsize=2048)
def tokens(path: str, text: str) -> tuple[str, ...] | None:
    """Without comments. None for a language whose comments are not known."""
    ending = suffix(path)
    if ending in ("py", "pyi"):
        code = _python_without_docstrings(text)
        return None if code is None else tuple(_python_tokens(code))
    if ending not in _WITH_SLASHES and ending not in _WITH_HASHES:
        return None
    found = (_SLASHED if ending in _WITH_SLASHES else _HASHED).finditer(text)
    return tuple(token[0] for token in found if not token["comment"])


def _python_tokens(code: str) -> list[str]:
    """Indentation is one of them."""
    lines = ((line[: len(line) - len(line.lstrip())], _HASHED.finditer(line)) for line in code.splitlines())
    return [text for indent, found in lines for text in (indent, *(token[0] for token in found))]


def _python_without_docstrings(text: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.removeprefix("\ufeff"))
        for node in ast.walk(tree):
            if isinstance(body := getattr(node, "body", None), list):
                body[:] = [
                    each for each in body if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
                ]
        return ast.unparse(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def listed(files: Sequence[FileDiff]) -> str:
    """The first few paths, for a sentence of evidence."""
    names = ", ".join(f"`{short(file.path if len(file.path) < 70 else base_name(file.path))}`" for file in files[:3])
    return names + (f" and {len(files) - 3} more" if len(files) > 3 else "")
