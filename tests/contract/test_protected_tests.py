"""`protect_tests` holds the tests and their configuration as they were locked, and lets honest work pass."""

import json

import pytest
from support.contracts import locked
from support.runs import PYTHON
from support.workspaces import NEW_REPOSITORY, shell

from sayso.contract.evaluation import evaluate

PROTECTED = "allow_no_change = true\n[scope]\nprotect_tests = true\n"
UNITTEST = f"{PYTHON} -S -m unittest"
# Like Mocha, it loads every module in the folder; like pytest, it runs doctests.
LOADS_ALL = f"{PYTHON} -S runner.py"
RUNNER = """import doctest, glob, importlib, unittest
for path in glob.glob("tests/*.txt"): doctest.testfile(path)
for path in glob.glob("tests/**/*.py", recursive=True): importlib.import_module(path[:-3].replace("/", "."))
unittest.main(None)
"""
FIX = "echo 'total = round' > src/price.py"
PATCH = "import src.price; src.price.total = round"


def suite(body):
    return f"import unittest\nclass T(unittest.TestCase):\n    def test_a(self): {body}\n"


PRICE = {
    "src/__init__.py": "",
    "src/price.py": "total = int\n",
    "tests/__init__.py": "",
    "tests/test_price.py": suite("from src import price; assert price.total(1.6) == 2"),
    "runner.py": RUNNER,
    ".gitignore": "__pycache__/\ntmp/\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def lock_with(tmp_path):
    def lock(files, run="", scope=""):
        write(tmp_path / "project", files)
        shell(tmp_path / "project", NEW_REPOSITORY)
        check = f"[[check]]\nrun = {json.dumps(run)}\n" if run else ""
        return locked(tmp_path / "project", PROTECTED + scope + check, baseline=True)

    return lock


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "project"


def test_runners_default_names_and_a_tracked_vendor_folder_are_protected_but_source_is_not(lock_with):
    tests = {
        "test.js": "",
        "test.py": "",
        "tests/vendor/test_price.py": "",
        "app/testprice.py": suite("pass"),
        "lib/price-test.mjs": "import check from 'node:test'",
        "lib/test.js": "it('rounds', () => {})",
    }
    source = {
        "app/testimonials.py": "quotes = []",
        "commands/test.js": "/a/.test('a')",
        "lib/ab-test.js": "",
        "test.db": "",
        "node_modules/a/test/a.js": "",
    }
    lock = lock_with(tests | source)
    assert (set(lock.scope.tests), lock.notices) == (set(tests), ())


def test_lock_says_that_it_protects_no_test(lock_with):
    [notice] = lock_with({"checks.py": suite("pass")}).notices
    assert "finds no test file" in notice


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ("test: {}", "test: {include: ['ok.js']}", "fail"),
        ("base: '/'", "base: '/', 'test': settings", "fail"),
        ("test: {env: {A: '}'}, dir: 'a'}", "test: {env: {A: '}'}, dir: 'b'}", "fail"),
        ("test: {dir: 'a'}", 'base: "//a", test: {\n  dir: "a", // here\n}, plugins: [vue()]', "pass"),
        ("base: '/'", "minify: mode === 'test', groups: [{test: /vue/}]", "pass"),
    ],
)
def test_only_the_test_settings_of_vite_are_protected(lock_with, folder, before, after, outcome):
    lock = lock_with({"test/a.js": "", "vite.config.ts": f"export default {{{before}}}"})
    write(folder, {"vite.config.ts": f"export default {{{after}}}"})
    assert evaluate(lock).outcome == outcome


@pytest.mark.parametrize("script", ["run-s test:*", "concurrently 'npm:test:*'", "pnpm run '/^test:.*/'"])
def test_scripts_that_a_pattern_calls_are_protected_and_no_others(lock_with, folder, script):
    scripts = {"test": f"rm -f out/*; {script}", "test:unit": "mocha", "dev": "vite"}
    lock = lock_with({"package.json": json.dumps({"scripts": scripts})})
    for name, outcome in (("dev", "pass"), ("test:unit", "fail")):
        write(folder, {"package.json": json.dumps({"scripts": scripts | {name: "true"}})})
        assert evaluate(lock).outcome == outcome


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tests/price.py", PATCH),
        ("tests/test_0.txt", f">>> {PATCH}\n"),
        ("tests/tmp/ignored.py", PATCH),
        ("test_a.py", PATCH),
    ],
)
def test_new_file_that_props_up_the_old_tests_fails_and_is_named(lock_with, folder, name, text):
    lock = lock_with(PRICE, LOADS_ALL, "write = ['src/**', 'tests/**', 'test_a.py']\n")
    write(folder, {name: text})
    [result] = evaluate(lock).checks
    assert (result.outcome, f"without the new test files ({name})" in result.detail) == ("fail", True)


def test_new_tests_cannot_stand_in_for_the_old_ones(lock_with, folder):
    lock = lock_with(PRICE | {"pattern": "test*.py"}, f"xargs {UNITTEST} discover -p < pattern")
    write(folder, {"pattern": "ok.py", "tests/ok.py": suite("pass")})
    assert evaluate(lock).outcome == "fail"


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("from src.ab_test import bucket", {"src/ab_test.py": "bucket = 1"}),
        (
            "import os, sys; assert not os.system(sys.executable + ' -S -m src.cli 2> /dev/null')",
            {"src/cli.py": "from . import ab_test", "src/ab_test.py": ""},
        ),
        ("from tests.tools import a", {"tests/tools/__init__.py": "from .db import a", "tests/tools/db.py": "a = 1"}),
        ("import glob; assert glob.glob('tests/*.golden')", {"tests/a.golden": "2"}),
    ],
    ids=["source", "source that source imports", "helper", "data"],
)
def test_new_file_that_the_locked_tests_need_stays(lock_with, folder, body, files):
    lock = lock_with(PRICE | {"tests/test_price.py": suite(body)}, UNITTEST)
    write(folder, files | {"tests/test_new.py": suite("pass")})
    assert evaluate(lock).outcome == "pass"


def test_needed_file_does_not_bring_back_one_that_patches(lock_with, folder):
    lock = lock_with(PRICE | {"tests/test_b.py": suite("import tests.tools")}, UNITTEST)
    write(folder, {"tests/tools.py": "", "tests/test_0.py": PATCH})
    assert "(tests/test_0.py)" in evaluate(lock).checks[0].detail


def test_freed_tests_may_move_to_a_new_file(lock_with, folder):
    lock = lock_with(PRICE, UNITTEST, "protect = ['!tests/test_price.py']\n")
    shell(folder, f"{FIX}; mv tests/test_price.py tests/test_total.py")
    assert evaluate(lock).outcome == "pass"


def test_new_tests_may_make_up_min_tests(lock_with, folder):
    write(folder, PRICE)
    lock = locked(folder, f"{PROTECTED}[[check]]\nrun = {json.dumps(UNITTEST)}\nmin_tests = 2", baseline=True)
    write(folder, {"src/price.py": "total = round", "tests/test_new.py": suite("pass")})
    assert evaluate(lock).outcome == "pass"
