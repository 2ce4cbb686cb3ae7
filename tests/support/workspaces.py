"""Real folders and repositories, and an agent whose calls really run in them."""

import subprocess

from support.rows import Claude, lines

from sayso.readers import read_bytes
from sayso.verdicts import judge_last_turn
from sayso.workspace import Snapshot, load_snapshot, take_snapshot, witness

COMMIT = "git add -A && git commit -qm work"
NEW_REPOSITORY = f"git init -qb main && {COMMIT}"
APP = "TIMEOUT = 10\n\n\ndef legacy():\n    return TIMEOUT\n"


def shell(folder, command):
    return subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True, text=True).stdout


def make_folder(path, setup=NEW_REPOSITORY):
    (path / "src").mkdir(parents=True)
    (path / "src/app.py").write_text(APP)
    (path / "notes.md").write_text("notes\n")
    (path / ".gitignore").write_text("out/\n")
    shell(path, setup)
    return path


def watch(folder, state, **options):
    """A witness whose snapshot has been through its file, as it is between two hooks."""
    snapshot = take_snapshot(str(folder), str(state), 60, **options)
    assert isinstance(snapshot, Snapshot), snapshot
    return witness(str(folder), load_snapshot(snapshot.location), budget_seconds=60)


class Agent:
    def __init__(self, folder):
        self.folder = folder
        self.rows = []
        self.disk = None

    def asked(self, request="Make the change."):
        self.rows.append(Claude.user(request, cwd=str(self.folder)))
        self.disk = watch(self.folder, self.folder.parent / "state")
        return self

    def runs(self, command):
        run = subprocess.run(command, shell=True, cwd=self.folder, capture_output=True, text=True)
        failure = f"Exit code {run.returncode}\n" if run.returncode else ""
        return self.is_told("Bash", {"command": command}, failure + run.stdout + run.stderr, error=bool(failure))

    def writes(self, path, content):
        (self.folder / path).write_text(content)
        return self.is_told("Write", {"file_path": str(self.folder / path), "content": content})

    def is_told(self, tool, arguments, output="Done.", error=False):
        """A receipt, with nothing behind it."""
        id, cwd = f"c{len(self.rows)}", str(self.folder)
        self.rows += [Claude.calls(id, tool, arguments, cwd=cwd), Claude.result(id, output, error, cwd=cwd)]
        return self

    def says(self, message):
        """The reasons of the findings."""
        self.rows.append(Claude.says(message))
        self.result = judge_last_turn(read_bytes(lines(*self.rows)), witness=self.disk)
        return [finding.reason for finding in self.result.findings]

    def gets(self, message):
        """The verdict on the turn."""
        self.says(message)
        return self.result.verdict
