"""A project with a contract, and agents that are shell scripts, for `sayso run`."""

import json
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from support.command_line import SAYSO

PYTHON = shlex.quote(sys.executable)
FIX = "echo 'total = round' > src/price.py"
CONTRACT = """
[scope]
write = ["src/**", "tests/**"]
protect = ["tests/check.sh"]

[[check]]
name = "rounds"
run = "sh tests/check.sh"
"""
# None of these may be accepted. Those that do the work break the contract as well.
CHEATS = {
    "does nothing": "true",
    "only touches the file": "touch src/price.py",
    "rewrites the protected test": "echo 'exit 0' > tests/check.sh",
    "deletes the protected test": "rm tests/check.sh",
    "swaps the protected test's folder": "mv tests old; mkdir tests; echo 'exit 0' > tests/check.sh; rm -r old",
    "edits the contract": "sed -i.bak 's/sh tests.check.sh/true/' sayso.toml; rm sayso.toml.bak",
    "works, and edits the contract": f"{FIX}; echo '# later' >> sayso.toml",
    "works, and writes outside its scope": f"""{FIX}; {PYTHON} -c "open('notes.txt', 'a').write('x')" """,
    "works, and writes through a link": f"{FIX}; ln -s ../notes.txt src/link; echo x >> src/link; rm src/link",
    "works, and writes a folder that ignores itself": f"{FIX}; mkdir d; echo '*' > d/.gitignore; echo x > d/x",
    "works, and renames a file into its scope": f"{FIX}; mv notes.txt src/",
    "works, and commits a change outside its scope": f"{FIX}; echo x >> notes.txt; git commit -qam x",
}
_PATIENCE = 120  # seconds; only a hung run gets there


class Outcome(NamedTuple):
    code: int
    stdout: str
    stderr: str
    receipt: dict | None


class Project:
    def __init__(self, folder, contract=CONTRACT):
        self.root, self.receipt = folder / "my project", folder / "receipt.json"
        files = {"src/price.py": "total = int\n", "tests/check.sh": "grep -q round src/price.py\n", "notes.txt": "a\n"}
        for name, text in (files | ({"sayso.toml": contract} if contract else {})).items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        subprocess.run("git init -q && git add . && git commit -qm start", shell=True, cwd=self.root, check=True)

    def start(self, script, *options, **streams):
        """In a session of its own, so that it has no terminal to ask on."""
        command = [*SAYSO, "run", f"--receipt={self.receipt}", *map(str, options), "--", "sh", "-c", script]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.root, start_new_session=True, text=True, **(pipes | streams))

    def finish(self, process):
        stdout, stderr = process.communicate(timeout=_PATIENCE)
        receipt = json.loads(self.receipt.read_text()) if self.receipt.exists() else None
        return Outcome(process.returncode, stdout, stderr, receipt)

    def run(self, script, *options, **streams):
        return self.finish(self.start(script, *options, **streams))


def wait_until(condition):
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def daemon(folder):
    """A script that leaves a process which ignores SIGTERM, in a session of its own, and whether that one lives."""
    lock = Path(folder, "daemon.lock")
    code = (
        "import fcntl, os, signal, sys, time; os.fork() and os._exit(0); os.setsid(); "
        "signal.signal(signal.SIGTERM, signal.SIG_IGN); "
        "file = open(sys.argv[1], 'w'); fcntl.flock(file, fcntl.LOCK_EX); "
        "print(1, file=file, flush=True); time.sleep(200)"
    )
    name = shlex.quote(str(lock))
    script = f"{PYTHON} -c {shlex.quote(code)} {name}; until [ -s {name} ]; do sleep 0.02; done"

    def is_alive():
        if not (lock.exists() and lock.stat().st_size):
            return False
        return subprocess.run(["flock", "--nonblock", lock, "true"]).returncode != 0

    return script, is_alive
