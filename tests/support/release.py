"""The files of the first release, out of git's history."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASE = "a3e938540c323cc8357d7782ffa18c64266f7f1e"


def released_text(path):
    return _git("show", f"{RELEASE}:{path}").decode()


def released_names(folder):
    return _git("ls-tree", "--name-only", RELEASE, f"{folder}/").decode().splitlines()


def unpack_release(folder):
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=_git("archive", RELEASE), check=True)
    return folder


def _git(*arguments):
    run = subprocess.run(["git", "-c", f"safe.directory={ROOT}", *arguments], cwd=ROOT, capture_output=True)
    advice = f"this test needs commit {RELEASE[:7]}; in a shallow clone, run `git fetch --unshallow`"
    assert run.returncode == 0, f"{advice}. git said: {run.stderr.decode()}"
    return run.stdout
