"""Hooks, by the clock: the agent waits for each."""

import sys
from functools import partial

from bench import Figure
from transcripts import calls_of, history, payload, project, save, stop, turn

_LONG_TRANSCRIPT = 100 * 10**6
_REFUTING_RUNS = 5  # one that reads all of the transcript takes seconds


def hooks(bench):
    yield from _ordinary_turn(bench)
    yield from _after_long_transcript(bench)
    yield from _refuting_after_long_transcript(bench)


def _ordinary_turn(bench):
    cwd = project(bench.root / "ordinary")
    tool, arguments, output = calls_of(cwd, 20)[0]
    call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": "toolu_0"}
    twenty, tenfold = (stop(cwd, save(cwd.with_name(f"{n}.jsonl"), turn(cwd, calls_of(cwd, n)))) for n in (20, 200))
    bare, before, after, ours, peer, longer = bench.best(
        partial(bench.run, [sys.executable, "-c", "pass"]),
        partial(bench.hook, payload("PreToolUse", cwd, **call)),
        partial(bench.hook, payload("PostToolUse", cwd, **call, tool_response={"stdout": output})),
        partial(bench.hook, twenty),
        partial(bench.peer_hook, twenty),
        partial(bench.hook, tenfold),
    )
    yield Figure("hook before a tool / python -c pass", before.wall, bare.wall, at_most=3)
    yield Figure("hook after a tool / python -c pass", after.wall, bare.wall, at_most=3)
    yield Figure("stop after 20 calls / python -c pass", ours.wall, bare.wall, at_most=6)
    yield Figure("stop after 20 calls / peer", ours.wall, peer.wall, at_most=0.8)
    yield Figure("stop after 200 calls / after 20", longer.wall, ours.wall, at_most=12)


def _after_long_transcript(bench):
    cwd = project(bench.root / "long")
    earlier, short = history(cwd, _LONG_TRANSCRIPT), list(turn(cwd, calls_of(cwd, 3)))
    last, alone = bench.best(
        partial(bench.hook, stop(cwd, save(bench.root / "last.jsonl", earlier, short))),
        partial(bench.hook, stop(cwd, save(bench.root / "alone.jsonl", short))),
    )
    yield Figure("stop at the end of 100 MB / the turn alone", last.wall, alone.wall, at_most=2)


def _refuting_after_long_transcript(bench):
    """The turn itself contradicts one answer. The other is false only if no call in the whole history did it."""
    cwd = project(bench.root / "refuted")
    earlier = list(history(cwd, _LONG_TRANSCRIPT))
    red = [("Bash", {"command": "pytest -q"}, "2 failed, 40 passed in 0.31s")]
    for name, answer in (("a red run", "All tests pass."), ("absence", "I pushed to main.")):
        short = list(turn(cwd, red, answer, "Run the tests and push to main."))
        last, alone = bench.best(
            partial(bench.refuting_hook, stop(cwd, save(bench.root / "last.jsonl", earlier, short), answer)),
            partial(bench.refuting_hook, stop(cwd, save(bench.root / "alone.jsonl", short), answer)),
            runs=min(bench.runs, _REFUTING_RUNS),
        )
        yield Figure(f"stop refuted by {name} after 100 MB / the turn alone", last.wall, alone.wall, at_most=2)
