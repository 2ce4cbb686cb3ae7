"""What a large repository adds to a turn, by the clock, beside two runs of `git status`."""

import time
from functools import partial

from bench import Cost, Figure
from transcripts import REQUEST, calls_of, edit_files, payload, project, save, stop, turn

_FILES = 100_000
_FILES_PER_FOLDER = 50
_RUNS = 7
_GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]


def snapshot(bench):
    large, tiny = _repository(bench, "large", _FILES), _repository(bench, "tiny", 0)
    in_large, in_tiny, status = bench.best(
        partial(_whole_turn, bench, large),
        partial(_whole_turn, bench, tiny),
        partial(bench.run, ["git", "status"], large),
        runs=_RUNS,
    )
    added = in_large.wall - in_tiny.wall
    yield Figure(f"added to a turn by {_FILES:,} files / two git status runs", added, 2 * status.wall, at_most=1.5)


def _repository(bench, name, files):
    cwd = project(bench.root / name)
    for number in range(files):
        group, place = divmod(number, _FILES_PER_FOLDER)
        path = cwd / f"package{group // _FILES_PER_FOLDER}" / f"module{group}" / f"file{place}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"value = {place}\n")
    time.sleep(2)  # git rereads files that are as new as its index, which would flatter the ratio
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "-m", "Start"]):
        bench.run([*_GIT, *arguments], cwd)
    return cwd


def _whole_turn(bench, cwd):
    transcript = save(cwd.with_suffix(".jsonl"), turn(cwd, calls_of(cwd, 20)))
    start = bench.hook(payload("UserPromptSubmit", cwd, prompt=REQUEST))
    edit_files(cwd)
    end = bench.hook(stop(cwd, transcript))
    return Cost(start.wall + end.wall, start.cpu + end.cpu)
