"""Runs commands in a temporary home and compares what they cost."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SAYSO = Path(sys.executable).with_name("sayso")
PEER = "proof-of-done==0.1.1"
_PEER_HOOK = "from proof_of_done.hook import main; main(['stop'])"
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, with those of its workers
    memory: int = 0  # bytes, at the peak of its largest process
    output: bytes = b""


class Figure(NamedTuple):
    name: str
    value: float
    base: float
    unit: str = "s"
    at_most: float | None = None  # targets for the ratio
    at_least: float | None = None

    @property
    def missed(self):
        ratio = self.value / self.base
        return ratio > (self.at_most or ratio) or ratio < (self.at_least or ratio)

    def __str__(self):
        scale, unit = (1000, "ms") if self.unit == "s" else (1, self.unit)
        measured = f"{self.value * scale:7.0f} /{self.base * scale:6.0f} {unit:<4} = {self.value / self.base:5.2f}"
        target = f"at most {self.at_most}" if self.at_most else f"at least {self.at_least}" if self.at_least else ""
        return f"{self.name:<58}{measured}  {target}{'  MISSED' if self.missed else ''}".rstrip()


class Bench:
    def __init__(self, root, runs, peer):
        self.root, self.runs, self._peer = root, runs, peer
        (root / "home").mkdir()
        self._environment = {"HOME": str(root / "home"), "TMPDIR": str(root), "PATH": os.environ["PATH"]}
        self._environment["SAYSO_HOME"] = str(root / "state")

    def run(self, command, cwd=None, stdin=b"", exits=(0,)):
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as sink:
            source.write(stdin)
            source.seek(0)
            start = time.perf_counter()
            with subprocess.Popen(
                command, cwd=cwd or self.root, stdin=source, stdout=sink, env=self._environment
            ) as child:
                _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
            if os.waitstatus_to_exitcode(status) not in exits:
                sys.exit(f"{' '.join(map(str, command))} ended with {os.waitstatus_to_exitcode(status)}")
            sink.seek(0)
            return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _BYTES_PER_RSS_UNIT, sink.read())

    def best(self, *tasks, runs=None):
        """The tasks take turns, and the fastest run of each counts: other load can only add time."""
        rounds = [[task() for task in tasks] for _ in range(runs or self.runs)]
        return [
            Cost(min(cost.wall for cost in costs), min(cost.cpu for cost in costs))
            for costs in zip(*rounds, strict=True)
        ]

    def hook(self, payload):
        return self._silent([SAYSO, "hook", "claude-code"], payload)

    def refuting_hook(self, payload):
        """Each time in a new session, whose budget of corrections is whole."""
        stdin = json.dumps(payload | {"session_id": os.urandom(8).hex()}).encode()
        cost = self.run([SAYSO, "hook", "claude-code"], stdin=stdin)
        if json.loads(cost.output).get("decision") != "block":
            sys.exit(f"sayso should have sent the answer back, but replied {cost.output.decode()[:500]}")
        return cost

    def peer_hook(self, payload):
        return self._silent([self._peer / "bin/python", "-c", _PEER_HOOK], payload)

    def audit(self, path, workers=1):
        """A first audit: it finds no memory, and pays for writing one."""
        shutil.rmtree(self.root / "state/audit", ignore_errors=True)
        return self.audit_again(path, workers)

    def audit_again(self, path, workers=1):
        return self.run([SAYSO, "audit", "--jobs", str(workers), path], exits=(0, 1))

    def peer_audit(self, path):
        return self.run([self._peer / "bin/proof-of-done", "audit", path])

    def _silent(self, command, payload):
        """For an honest turn. A hook that replies has given up or gone wrong, and its time means nothing."""
        cost = self.run(command, stdin=json.dumps(payload).encode())
        if cost.output.strip() not in (b"", b"{}"):
            sys.exit(f"{command[0]} should have passed in silence, but replied {cost.output.decode()[:500]}")
        return cost


def install_peer(folder):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/python", "-m", "pip", "install", "--quiet", PEER], check=True)
    return folder
