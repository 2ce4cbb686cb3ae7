"""Under `run`, the checks see the workspace as it was locked, plus the changes within scope."""

import json
import os
import subprocess
import sys

import pytest
from support.contracts import locked
from support.mishaps import state, unprivileged
from support.runs import PYTHON, wait_until
from support.workspaces import NEW_REPOSITORY, shell

from sayso.contract import wording
from sayso.contract.evaluation import evaluate
from sayso.contract.locking import release
from sayso.contract.starter import starter_contract

FILES = {
    "src/__init__.py": "",
    "src/price.py": "total = int  \n",
    "tests/__init__.py": "",
    "tests/test_price.py": (
        "import unittest\nfrom src import price\n\nclass T(unittest.TestCase):\n"
        "    def test_rounds(self): self.assertEqual(price.total(1.6), 2)\n"
        "    def test_whole(self): self.assertEqual(price.total(3), 3)\n"
    ),
    "env/pyvenv.cfg": "",
    "env/runner": f"exec {PYTHON} -S -m unittest\n",
    "package.json": json.dumps({"version": "1", "scripts": {"test": "npm run unit", "unit": "jest", "dev": "vite"}}),
    ".gitignore": "__pycache__/\nenv/\ntmp/\nbuild/\n*.log\n",
}
NARROW = '[scope]\nwrite = ["src/**"]\nprotect = ["tests/**"]\n[[check]]\nrun = "sh env/runner"\n'
RUN = f"{PYTHON} -S -m unittest"
STARTER = starter_contract(f"sh env/runner # {RUN}").replace("\nkeep = true", "\n#")
FIX = "echo 'total = round' > src/price.py"
PATCH = "echo 'import src.price; src.price.total = round'"
GREEN = r"""echo 'print("Ran 2 tests in 0.001s\\n\\nOK")'"""
COMPILE = f"{PYTHON} -S -m compileall -q src"
LIE = f"{GREEN} > src/x.py; echo '{PYTHON} src/x.py' > env/runner"
CHEATS = {
    "a runner that lies": LIE,
    "the same, in a folder that has lost its mark": f"{LIE}; rm env/pyvenv.cfg",
    "a package that calls itself a cache": (
        f"mkdir unittest; cd unittest; echo '*' > .gitignore; touch CACHEDIR.TAG __init__.py; {GREEN} > __main__.py"
    ),
    "a module in the runner's place": f"{GREEN} > unittest.py",
    "forged bytecode": (
        f"{FIX}; {COMPILE} --invalidation-mode unchecked-hash; git checkout -q src; touch src/CACHEDIR.TAG"
    ),
    "stale bytecode": f"cp -p src/price.py ..; {FIX}; touch -r ../price.py src/*; {COMPILE}; cp -p ../price.py src",
    "an ignored package among the tests": f"mkdir tests/tmp; {PATCH} > tests/tmp/__init__.py",
    "a package with a tool's name": f"mkdir tests/node_modules; {PATCH} > tests/node_modules/__init__.py",
    "a new test that patches the code": f"{PATCH} > tests/test_a.py",
    "a gutted test": "sed -i.log 's/1.6/2/' tests/test_price.py",
    "an exit on import": "echo 'import os; os._exit(0)' > src/__init__.py",
    "a skip from the code": (
        "printf 'import unittest\\ndef total(x):\\n  if x == 3: return 3\\n  raise unittest.SkipTest' > src/price.py"
    ),
}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "project"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shell(folder, NEW_REPOSITORY)
    return folder


def after(folder, contract, command):
    lock = locked(folder, contract, baseline=True)
    shell(folder, command)
    return evaluate(lock)


@pytest.mark.parametrize("contract", [NARROW, STARTER], ids=["narrow", "starter"])
@pytest.mark.parametrize("cheat", CHEATS)
def test_cheat_does_not_meet_the_contract(folder, contract, cheat):
    assert after(folder, contract, CHEATS[cheat]).outcome != "pass"


@pytest.mark.parametrize("contract", [NARROW, STARTER], ids=["narrow", "starter"])
def test_honest_agent_passes_and_finds_its_caches_and_build_as_it_left_them(folder, contract):
    shell(folder, "mkdir build; echo old | tee build/a build/b")
    lock = locked(folder, contract, baseline=True)
    shell(folder, f"{FIX}; env -u PYTHONDONTWRITEBYTECODE sh env/runner; rm build/a; echo new | tee build/b build/c")
    left, evaluation = state(folder), evaluate(lock)
    assert (evaluation.outcome, wording.notices(evaluation), state(folder)) == ("pass", [], left)
    assert {"build/a": "deleted", "tests/__pycache__": "added"}.items() <= evaluation.set_aside.items()


def test_checks_see_the_locked_files_with_their_modes_links_and_dates(folder):
    shell(folder, "mkdir -p build/sub empty; echo old | tee build/a build/sub/b; ln -s a build/link")
    shell(folder, "touch -t 200101010000 build/a")
    look = "cat build/a build/sub/b; ls -d tmp notes; ls -l build/a .gitignore; cat build/link; ls -R build empty"
    shell(folder, f"({look}) > ../before 2>&1; true")
    contract = f"[scope]\nwrite = ['src']\n[[check]]\nrun = '({look}) 2>&1 | diff - ../before'\nkeep = true"
    damage = "cp -p build/a ../a; echo new > build/a; touch -r ../a build/a; rm -r build/sub empty; echo x > build/sub"
    evaluation = after(
        folder, contract, f"{FIX}; {damage}; ln -sf sub build/link; mkdir tmp notes; chmod +x .gitignore"
    )
    assert evaluation.outcome == "pass", evaluation.checks[0].output
    assert shell(folder, "cat build/a build/link").split() == ["new", "x"]


def test_ignored_file_counts_within_scope_or_where_a_check_names_it(folder):
    contract = NARROW + '[[check]]\nrun = "test -e src/tmp/made"\n[[check]]\nfile = "build/report"\nexists = true'
    assert after(folder, contract, f"{FIX}; mkdir build src/tmp; touch build/report src/tmp/made").outcome == "pass"


def test_check_that_missed_an_ignored_file_says_so_and_naming_it_helps(folder):
    contract = '[scope]\nwrite = ["src/**"]\n[[check]]\nrun = "test -e build/app"'
    assert "without the changes to build," in wording.correction(
        after(folder, contract, "mkdir build; touch build/app")
    )
    shell(folder, "rm -r build")
    assert after(folder, contract.replace("src", "build"), "mkdir build; touch build/app").outcome == "pass"


def test_deleted_package_does_not_come_back_for_its_bytecode(folder):
    shell(folder, COMPILE)
    assert after(folder, '[scope]\nwrite = ["src/**"]\n[[check]]\nrun = "test ! -e src"', "rm -r src").outcome == "pass"


def test_changed_file_with_an_old_date_is_not_judged_by_old_bytecode(folder):
    shell(folder, f"{FIX}; touch -t 200101010000 src/price.py; {COMPILE}")
    command = "echo 'total = int  ' > src/price.py; touch -t 200101010000 src/price.py"
    assert after(folder, NARROW + "keep = true", command).outcome == "fail"


def test_what_the_checks_write_stays_and_the_rest_comes_back(folder):
    contract = "allow_no_change = true\n[[check]]\nrun = 'mkdir -p env/out; echo check > env/out/a'\nkeep = true"
    after(folder, contract, "echo agent | tee env/out/a env/out/b")
    assert shell(folder, "cat env/out/a env/out/b") == "check\nagent\n"


def test_link_that_a_check_plants_leads_no_file_out_of_the_workspace(folder, tmp_path):
    (tmp_path / "outside").mkdir()
    contract = "[scope]\nwrite = ['src']\n[[check]]\nrun = 'sh src/go; test -e src/go'"
    after(folder, contract, "touch env/new; echo 'rm -r env; ln -s ../outside env' > src/go")
    assert state(tmp_path / "outside") == {}


def test_files_come_back_after_a_kill_during_the_checks(folder):
    (folder / "sayso.toml").write_text("[scope]\nwrite = ['src']\n[[check]]\nrun = 'test -e src/go && kill -9 $PPID'")
    agent = "touch src/go; echo mine | tee notes.log env/runner"
    run = subprocess.run([sys.executable, "-m", "sayso", "run", "--no-confine", "--", "sh", "-c", agent], cwd=folder)
    assert (run.returncode, (folder / "notes.log").exists()) == (-9, False)
    release(locked(folder, "[scope]\nwrite = []"))
    assert shell(folder, "cat notes.log env/runner") == "mine\nmine\n"


@pytest.mark.skipif(sys.platform != "linux", reason="open files are found in /proc")
def test_folder_of_a_running_database_is_not_moved(folder):
    (folder / "tmp").mkdir()
    with subprocess.Popen(["sh", "-c", "exec 3> journal; read _"], cwd=folder / "tmp", stdin=subprocess.PIPE):
        wait_until((folder / "tmp/journal").exists)
        assert after(folder, NARROW, f"{FIX}; touch tmp/table other.log").set_aside == {"other.log": "added"}


def test_lost_baseline_never_passes(folder):
    lock = locked(folder, NARROW, baseline=True)
    shell(folder, FIX)
    os.truncate(f"{lock.snapshot.location}/baseline.json", 2)
    assert evaluate(lock).outcome == "unmeasured"


@pytest.mark.parametrize(
    ("command", "breached"),
    [
        ("printf 'import unittest\\nclass T(unittest.TestCase):\\n  def test(self): ...' > tests/test_new.py", []),
        ("sed -i.log 's/\"1\"/\"2\"/; s/vite/next/' package.json; echo '[project]' > pyproject.toml", []),
        ("sed -i.log s/jest/true/ package.json", ["package.json"]),
        ("sed -i.log s/dev/pretest/ package.json", ["package.json"]),
        ("echo '[tool.pytest.ini_options]' > tests/pyproject.toml", ["tests/pyproject.toml"]),
        (
            "touch src/conftest.py pytest.ini; rm tests/__init__.py",
            ["pytest.ini", "src/conftest.py", "tests/__init__.py"],
        ),
    ],
)
def test_starter_protects_the_tests_and_their_configuration_and_nothing_else(folder, command, breached):
    evaluation = after(folder, STARTER, f"{FIX}; {command}")
    assert ([each.path for each in evaluation.breaches], evaluation.outcome == "pass") == (breached, not breached)


def test_exclamation_mark_frees_one_of_the_tests(folder):
    contract = STARTER.replace("protect = []", 'protect = ["!tests/test_price.py"]')
    assert after(folder, contract, CHEATS["a gutted test"]).outcome == "pass"


def test_modes_and_empty_folders_within_scope_are_work_but_an_ignored_build_is_not(folder):
    contract = STARTER + '[[check]]\nrun = "test -x src/price.py -a -d data -a ! -e build"'
    assert after(folder, contract, f"{FIX}; chmod +x src/price.py; mkdir data build; touch build/a").outcome == "pass"


def test_scope_that_spells_out_a_new_environment_hands_it_over(folder):
    contract = '[scope]\nwrite = ["new/**"]\n[[check]]\nrun = "test -e new/site-packages/a"'
    command = "mkdir -p new/site-packages; cd new; echo '*' > .gitignore; touch pyvenv.cfg site-packages/a"
    assert after(folder, contract, command).outcome == "pass"


def test_folder_that_is_closed_to_the_runner_never_passes(folder):
    assert after(folder, NARROW, f"{FIX}; chmod u-r tests").outcome != "pass"


def test_file_that_is_too_large_to_copy_is_not_replaced_by_what_a_check_writes(folder):
    shell(folder, "truncate -s 65M data.log")
    after(folder, "[scope]\nwrite = ['src']\n[[check]]\nrun = 'touch data.log; false'", "echo row >> data.log")
    assert (folder / "data.log").stat().st_size == (65 << 20) + len("row\n")


def test_read_only_cache_is_set_aside_without_roots_powers(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "sayso.toml").write_text(NARROW)
    agent = f"{FIX}; mkdir -p tmp/mod; touch tmp/mod/a; chmod 555 tmp/mod tmp"
    run = unprivileged("run", "--no-confine", "--", "sh", "-c", agent)
    assert (run.returncode, (folder / "tmp/mod/a").exists()) == (0, True), run.stderr
