"""Runs sayso from a clone, with nothing installed but Python and git.

    python3 dev.py demo                judge the bundled transcripts
    python3 dev.py lane-demo           take one task through the lane, with a scripted agent
    python3 dev.py test [PYTEST_ARGS]  run the tests, except those in tests/e2e, tests/frameworks and tests/lane
    python3 dev.py test -m slow        run the few of them that start many processes, which are otherwise left out
    python3 dev.py lane [PYTEST_ARGS]  run those in tests/lane, with real workers; docs/lane.md tells of Postgres
    python3 dev.py e2e [PYTEST_ARGS]   run those in tests/e2e, with real agent hosts from npm
    python3 dev.py frameworks [ARGS]   run those in tests/frameworks: the adapters, the examples and the docs' snippets
    python3 dev.py lint                run ruff, mypy and import-linter

Each command keeps a virtual environment in .venvs/, with the versions in requirements.txt.
e2e also needs npm and tmux. It keeps its hosts and Node 22 in .venvs/hosts, unless $SAYSO_TEST_HOSTS names a folder
with them in bin/.
Its page tests need Chromium, on PATH or in $SAYSO_TEST_CHROMIUM, and nginx. frameworks needs Node too.
Its tests of a real model server keep llama.cpp, which micromamba installs, and a tiny model in .venvs/llama, unless
$SAYSO_TEST_LLAMA names a folder with bin/llama-server and tiny.gguf.
"""

# Only syntax that Python 3.6 knows, so that an old Python gets as far as the error message.

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST_PYTHON = (3, 11)
BUILD_TOOLS = ["hatchling", "editables"]
# Their install scripts put the platform's program in place. Other packages' scripts would compile unused parts.
HOSTS_WITH_SETUP = ["@anthropic-ai/claude-code", "node", "opencode-ai"]
LLAMA = "llama.cpp=9222=cpu*"
FRAMEWORKS = "claude-agent-sdk,langchain,openai-agents,pydantic-ai"
# Many tests wait for a process, so one worker more than there are cores keeps them busy. A later `-n 0` overrides it.
PARALLEL = ["-n", str(min(os.cpu_count() or 1, 8) + 1), "--dist=worksteal"]
OTHER_TIERS = ["--ignore=tests/e2e", "--ignore=tests/frameworks", "--ignore=tests/lane"]

# Command: what it installs, and the programs that it runs.
COMMANDS = {
    "demo": (".", [["sayso", "demo"]]),
    "test": (".[test,lane]", [["pytest", *PARALLEL, "-m", "not slow", *OTHER_TIERS]]),
    "lane-demo": (".[lane]", [["sayso", "task", "demo"]]),
    "lane": (".[test,lane]", [["pytest", "--override-ini=testpaths=tests/lane"]]),
    "e2e": (".[test,lane,browser]", [["pytest", "--override-ini=testpaths=tests/e2e"]]),
    "frameworks": (f".[test,lint,{FRAMEWORKS}]", [["pytest", "--override-ini=testpaths=tests/frameworks"]]),
    "lint": (
        ".[lint,lane]",
        [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports", "--no-logo"]],
    ),
}


def main(arguments):
    if sys.version_info < OLDEST_PYTHON:
        fail("sayso needs Python {}.{} or newer, and this is {}.{}.".format(*OLDEST_PYTHON, *sys.version_info))
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    name, rest = (arguments[0], arguments[1:]) if arguments else (None, [])
    if name not in COMMANDS or (rest and name not in ("test", "lane", "e2e", "frameworks")):
        fail(f"unknown command or arguments.\n\n{__doc__}")
    target, programs = COMMANDS[name]
    scripts = prepare(ROOT / ".venvs" / name, target)
    if name == "e2e" and not os.environ.get("SAYSO_TEST_HOSTS"):
        prepare_hosts(ROOT / ".venvs" / "hosts")
    if name == "e2e" and not os.environ.get("SAYSO_TEST_LLAMA"):
        prepare_llama(ROOT / ".venvs" / "llama", scripts)
    codes = [run(scripts, program + rest) for program in programs]
    return next((code for code in codes if code), 0)


def prepare(venv, target):
    """Makes the environment unless it is up to date, and returns its folder of programs."""
    scripts = venv / ("Scripts" if os.name == "nt" else "bin")
    stamp = venv / "made-from"
    wanted = fingerprint(target)
    if stamp.is_file() and stamp.read_text() == wanted:
        return scripts
    print(f"Setting up {venv.relative_to(ROOT)} ...", file=sys.stderr, flush=True)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(venv)]):
        fail("could not make a virtual environment. On Debian and Ubuntu, that needs the package python3-venv.")
    install = ["python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", "requirements.txt"]
    # An isolated build would take the newest build tools instead of the pinned ones.
    if run(scripts, install + BUILD_TOOLS) or run(scripts, [*install, "--no-build-isolation", "-e", target]):
        fail("pip could not install the packages; its message is above.")
    stamp.write_text(wanted)  # last, so that an interrupted setup is done again
    return scripts


def prepare_hosts(folder):
    """Installs the pinned agent hosts in a folder of their own, unless they are there."""
    pins = (ROOT / "tests" / "e2e" / "hosts.txt").read_text()
    stamp = folder / "made-from"
    if stamp.is_file() and stamp.read_text() == pins:
        return
    if not shutil.which("npm"):
        fail("the tests in tests/e2e need Node 20 or newer, with npm.")
    print(f"Setting up {folder.relative_to(ROOT)} ...", file=sys.stderr, flush=True)
    shutil.rmtree(folder, ignore_errors=True)
    npm = ["npm", "--global", "--prefix", str(folder), "--no-audit", "--no-fund", "--loglevel=error"]
    install = [*npm, "install", "--ignore-scripts", *pins.split()]
    if subprocess.call(install) or subprocess.call([*npm, "rebuild", *HOSTS_WITH_SETUP]):
        fail("npm could not install the hosts; its message is above.")
    stamp.write_text(pins)


def prepare_llama(folder, scripts):
    """Installs llama-server and converts a tiny model for it. Without them, only the tests that use them fail."""
    pins, converter = ROOT / "tests" / "e2e" / "llama.txt", ROOT / "tests" / "support" / "tiny_model.py"
    stamp, wanted = folder / "made-from", LLAMA + pins.read_text() + converter.read_text()
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    if not shutil.which("micromamba"):
        print("dev.py: micromamba is missing, so the tests that need llama-server will fail.", file=sys.stderr)
        return
    print(f"Setting up {folder.relative_to(ROOT)} ...", file=sys.stderr, flush=True)
    shutil.rmtree(folder, ignore_errors=True)
    python, tools = str(scripts / "python"), str(folder / "converter")
    known = str(ROOT / "requirements.txt")
    steps = [
        ["micromamba", "create", "--yes", "--quiet", "--prefix", str(folder), "--channel", "conda-forge", LLAMA],
        [python, "-m", "pip", "install", "-qq", "--no-compile", "--target", tools, "-r", str(pins), "-c", known],
        ["env", f"PYTHONPATH={tools}", python, "-P", str(converter), str(folder / "tiny.gguf")],
    ]
    if not any(subprocess.call(step) for step in steps):
        stamp.write_text(wanted)


def fingerprint(target):
    """Changes with anything that an environment depends on, its own location included."""
    lists = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt")]
    return hashlib.sha256(repr([sys.version, sys.base_prefix, ROOT, BUILD_TOOLS, target, lists]).encode()).hexdigest()


def run(scripts, command):
    program = shutil.which(command[0], path=str(scripts))
    if program is None:
        fail(f"{command[0]} is missing. Delete {scripts.parent} and try again.")
    path = os.pathsep.join([str(scripts), os.environ.get("PATH", os.defpath)])
    return subprocess.call([program, *command[1:]], cwd=ROOT, env={**os.environ, "PATH": path})


def fail(message):
    print(f"dev.py: {message}", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
