import subprocess
import sys
from importlib.metadata import version

import pytest
from support.command_line import sayso

from sayso.cli.commands import COMMANDS


def modules_after(code):
    program = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    return set(run.stdout.splitlines()[-1].split())


def test_version():
    run = sayso("--version")
    assert (run.returncode, run.stdout) == (0, f"sayso {version('sayso')}\n")


@pytest.mark.parametrize("name", ["hook", *(name for name, _, _ in COMMANDS)])
def test_command_is_listed_and_has_help_of_its_own(name):
    assert f"\n    {name}" in sayso("--help").stdout
    assert sayso(name, "--help").stdout.startswith(f"usage: sayso {name} ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a command: audit, check"),
        (["chekc"], "'chekc'; did you mean check?"),
        (["--bad\x1b[2J"], r"--bad\x1b[2J"),
        (["check"], "FILE"),
        (["check", "--jsn", "a"], "--jsn"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(arguments, cause):
    run = sayso(*arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_entry_point_imports_nothing_else():
    assert modules_after("import sayso.cli") - modules_after("pass") == {"sayso", "sayso.cli"}


def test_only_the_chosen_command_is_imported():
    modules = modules_after("from sayso.cli import main; main(['check', '--json', 'missing'])")
    assert modules & {module for _, module, _ in COMMANDS} == {"sayso.cli.commands.check"}
    assert "rich" not in modules
