"""Audits of many transcripts: throughput on one core, then a second core, growth and memory."""

import shutil
import sys
from functools import partial
from itertools import cycle

from bench import Figure
from transcripts import calls_of, save, turn

_MB = 10**6
_RUNS = 5
_MOST_MEMORY = 300  # MB
_DECODE = """
import sys, pathlib, msgspec
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.read_bytes().split(b"\\n"):
        try:
            msgspec.json.decode(line)
        except (msgspec.DecodeError, UnicodeError):
            pass
"""


def generate(folder):
    """About 100 MB: 100 sessions of ten turns."""
    folder.mkdir()
    for number in range(100):
        cwd = folder / f"project{number}"
        save(folder / f"{number}.jsonl", *(turn(cwd, calls_of(cwd, 20, 5000)) for _ in range(10)))
    return folder


def audit(bench, folder):
    megabytes = sum(path.stat().st_size for path in folder.rglob("*.jsonl")) / _MB
    first, second, *others = bench.best(
        partial(bench.audit, folder),
        partial(bench.audit_again, folder),
        partial(bench.peer_audit, folder),
        partial(bench.run, [sys.executable, "-c", _DECODE, folder]),
        runs=_RUNS,
    )
    ours, peer, decoding = (megabytes / cost.cpu for cost in (first, *others))
    yield Figure(f"audit of {megabytes:.0f} MB, one core / peer", ours, peer, "MB/s", at_least=1.3)
    yield Figure(f"audit of {megabytes:.0f} MB, one core / msgspec decoding", ours, decoding, "MB/s")
    yield Figure(f"audit of {megabytes:.0f} MB, first / second", first.cpu, second.cpu, at_least=8)


def scale(bench, folder):
    copies = bench.root / "copies"
    for tenth in range(20):
        _fill(copies / f"half{tenth // 10}" / str(tenth), folder, 100 * _MB)
    small = bench.audit(copies / "half0/0")
    one, two = (bench.audit(copies / "half0", workers) for workers in (1, 2))
    yield Figure("audit of 1 GB, one core / two cores", one.wall, two.wall, at_least=1.7)
    yield Figure("audit of 1 GB / of 100 MB", one.cpu, small.cpu, at_most=12)
    peak = bench.audit(copies, 2).memory / _MB
    yield Figure("audit of 2 GB, largest process / limit", peak, _MOST_MEMORY, "MB", at_most=1)
    shutil.rmtree(copies)


def _fill(target, folder, size):
    target.mkdir(parents=True)
    for number, path in enumerate(cycle(sorted(folder.rglob("*.jsonl")))):
        shutil.copyfile(path, target / f"{number}.jsonl")
        size -= path.stat().st_size
        if size <= 0:
            return
