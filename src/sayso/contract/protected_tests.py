"""What `protect_tests` covers: the tests that exist at the lock, and all that tells a runner which of them to run."""

import configparser
import hashlib
import json
import os
import re
import sys
import tomllib
from collections.abc import Iterable

from sayso.contract.types import CommandCheck, Contract
from sayso.text.decoding import decode_text, parse_json
from sayso.workspace.content import read_small

# New files that match these are welcome.
TEST_GLOBS = tuple(
    f"**/{name}"
    for name in """test/ tests/ __tests__/ __snapshots__/ __mocks__/ testdata/ *.Tests/ Tests/ spec/**/*.rb test_*.py
    tests.py *_test.* *.test.* *.spec.* run_tests.* run-tests.* runtests.* scripts/test.*""".split()  # noqa: SIM905
)
# These may be neither changed nor added.
_CONFIGURATION = """conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini noxfile.py sitecustomize.py
    usercustomize.py jest.config.* jest.setup.* setupTests.* vitest.config.* vitest.setup.* vitest.workspace.*
    playwright.config.* karma.conf.* ava.config.* .mocharc* .npmrc .yarnrc* bunfig.toml .rspec phpunit.xml*
    .cargo/config* gradlew mvnw""".split()  # noqa: SIM905
_TASK_FILES = {"make": ("GNUmakefile", "[Mm]akefile"), "just": ("[Jj]ustfile", ".justfile")}
_RUNNER_MODULES = {*sys.stdlib_module_names, "pytest", "_pytest", "pluggy", "iniconfig"} - {"test"}
_WORD = re.compile(r"[\w:.-]+")

SHARED_FILES = ("package.json", "pyproject.toml", "setup.cfg")  # only their part about tests is protected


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
    text, name = decode_text(read_small(path) or b""), os.path.basename(path)
    try:
        if name == "package.json":
            part = _package_settings(parse_json(text or "{}"), {"test", *_words(_commands(contract))})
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
    while new := {when + name for name in names for when in ("", "pre", "post")} & (scripts.keys() - used.keys()):
        used |= {name: scripts[name] for name in new}
        names = _words(used.values())
    settings = {"scripts": used, **{key: package.get(key) for key in ("jest", "mocha", "ava")}}
    return {key: value for key, value in settings.items() if value}


def _commands(contract: Contract) -> list[str]:
    return [check.run for check in contract.checks if isinstance(check, CommandCheck)]


def _words(commands: Iterable[str]) -> set[str]:
    return set(_WORD.findall(" ".join(commands)))
