"""A proposal, a notification service on loopback, and a real `sayso serve` that sends to it."""

import json
import queue
import re
import signal
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from msgspec import Struct
from support.command_line import SAYSO

from sayso.contract.types import Contract
from sayso.lane.approval.approvers import approvers_file
from sayso.lane.approval.named import Proposal
from sayso.lane.database import STEPS, TASKS
from sayso.lane.tasks import TaskCard, encode

APPROVER = "release-manager"
PATIENCE = 60  # seconds


def proposal(**changes):
    fields = {
        "task_id": "t1",
        "approver": APPROVER,
        "title": "Round invoice totals to the nearest cent",
        "workspace": "/srv/billing",
        "command": ("claude", "-p", "Follow the approved plan"),
        "contract": '[scope]\nwrite = ["src/billing/**", "tests/**"]\n\n[[check]]\nname = "tests"\nrun = "pytest -q"',
        "plan": "1. Round in src/billing/price.py.\n2. Add a case to tests/test_price.py.\n3. Run the tests.",
        "scope": ("src/billing/**", "tests/**", "!tests/test_tax.py"),
        "checks": ("tests: pytest -q",),
        "review": "SHIP: the change is small, and a test covers it.",
        "instructions": "Totals are cut off instead of rounded. Fix that.",
        "production": True,
    }
    return Proposal(**fields | changes)


def store_task(engine, task_id="t1", *, title="Round totals", body="", state="waiting", steps=(), record=None):
    """A task as a worker leaves it in the database."""
    card = TaskCard(
        title=title,
        body=body,
        workspace="/srv/billing",
        contract=Contract(),
        agent=("claude", "-p"),
        reviewer=("claude", "-p"),
        approver=APPROVER,
    )
    row = {"id": task_id, "workspace": card.workspace, "card": encode(card), "state": state, "record": encode(record)}
    with engine.begin() as connection:
        connection.execute(TASKS.insert().values(submitted="2026-03-02T09:00:00Z", **row))
        for step in steps:
            connection.execute(STEPS.insert().values(task=task_id, number=step.number, step=encode(step)))


class Inbox:
    """Takes what Apprise posts to its `url`, and answers with `status` and `reply`."""

    def __init__(self, reply=""):
        self.status = 200
        self.messages = queue.Queue()
        inbox = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                inbox.messages.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(inbox.status)
                self.send_header("Content-Length", str(len(reply)))
                self.end_headers()
                self.wfile.write(reply.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self._server.server_port}"
        self.url = f"json://{self.address}/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def next_message(self):
        return self.messages.get(timeout=PATIENCE)["message"]

    def next_link(self):
        return re.search(r"http\S+", self.next_message())[0]


def name_approver(*urls, public_url=None):
    heading = f'public_url = "{public_url}"\n' if public_url else ""
    approvers_file().write_text(f"{heading}[approvers]\n{APPROVER} = {json.dumps(urls)}\n")


class Serving(Struct):
    url: str  # with a final slash
    output: str = ""  # all of it, once the server has stopped
    code: int | None = None


@contextmanager
def serving(stop=signal.SIGINT):
    command = [*SAYSO, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            first = process.stdout.readline()
            assert first.startswith("Serving "), first
            server = Serving(first.split()[1])
            yield server
            process.send_signal(stop)
            process.wait(PATIENCE)
            server.output, server.code = first + process.stdout.read(), process.returncode
        finally:
            process.kill()


def post(url, **form):
    with build_opener(ProxyHandler({})).open(url, urlencode(form).encode()) as answer:
        return answer.read().decode()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
