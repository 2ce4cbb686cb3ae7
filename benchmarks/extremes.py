"""One very long turn and one very long message, by processor time."""

from functools import partial

from bench import Figure
from transcripts import ANSWER, calls_of, long_work, project, save, stop, turn

_RUNS = 3
_OUTPUT_BYTES = 13_000  # makes 50 MB of 5,000 calls


def extremes(bench):
    cwd = project(bench.root / "extreme")
    yield from _compare(bench, cwd, "5,000 calls", [(long_work(cwd, n, _OUTPUT_BYTES), ANSWER) for n in (5000, 500)])
    messages = ["\n\n".join([ANSWER] * (size // len(ANSWER))) for size in (100_000, 10_000)]
    yield from _compare(bench, cwd, "a 100 KB message", [(calls_of(cwd, 20), message) for message in messages])


def _compare(bench, cwd, name, turns):
    """`turns` holds the calls and the answer of the whole input, and of a tenth of it."""
    paths = [save(bench.root / f"extreme{n}.jsonl", turn(cwd, *each)) for n, each in enumerate(turns)]
    stops = [stop(cwd, path, answer) for path, (_, answer) in zip(paths, turns, strict=True)]
    ways = [("audit of", bench.audit, bench.peer_audit, paths), ("stop after", bench.hook, bench.peer_hook, stops)]
    for way, ours, peers, (whole, tenth) in ways:
        large, small, peer = bench.best(partial(ours, whole), partial(ours, tenth), partial(peers, whole), runs=_RUNS)
        yield Figure(f"{way} {name} / peer", large.cpu, peer.cpu, at_most=1)
        yield Figure(f"{way} {name} / a tenth of it", large.cpu, small.cpu, at_most=12)
