"""Real workers, and cards whose agent is a shell script that a test can change step by step."""

import json
import os
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa
from support.command_line import SAYSO

from sayso.lane import changes
from sayso.lane.cards import load_card
from sayso.lane.tasks import database_url, get_task, open_database

POSTGRES = os.environ.get("SAYSO_TEST_POSTGRES")  # read now, since each test starts without sayso's variables
PATIENCE = 90  # seconds

SUMMARY = "The value is set in one place only, and nothing else in the workspace depends on what it is."
PLAN = {"summary": SUMMARY, "verdict": "SHIP", "plan": ["Open it.", "Set it.", "Read it back."], "files": ["value.txt"]}
REVIEW = {"summary": SUMMARY, "verdict": "SHIP", "findings": ["The change is small."]}
DONE = {"summary": "The value is new.", "changed_files": ["value.txt"]}
WORK = "echo new > value.txt"
# Holds the step until the test opens the gate.
GATE = 'touch "$desk/at-gate"; until [ -e "$desk/gate" ]; do sleep 0.05; done'

_AGENT = """desk=$1
read -r _ step
cat > "$desk/$step.prompt"
echo "$step" >> "$desk/log"
. "$desk/$step.sh"
"""
_CARD = """title = "Change the value"
body = "Make value.txt say new."
workspace = {workspace}
agent = {agent}
writable = ["desk"]
{keys}
[contract]
{contract}
scope.write = ["*.txt"]
[[contract.check]]
name = "value"
{check}
"""


def says(report, **changed):
    return f"cat <<'END'\n{json.dumps({'status': 'completed', **report, **changed})}\nEND"


def until(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


def outcomes(task):
    return [(step.name, step.finding.outcome) for step in task.steps]


class Card:
    """A card's file, its workspace, and the desk where its agent finds its scripts and logs its runs."""

    def __init__(self, folder, *, workspace=None, keys="", contract="", check=None, **scripts):
        self.path, self.desk = folder / "card.toml", folder / "desk"
        self.workspace = workspace or folder / "workspace"
        self.desk.mkdir(parents=True)
        self.workspace.mkdir(exist_ok=True)
        (self.workspace / "value.txt").write_text("old\n")
        defaults = {"plan": says(PLAN), "review": says(REVIEW), "execution": f"{WORK}\n{says(DONE)}"}
        for name, script in {"agent": _AGENT, **defaults, **scripts}.items():
            (self.desk / f"{name}.sh").write_text(script + "\n")
        agent = ["sh", str(self.desk / "agent.sh"), str(self.desk)]
        check = check or 'file = "value.txt"\ncontains = "new"'
        place = json.dumps(str(self.workspace))
        self.path.write_text(
            _CARD.format(workspace=place, agent=json.dumps(agent), keys=keys, contract=contract, check=check)
        )

    def runs(self):
        log = self.desk / "log"
        return log.read_text().split() if log.exists() else []

    def value(self):
        return (self.workspace / "value.txt").read_text().strip()

    def reach_gate(self):
        until((self.desk / "at-gate").exists)

    def open_gate(self):
        (self.desk / "gate").touch()


class Lane:
    def __init__(self, folder):
        self.folder, self.engine = folder, open_database(database_url())
        self._workers, self._cards = [], 0

    def card(self, **options):
        self._cards += 1
        return Card(self.folder / f"card-{self._cards}", **options)

    def submit(self, card):
        return changes.submit(self.engine, load_card(card.path, yolo="approver" not in card.path.read_text()))

    def worker(self, *arguments, program=SAYSO, **environment):
        with (self.folder / f"worker-{len(self._workers)}.log").open("w") as log:
            command = [*program, "worker", *arguments]
            process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment)
        self._workers.append(process)
        return process

    def task(self, task_id):
        return get_task(self.engine, task_id)

    def reaches(self, task_id, state):
        task = until(lambda: (found := self.task(task_id)) and (found.record or found.state == state) and found)
        assert task.state == state, task.note
        return task

    def run(self, card, state):
        task_id = self.submit(card)
        if not self._workers:
            self.worker()
        return self.reaches(task_id, state)

    def journal(self, *homes):
        files = (Path(home, "lane", "journal.jsonl") for home in homes or [os.environ["SAYSO_HOME"]])
        return [json.loads(line) for file in files if file.exists() for line in file.read_text().splitlines()]

    def close(self):
        for process in self._workers:
            process.kill()
            process.wait()
        self.engine.dispose()
        for log in sorted(self.folder.glob("worker-*.log")):
            print(log.name, log.read_text()[-3000:], sep="\n")  # shown if the test failed


@pytest.fixture
def lane(tmp_path):
    lane = Lane(tmp_path)
    yield lane
    lane.close()


@contextmanager
def postgres_database(monkeypatch, encoding="UTF8"):
    """Makes a new database the lane's. Gives a connection to its server that does not use it, and its name."""
    if not POSTGRES:
        pytest.skip("$SAYSO_TEST_POSTGRES names no server")
    url, name = sa.make_url(POSTGRES).set(drivername="postgresql+psycopg"), f"sayso_{os.urandom(4).hex()}"
    server = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
        monkeypatch.setenv("SAYSO_DATABASE_URL", url.set(database=name).render_as_string(hide_password=False))
        yield connection, name
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_lane(tmp_path, monkeypatch):
    with postgres_database(monkeypatch), closing(Lane(tmp_path)) as lane:
        yield lane
