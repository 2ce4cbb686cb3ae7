"""Times `sayso hook` beside a bare interpreter, in a temporary home. Exits 1 if a target is missed.

python benchmarks/hooks.py [--runs N] [--files N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HOOK = [str(Path(sys.executable).with_name("sayso")), "hook", "claude-code"]
REQUEST = "Tidy the modules and run the tests."
ANSWER = "I updated `mod0.py` and `mod1.py`.\n\n- All 42 tests pass.\n- The other modules needed no change."
LONG_TRANSCRIPT = 100 * 2**20


def row(role, cwd, block):
    return json.dumps({"type": role, "sessionId": "s", "cwd": str(cwd), "message": {"content": [block]}}) + "\n"


def turn(cwd, calls, request=REQUEST):
    rows = [row("user", cwd, {"type": "text", "text": request})]
    for number, (tool, arguments, output) in enumerate(calls):
        rows.append(row("assistant", cwd, {"type": "tool_use", "id": f"t{number}", "name": tool, "input": arguments}))
        rows.append(row("user", cwd, {"type": "tool_result", "tool_use_id": f"t{number}", "content": output}))
    return "".join([*rows, row("assistant", cwd, {"type": "text", "text": ANSWER})])


def calls_of(cwd, count):
    source = "def add(a, b):\n    return a + b\n" * 40
    looks = [("Read", {"file_path": f"{cwd}/mod0.py"}, source), ("Bash", {"command": "grep -rn add . | head"}, source)]
    edits = [
        ("Edit", {"file_path": f"{cwd}/mod{n}.py", "old_string": "a + b", "new_string": "b + a"}, "ok") for n in (0, 1)
    ]
    return [*(looks * count)[: count - 3], *edits, ("Bash", {"command": "pytest -q"}, "42 passed in 0.31s")]


class Bench:
    def __init__(self, root, runs):
        self.root, self.runs = root, runs
        self.environment = {"HOME": str(root / "home"), "PATH": os.environ["PATH"]}

    def run(self, command, cwd=None, stdin=b""):
        start = time.perf_counter()
        done = subprocess.run(command, cwd=cwd, input=stdin, env=self.environment, capture_output=True, check=True)
        return time.perf_counter() - start, done.stdout

    def hook(self, event, cwd, session="s", **fields):
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(cwd), **fields}
        seconds, reply = self.run(HOOK, stdin=json.dumps(payload).encode())
        if reply.strip() != b"{}":
            sys.exit(f"{event} should have passed in silence, but replied {reply.decode()}")
        return seconds

    def stop(self, cwd, transcript, session="s"):
        return self.hook("Stop", cwd, session, transcript_path=str(transcript), last_assistant_message=ANSWER)

    def best(self, *tasks):
        """The tasks take turns, and the fastest run of each counts: other load can only add time."""
        return [min(times) for times in zip(*([task() for task in tasks] for _ in range(self.runs)), strict=True)]

    def project(self, name):
        folder = self.root / name
        folder.mkdir()
        edit(folder)
        return folder

    def transcript(self, name, text):
        path = self.root / name
        path.write_text(text)
        return path


def edit(folder):
    for number in (0, 1):
        (folder / f"mod{number}.py").write_text(f"def add(a, b):\n    return b + a  # {time.time_ns()}\n")


def hooks(bench):
    cwd = bench.project("small")
    calls = calls_of(cwd, 20)
    tool, arguments, output = calls[0]
    call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": "t0"}
    twenty = bench.transcript("twenty.jsonl", turn(cwd, calls))
    bare, before, after, stop = bench.best(
        lambda: bench.run([sys.executable, "-c", "pass"])[0],
        lambda: bench.hook("PreToolUse", cwd, **call),
        lambda: bench.hook("PostToolUse", cwd, **call, tool_response={"stdout": output}),
        lambda: bench.stop(cwd, twenty),
    )
    yield "before a tool / python -c pass", before, bare, 3
    yield "after a tool / python -c pass", after, bare, 3
    yield "stop, 20 calls / python -c pass", stop, bare, 7


def long_transcript(bench):
    cwd = bench.project("long")
    short, filler = turn(cwd, calls_of(cwd, 3)), turn(cwd, calls_of(cwd, 20), "Go on.")
    alone = bench.transcript("alone.jsonl", short)
    last = bench.transcript("last.jsonl", filler * (LONG_TRANSCRIPT // len(filler)) + short)
    yield "stop after 100 MB / alone", *bench.best(lambda: bench.stop(cwd, last), lambda: bench.stop(cwd, alone)), 2


def large_repository(bench, files):
    def repository(name, count):
        cwd = bench.project(name)
        for number in range(count):
            path = cwd / f"d{number // 100}" / f"f{number}.txt"
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"{number % 100}\n")
        time.sleep(1)  # git reads again any file that is as new as its index
        bench.run(["git", "init", "-q"], cwd)
        bench.run(["git", "add", "."], cwd)
        bench.run(["git", "-c", "user.name=b", "-c", "user.email=b@example.invalid", "commit", "-qm", "Start"], cwd)
        return cwd, bench.transcript(f"{name}.jsonl", turn(cwd, calls_of(cwd, 20)))

    def whole_turn(cwd, transcript):
        start = bench.hook("UserPromptSubmit", cwd, cwd.name, prompt=REQUEST)
        edit(cwd)
        return start + bench.stop(cwd, transcript, cwd.name)

    large, tiny = repository("large", files), repository("tiny", 0)
    in_large, in_tiny, status = bench.best(
        lambda: whole_turn(*large), lambda: whole_turn(*tiny), lambda: bench.run(["git", "status"], large[0])[0]
    )
    yield f"added by {files:,} files / 2 git status", in_large - in_tiny, 2 * status, 1.5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--files", type=int, default=100_000, help="in the large repository; 0 leaves it out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        bench = Bench(Path(root).resolve(), options.runs)
        results = [*hooks(bench), *long_transcript(bench)]
        results += large_repository(bench, options.files) if options.files else []
    for name, seconds, base, target in results:
        figures = f"{seconds * 1000:5.0f} ms / {base * 1000:4.0f} ms = {seconds / base:4.1f}"
        print(f"{name:<40}{figures}  (target {target}){'  MISSED' if seconds > base * target else ''}")
    return any(seconds > base * target for _, seconds, base, target in results)


if __name__ == "__main__":
    sys.exit(main())
