"""A first contract for a project, from the test command that its own files imply."""

import json
from pathlib import Path

from sayso.contract.types import FORMAT_VERSION
from sayso.text.decoding import decode_text, parse_json
from sayso.text.patterns import pattern

_TEST_TARGET = pattern(r"(?m)^test\s*:(?!=)")
_NODE_MANAGERS = {"pnpm-lock.yaml": "pnpm test", "yarn.lock": "yarn test", "bun.lock*": "bun run test"}
_PYTHON_LAUNCHERS = {"uv.lock": "uv run pytest -q", "poetry.lock": "poetry run pytest -q"}
_BY_FILE = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test -v ./...",
    "gradlew": "./gradlew test",
    "build.gradle*": "gradle test",
    "mvnw": "./mvnw test",
    "pom.xml": "mvn test",
    "mix.exs": "mix test",
    "Package.swift": "swift test",
    "deno.json*": "deno test",
    ".rspec": "bundle exec rspec",
    "phpunit.xml*": "vendor/bin/phpunit",
    "*.sln": "dotnet test",
    "*.csproj": "dotnet test",
}
_PYTHON_TESTS = ("test_*.py", "*_test.py", "test*/**/test_*.py", "test*/**/*_test.py")
_PYTEST_HOMES = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements*.txt")

_TEMPLATE = """\
# What done means here. `sayso contract lock` proves the checks and fixes this content.
version = {version}

[scope]
write = ["**"]  # narrow this, as in ["src/**", "tests/**"]
protect = []    # files that must stay as they are
# The tests that exist at the lock stay as they are, with their configuration. New test files are welcome.
# To let the agent change one, add it to `protect` with a ! in front.
protect_tests = true

{tests}
# Say what the task must achieve. A check without `keep` must fail now, and pass when the work is done.
# [[check]]
# name = "renamed"
# file = "src/app.py"
# absent = "old_name"
"""
_TESTS = """\
[[check]]
name = "tests"
run = {command}
keep = true  # they pass now and must go on passing; drop this line if the task is to make them pass
"""


def starter_contract(command: str | None) -> str:
    tests = _TESTS.format(command=json.dumps(command or "your test command"))
    commented = "".join(f"# {line}\n" for line in tests.splitlines())
    return _TEMPLATE.format(version=FORMAT_VERSION, tests=tests if command else commented)


def find_test_command(folder: Path) -> str | None:
    """A task runner's own target comes first, since it knows what the tests need."""
    for name, command in (("[Mm]akefile", "make test"), ("[Jj]ustfile", "just test")):
        if _TEST_TARGET.search(_text(folder, name)):
            return command
    if _has_test_script(folder):
        return _first(folder, _NODE_MANAGERS) or "npm test"
    return _first(folder, _BY_FILE) or _python_command(folder)


def _has_test_script(folder: Path) -> bool:
    try:
        return "no test specified" not in parse_json(_text(folder, "package.json"))["scripts"]["test"]
    except (ValueError, KeyError, TypeError):
        return False


def _python_command(folder: Path) -> str | None:
    sample = next((path for glob in _PYTHON_TESTS for path in sorted(folder.glob(glob))), None)
    is_declared = any("pytest" in _text(folder, name) for name in _PYTEST_HOMES)
    if not (is_declared or any(folder.glob("pytest.ini")) or any(folder.glob("conftest.py"))):
        if sample is None:
            return None
        if "TestCase" in _read(sample):
            top = sample.relative_to(folder).parts[:-1][:1]
            return " ".join(["python3 -m unittest", *(f"discover -s {name}" for name in top)])
    return _first(folder, _PYTHON_LAUNCHERS) or "pytest -q"


def _first(folder: Path, commands: dict[str, str]) -> str | None:
    return next((command for glob, command in commands.items() if any(folder.glob(glob))), None)


def _text(folder: Path, glob: str) -> str:
    return "\n".join(map(_read, folder.glob(glob)))


def _read(path: Path) -> str:
    try:
        return decode_text(path.read_bytes()) if path.is_file() else ""
    except OSError:
        return ""
