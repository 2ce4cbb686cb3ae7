"""Times a turn's snapshot and comparison beside two runs of `git status`.

python benchmarks/snapshot.py [FILES]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sayso.workspace import Snapshot, discard_snapshot, load_snapshot, take_snapshot, witness

TARGET = 1.5
ROUNDS = 9
FILES_PER_FOLDER = 50


def git(folder: Path, *arguments: str) -> None:
    settings = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]
    subprocess.run(["git", *settings, *arguments], cwd=folder, check=True, capture_output=True)


def make_repository(folder: Path, files: int) -> None:
    for number in range(files):
        group, place = divmod(number, FILES_PER_FOLDER)
        parent = folder / f"package{group // FILES_PER_FOLDER}" / f"module{group}"
        if place == 0:
            parent.mkdir(parents=True)
        (parent / f"file{place}.py").write_text(f"value = {place}\n")
    time.sleep(2)  # git rereads files that are as new as its index, which would flatter the ratio
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "start"]):
        git(folder, *arguments)
    time.sleep(2)


def time_status(folder: Path) -> float:
    start = time.perf_counter()
    git(folder, "status")
    git(folder, "status")
    return time.perf_counter() - start


def time_turn(folder: Path, state: Path) -> float:
    start = time.perf_counter()
    taken = take_snapshot(str(folder), str(state), 60)
    assert isinstance(taken, Snapshot), taken
    (folder / "package0/module0/file0.py").write_text(f"value = {start}\n")
    loaded = load_snapshot(taken.location)
    assert isinstance(loaded, Snapshot), loaded
    assert witness(str(folder), loaded).changes() == {"package0/module0/file0.py": "modified"}
    discard_snapshot(taken.location)
    return time.perf_counter() - start


def main(files: int) -> int:
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    with tempfile.TemporaryDirectory() as scratch:
        folder, state = Path(scratch, "work"), Path(scratch, "state")
        make_repository(folder, files)
        rounds = [(time_status(folder), time_turn(folder, state)) for _ in range(ROUNDS)]
    status, turn = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"{files:,} files, median of {ROUNDS} rounds")
    print(f"two git status runs      {status * 1000:6.0f} ms")
    print(f"snapshot and comparison  {turn * 1000:6.0f} ms")
    print(f"ratio                    {turn / status:6.2f} (target: under {TARGET})")
    return 0 if turn / status < TARGET else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
