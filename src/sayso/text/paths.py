"""Paths as text: their spellings and what their names say. Nothing here looks at a disk."""

import os
import posixpath
from fnmatch import fnmatchcase
from functools import lru_cache

from sayso.text.patterns import pattern
from sayso.text.words import word_set

PROSE_SUFFIXES = word_set("""md mdx markdown rst txt adoc org tex""")
CODE_SUFFIXES = word_set(
    """py pyi pyx js jsx mjs cjs ts tsx mts cts vue svelte astro go rs java kt kts scala groovy c h cc cpp cxx hpp cs
    fs rb php swift m mm dart ex exs erl hs ml clj lua pl r jl zig nim sol"""
)
_OTHER_SUFFIXES = word_set(
    """json jsonc jsonl json5 yaml yml toml ini cfg conf env xml html htm css scss sass less svg png jpg jpeg gif webp
    ico pdf csv tsv xlsx docx pptx sql sh bash zsh fish ps1 bat lock mod sum gradle properties proto graphql gql tf
    tfvars hcl nix ipynb log patch diff plist csproj sln cmake mk tmpl j2 erb hbs prisma db sqlite zip gz parquet"""
)
_BARE_FILES = word_set(
    """makefile dockerfile justfile gemfile rakefile procfile jenkinsfile .gitignore .gitattributes .dockerignore .env
    .npmrc .nvmrc .editorconfig .eslintrc .prettierrc .prettierignore .bashrc .zshrc readme changelog"""
)
_DOCUMENTS = {"readme": ("readme",), "changelog": ("change", "history", "news", "release")}
_TEST_FILE = pattern(r"(?:^|[/_-])(?:tests?|specs?|tests__|e2e)/|(?:^|/)test_|[_.-](?:test|spec)s?\.\w+$|Tests?\.\w+$")
_SCRATCH = pattern(
    r"^(?:/private)?/(?:tmp|var/tmp|var/folders|dev)/|^\*/tmp|/AppData/Local/Temp/"
    r"|/\.claude/(?:plans|projects|todos)/|/\.gemini/tmp/|(?:^|/)\.git/"
)
_VARIABLE = pattern(r"\$\{[^{}]*\}|\$\([^()]*\)|\$\w+")


@lru_cache(maxsize=4096)
def resolve(path: str, directory: str) -> str:
    """Join and tidy. What a shell variable would have filled in becomes `*`."""
    path = path.replace("\\", "/")
    if "$" in path:
        path = _VARIABLE.sub("*", path.replace("$HOME", "~").replace("$TMPDIR", "/tmp"))
    if directory and not is_absolute(path) and not path.startswith("*/"):
        path = posixpath.join(directory.replace("\\", "/"), path)
    return posixpath.normpath(path)


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~")) or path[1:3] == ":/"


def lies_in(path: str, folder: str) -> bool:
    """For paths of this machine, with no `..` left in them. A folder lies in itself."""
    inner, outer = (each.replace(os.sep, "/").rstrip("/") + "/" for each in (path, folder))
    return inner.startswith(outer)


def base_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def stem(path: str) -> str:
    return base_name(path).lstrip(".").partition(".")[0]


@lru_cache(maxsize=4096)
def suffix(path: str) -> str:
    name = base_name(path)
    return name.rpartition(".")[2].lower() if "." in name[1:] else ""


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path or "{" in path


@lru_cache(maxsize=4096)
def names_file(text: str) -> bool:
    """Whether a word reads as a file's name rather than as an identifier such as `config.timeout`."""
    ending, name = suffix(text), base_name(text).lower()
    known = ending in CODE_SUFFIXES or ending in PROSE_SUFFIXES or ending in _OTHER_SUFFIXES
    return known or name in _BARE_FILES or name.startswith((".env.", "dockerfile."))


def same_file(one: str, other: str) -> bool:
    """Whether two spellings can mean one file: one is the end of the other."""
    one, other = _comparable(one), _comparable(other)
    if other in _DOCUMENTS:
        return any(name in one for name in _DOCUMENTS[other])
    return one == other or one.endswith("/" + other) or other.endswith("/" + one)


@lru_cache(maxsize=4096)
def reaches(changed: str, named: str) -> bool:
    """Whether a change to a file, folder or glob can have touched the named path."""
    if same_file(changed, named):
        return True
    changed, named = _comparable(changed), _comparable(named)
    if is_glob(changed) or is_glob(named):
        wide, narrow = (changed, named) if is_glob(changed) else (named, changed)
        return "{" in wide or fnmatchcase(base_name(narrow), base_name(wide))
    if not names_file(named):
        return f"/{named}/" in f"/{changed}/"
    return not names_file(changed) and f"/{base_name(changed)}/" in f"/{named}"


@lru_cache(maxsize=4096)
def _comparable(path: str) -> str:
    path = path.replace("\\", "/").lower().rpartition(".../")[2].rpartition("…/")[2]
    while path.startswith(("./", "../", "~/", "@/")):
        path = path.partition("/")[2]
    return path.strip("/")


def is_prose(path: str) -> bool:
    return suffix(path) in PROSE_SUFFIXES or path.lower() in _DOCUMENTS


def is_code(path: str) -> bool:
    return suffix(path) in CODE_SUFFIXES


@lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    return _TEST_FILE.search(path) is not None


@lru_cache(maxsize=4096)
def is_scratch(path: str, workspace: str) -> bool:
    """Temporary files and a host's own notes, unless the workspace itself lies in such a place."""
    if workspace and path.startswith(workspace.rstrip("/") + "/"):
        path = path[len(workspace.rstrip("/")) + 1 :]
    return _SCRATCH.search(path) is not None
