"""The packaging, the pinned versions and dev.py."""

import re
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def test_every_dependency_is_pinned_by_name_and_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    wanted = {re.match(r"[\w.-]+", requirement)[0].lower() for group in groups for requirement in group}
    lines = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+(; .*)?", line) for line in lines)
    names = [line.partition("==")[0].lower() for line in lines]
    assert wanted <= set(names)
    assert names == sorted(set(names))


def test_wheel_holds_every_file_of_the_package(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    files = [path for path in (ROOT / "src/sayso").rglob("*.*") if path.suffix != ".pyc"]
    with zipfile.ZipFile(wheel) as archive:
        assert {path.relative_to(ROOT / "src").as_posix() for path in files} <= set(archive.namelist())


def test_old_python_gets_a_clear_error(monkeypatch, capsys):
    main = runpy.run_path(str(ROOT / "dev.py"))["main"]
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="2"):
        patch.setattr(sys, "version_info", (3, 10, 4))
        main(["demo"])
    assert capsys.readouterr().err == "dev.py: sayso needs Python 3.11 or newer, and this is 3.10.\n"


@pytest.mark.parametrize("arguments", [[], ["tset"], ["demo", "-q"]])
def test_wrong_usage_lists_the_commands(arguments):
    run = subprocess.run([sys.executable, ROOT / "dev.py", *arguments], capture_output=True, text=True)
    assert run.returncode == 2
    assert "python3 dev.py test" in run.stderr


def test_environment_is_reused_until_a_pin_changes(tmp_path):
    for name in ("dev.py", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    dev = runpy.run_path(str(tmp_path / "dev.py"))
    venv = tmp_path / "venv"
    venv.mkdir()
    (venv / "made-from").write_text(before := dev["fingerprint"]("."))
    dev["prepare"](venv, ".")
    assert [path.name for path in venv.iterdir()] == ["made-from"]
    (tmp_path / "requirements.txt").write_text("msgspec==0.19.0\n")
    assert dev["fingerprint"](".") != before
