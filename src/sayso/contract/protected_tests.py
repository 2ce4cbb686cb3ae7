"""What `protect_tests` covers: the tests that exist at the lock, and all that tells a runner which of them to run."""

import configparser
import hashlib
import json
import os
import re
import sys
import tomllib
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from sayso.contract.types import CommandCheck, Contract
from sayso.text.decoding import decode_text, parse_json
from sayso.text.patterns import pattern
from sayso.workspace.content import read_small

# New files that match these are welcome.
_FOLDERS = "test tests __tests__ __snapshots__ __mocks__ testdata *.Tests Tests"
_NAMES = """spec/**/*.rb test_*.py tests.py *_test.* *.test.* *.spec.* run_tests.* run-tests.* runtests.*
    scripts/test.*"""
TEST_FOLDER_GLOBS = tuple(f"**/{name}/**" for name in _FOLDERS.split())
_SCRIPTS = ("[jt]s", "[cm][jt]s", "[jt]sx")
TEST_GLOBS = (
    *TEST_FOLDER_GLOBS,
    *(f"**/{name}" for name in _NAMES.split()),
    *(f"test.{ending}" for ending in ("py", "sh", *_SCRIPTS)),
)
# Runners load these too, but source is often named so. They are protected only if they hold tests.
POSSIBLE_TEST_GLOBS = (
    "**/test*.py",
    "**/test*.txt",
    *(f"**/{name}.{ending}" for name in ("test", "test-*", "*-test", "spec") for ending in _SCRIPTS),
)
_DECLARES_TEST = pattern(
    r"""(?m)^class \w+\(.*Test[\s\S]*def test|^>>> |(?:from |require\()["'](?:node:test|(?:node:)?assert)\b"""
    r"""|^[ \t]*(?:describe|it|test)(?:\.\w+)?\(\s*["'`]"""
)
# These may be neither changed nor added.
_CONFIGURATION = """conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini noxfile.py sitecustomize.py
    usercustomize.py jest.config.* jest.setup.* setupTests.* vitest.config.* vitest.setup.* vitest.workspace.*
    playwright.config.* karma.conf.* ava.config.* .mocharc* .npmrc .yarnrc* bunfig.toml .rspec phpunit.xml*
    .cargo/config* gradlew mvnw""".split()  # noqa: SIM905
_TASK_FILES = {"make": ("GNUmakefile", "[Mm]akefile"), "just": ("[Jj]ustfile", ".justfile")}
_RUNNER_MODULES = {*sys.stdlib_module_names, "pytest", "_pytest", "pluggy", "iniconfig"} - {"test"}
_WORD = re.compile(r"[\w:.*-]+")
_JS_TOKEN = pattern(r"""//.*|/\*[\s\S]*?\*/|(["'`])(?:\\.|(?!\1)[^\\\n])*\1|\\.|[\w$]+|=+|\S""")

_VITE_FILES = tuple(f"vite.config.{ending}" for ending in ("js", "mjs", "cjs", "ts", "mts", "cts"))
SHARED_FILES = ("package.json", "pyproject.toml", "setup.cfg", *_VITE_FILES)  # only their part about tests is protected


def holds_tests(path: str) -> bool:
    return bool(_DECLARES_TEST.search(read_text(path)))


def read_text(path: str) -> str:
    return decode_text(read_small(path) or b"")


def configuration_globs(contract: Contract) -> list[str]:
    words = _words(_commands(contract))
    globs = [f"**/{name}" for name in _CONFIGURATION]
    globs += [name for program, names in _TASK_FILES.items() if program in words for name in names]
    return globs


def runner_shadows(contract: Contract, root: str) -> str:
    """A regular expression for new modules that `python -m` would load in place of the runner, or of its imports."""
    if "-m" not in _words(_commands(contract)):
        return ""
    free = _RUNNER_MODULES - {name.removesuffix(".py") for name in os.listdir(root)}
    return rf"(?:{'|'.join(sorted(free))})(?:/__init__)?\.pyc?$"


def settings_digest(contract: Contract, path: str) -> str:
    """Of the part of a shared file that is about tests. Empty where there is no such part."""
    text, name = read_text(path), os.path.basename(path)
    try:
        if name == "package.json":
            part = _package_settings(parse_json(text or "{}"), {"test", *_words(_commands(contract))})
        elif name in _VITE_FILES:
            part = {str(index): value for index, value in enumerate(_vite_settings(text))}
        elif name == "pyproject.toml":
            part = {
                key: value for key, value in tomllib.loads(text).get("tool", {}).items() if key in ("pytest", "tox")
            }
        else:
            parser = configparser.RawConfigParser(strict=False)
            parser.read_string(text)
            part = {key: dict(parser[key]) for key in parser.sections() if "pytest" in key or "tox" in key}
    except (ValueError, AttributeError, TypeError, configparser.Error):
        part = {"unreadable": text}
    return hashlib.sha256(json.dumps(part, sort_keys=True, default=str).encode()).hexdigest() if part else ""


def _package_settings(package: dict[str, dict[str, str]], names: set[str]) -> dict[str, object]:
    """The runners' own keys, the named scripts, and the scripts that those call in turn."""
    scripts, used = package.get("scripts", {}), dict[str, str]()
    while new := _called(scripts, names) & (scripts.keys() - used.keys()):
        used |= {name: scripts[name] for name in new}
        names = _words(used.values())
    settings = {"scripts": used, **{key: package.get(key) for key in ("jest", "mocha", "ava")}}
    return {key: value for key, value in settings.items() if value}


def _called(scripts: Iterable[str], words: Iterable[str]) -> set[str]:
    """By name, or by a pattern: `test:*` for run-s, `npm:test:*` for concurrently, `/test:.*/` for pnpm."""
    globs = [re.sub(r"^(?:npm|pnpm|yarn|bun):|(?<=:)\.(?=\*)", "", word) for word in words if word.strip("*.")]
    names = {*globs, *(name for name in scripts if any(fnmatchcase(name, glob) for glob in globs))}
    return {when + name for name in names for when in ("", "pre", "post")}


def _vite_settings(text: str) -> Iterator[list[str]]:
    """The tokens of each value given to `test`, without comments, commas and quotes, which a formatter may change."""
    tokens = [found[0] for found in _JS_TOKEN.finditer(text) if not found[0].startswith(("//", "/*"))]
    for start, key in enumerate(tokens[:-2]):
        is_key = tokens[start - 1] not in ("?", "case") and tokens[start + 1] in (":", "=")
        if is_key and key.strip("\"'`") == "test" and tokens[start + 2] != "/":  # `test: /x/` is a bundler's rule
            value, depth = [], 0
            for token in tokens[start + 2 :]:
                depth += (token in "{[(") - (token in "}])")
                if depth < 0 or (depth == 0 and token in ",;"):
                    break
                value += [token.strip("\"'`")] * (token != ",")
                if depth == 0 and token == "}":
                    break
            yield value


def _commands(contract: Contract) -> list[str]:
    return [check.run for check in contract.checks if isinstance(check, CommandCheck)]


def _words(commands: Iterable[str]) -> set[str]:
    return set(_WORD.findall(" ".join(commands)))
