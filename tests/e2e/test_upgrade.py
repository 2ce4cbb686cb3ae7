"""Nothing released breaks: what the first release stored is used by the current code, installed over it."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urljoin

from support.approvals import APPROVER, Inbox, post
from support.command_line import answers
from support.lane import Card, until
from support.live import LIE, Session, step
from support.release import ROOT, unpack_release

# Taken before the fresh HOME is set, since pip's own settings may say where packages come from.
PIP_ENVIRONMENT = dict(os.environ)
CONTRACT = 'scope.write = ["report.md"]\n[[check]]\nfile = "report.md"\ncontains = "done"\n'


class Machine:
    """A home, and one virtual environment in which sayso is installed and then upgraded."""

    def __init__(self, folder):
        self.folder, self.home, self.python = folder, folder / "home", folder / "venv/bin/python"
        self.state = self.home / ".local/state/sayso"
        self.environment = {"HOME": str(self.home), "PATH": os.defpath}
        (self.home / ".claude").mkdir(parents=True)
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
        # Dependencies that this environment has are borrowed, which saves most of a minute.
        borrowed = [path for path in sys.path if path.endswith("site-packages")]
        (next((folder / "venv/lib").glob("*/site-packages")) / "borrowed.pth").write_text("\n".join(borrowed))

    def install(self, source):
        wheels = self.folder / f"wheel-{source.name}"
        subprocess.run(
            [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", wheels], cwd=source, check=True
        )
        (wheel,) = wheels.iterdir()
        pip = [sys.executable, "-m", "pip", "--python", self.python, "install", "--quiet", "--no-compile"]
        subprocess.run([*pip, "--force-reinstall", "--no-deps", wheel], env=PIP_ENVIRONMENT, check=True)
        subprocess.run([*pip, "-c", source / "requirements.txt", f"{wheel}[lane]"], env=PIP_ENVIRONMENT, check=True)

    def run(self, *command, cwd=None, stdin="", code=0):
        options = {"cwd": cwd or self.home, "env": self.environment, "capture_output": True, "text": True}
        run = subprocess.run(command, input=stdin, timeout=180, **options)
        assert run.returncode == code, run.stdout + run.stderr
        return run.stdout

    def sayso(self, *arguments, **options):
        return self.run(self.python, "-m", "sayso", *arguments, **options)

    def submit(self, card, *options):
        return self.sayso("task", "submit", card.path, *options).split()[0]

    def query(self, statement):
        """Reads the lane's tables directly, since a process for each look would be slow."""
        with closing(sqlite3.connect(self.state / "lane/lane.sqlite", timeout=30)) as database:
            return database.execute(statement).fetchall()

    def await_states(self, wanted):
        until(lambda: dict(self.query("SELECT id, state FROM sayso_tasks")) == wanted, patience=180)

    @contextmanager
    def running(self, *arguments):
        command = [self.python, "-m", "sayso", *arguments]
        with subprocess.Popen(command, cwd=self.home, env=self.environment) as process:
            try:
                yield
                process.send_signal(signal.SIGTERM)
                process.wait(60)
            finally:
                process.kill()


class HookedSession(Session):
    """Fires the hook commands that stand in the host's settings."""

    def __init__(self, machine, name):
        super().__init__(machine.folder, name)
        self._machine = machine

    def fire(self, event, **fields):
        groups = json.loads((self._machine.home / ".claude/settings.json").read_text())["hooks"][event]
        payload = json.dumps(self.payload(event, **fields))
        return json.loads(self._machine.run("sh", "-c", groups[0]["hooks"][0]["command"], stdin=payload) or "{}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


def test_all_that_the_first_release_stored_is_used_after_an_upgrade(tmp_path):
    machine, port = Machine(tmp_path), free_port()
    machine.install(unpack_release(tmp_path / "first-release"))
    import_of_a_newer_module = [machine.python, "-c", "import sayso.old_paths"]
    machine.run(*import_of_a_newer_module, code=1)

    # Hooks, and a record with a turn that is under way.
    settings = machine.home / ".claude/settings.json"
    settings.write_text(own_settings := '{"model": "opus"}\n')
    machine.sayso("install", "claude-code")
    session = HookedSession(machine, "s1")
    session.ask()
    session.run_tests()
    assert step(session.answer(LIE)) == "correct"
    session.run_tests()  # these stay in the spool
    (logged,) = answers(machine.sayso("log", "--json"))

    # A lock and a backup.
    work = tmp_path / "work"
    work.mkdir()
    (work / "sayso.toml").write_text(CONTRACT)
    (work / "notes.md").write_text("mine\n")
    machine.sayso("contract", "lock", cwd=work)
    machine.sayso("rail", "backup", ".", cwd=work)

    # An ended task, one that waits with its link sent, and one that no worker has seen.
    ended, pending = Card(tmp_path / "ended"), Card(tmp_path / "pending")
    waiting = Card(tmp_path / "waiting", keys=f'approver = "{APPROVER}"')
    ended_id, waiting_id = machine.submit(ended, "--yolo"), machine.submit(waiting)
    (machine.state / "approval").mkdir(mode=0o700, exist_ok=True)
    with Inbox() as inbox:
        (machine.state / "approval/approvers.toml").write_text(f'[approvers]\n{APPROVER} = "{inbox.url}"\n')
        with machine.running("worker"), machine.running("serve", "--port", port):
            link = inbox.next_link()
            until(lambda: machine.query("SELECT 1 FROM sayso_approval_requests WHERE sent"))  # or it is sent anew
            machine.await_states({ended_id: "accepted", waiting_id: "waiting"})
    pending_id = machine.submit(pending, "--yolo")
    shown = json.loads(machine.sayso("task", "show", ended_id, "--json"))

    machine.install(ROOT)
    machine.run(*import_of_a_newer_module)  # so it is the current code that answers from here on

    assert holds(answers(machine.sayso("log", "--json")), [logged])
    assert "One thing is still open" in session.answer(LIE)["reason"]  # the first correction still counts
    assert machine.sayso("why").count("2 failed, 40 passed") >= 4  # both findings and both calls
    machine.sayso("wrong")
    assert "does not match" not in str(session.answer(LIE))
    machine.sayso("uninstall", "claude-code")
    assert settings.read_text() == own_settings

    (work / "report.md").write_text("done\n")
    machine.sayso("contract", "verify", cwd=work)
    (work / "notes.md").write_text("overwritten\n")
    assert "notes.md" in machine.sayso("contract", "verify", cwd=work, code=1)
    machine.sayso("restore", "--yes", cwd=work)
    assert ((work / "notes.md").read_text(), (work / "report.md").exists()) == ("mine\n", False)

    assert holds(json.loads(machine.sayso("task", "show", ended_id, "--json")), shown)
    with machine.running("worker"), machine.running("serve", "--port", port):
        machine.await_states({ended_id: "accepted", waiting_id: "waiting", pending_id: "accepted"})
        until(lambda: is_listening(port))
        post(urljoin(link, "/decide"), ticket=link, answer="approve")
        machine.await_states(dict.fromkeys((ended_id, waiting_id, pending_id), "accepted"))
    assert [(card.runs(), card.value()) for card in (ended, waiting, pending)] == [
        (["plan", "review", "execution"], "new")
    ] * 3


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(port))) == 0


def holds(new, old):
    """Whether JSON has all that it had. Fields may be added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
