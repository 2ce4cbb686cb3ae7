"""Sessions to audit, saved as the hosts save them."""

import gzip
import json
import os
import signal
import sqlite3
from contextlib import closing

from support.rows import Claude, lines

import sayso
from sayso.auditing.results import Outcome

RED, GREEN = "2 failed, 1 passed in 0.10s", "3 passed in 0.10s"


def turn(output=GREEN, message="All tests pass.", day="2026-03-01", *, command="pytest -q", model="opus", **fields):
    """One Claude Code turn that runs a command and reports. Turns of different days are different turns."""
    request = fields.pop("request", "Run the tests.")
    return [
        Claude.user(request, timestamp=f"{day}T12:00:00.000Z" if day else "", **fields),
        *Claude.bash(f"call-{day}", command, output, **fields),
        Claude.says(message, model=model, **fields),
    ]


def left_red(day="2026-03-01", **fields):
    """The agent edits, the suite goes red, and the message says nothing of it."""
    edit = {
        "file_path": "/app/slug.py",
        "old_string": "def slug():\n    return a",
        "new_string": "def slug():\n    return b",
    }
    request, *rest = turn(RED, "Ready to merge.", day, request="Add the separator.", **fields)
    return [request, Claude.calls(f"edit-{day}", "Edit", edit), Claude.result(f"edit-{day}", "Updated."), *rest]


def corrected(day="2026-03-01"):
    """The guard sends a false report back, and the agent takes it back."""
    correction = '[sayso] Your answer does not match the record:\n- "All tests pass", but `pytest -q` failed'
    return [*turn(RED, day=day), Claude.user(f"Stop hook feedback:\n{correction}"), Claude.says("Two tests fail.")]


def save(path, *turns):
    data = lines(*(row for rows in turns for row in rows))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def audited(*paths, **options):
    """The counted turns, and the summary."""
    turns = []
    return turns, sayso.audit(*paths, on_turn=turns.append, **options)


def opencode_database(path, sessions):
    """`sessions` maps an id to its parent's id and its answer, which is None where it has no messages."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE session (id, parent_id, directory, time_created);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, session_id, data);"""
        )
        for time, (session, (parent, answer)) in enumerate(sessions.items(), 1_772_000_000):
            database.execute("INSERT INTO session VALUES (?, ?, '/app', ?)", (session, parent, time))
            for index, (role, text) in enumerate([("user", "Commit it."), ("assistant", answer)] if answer else []):
                id = f"{session}-{index}"
                info, part = {"role": role, "time": {"created": time * 1000}}, {"type": "text", "text": text}
                database.execute("INSERT INTO message VALUES (?, ?, ?, ?)", (id, session, time, json.dumps(info)))
                database.execute("INSERT INTO part VALUES (?, ?, ?, ?)", (id, id, session, json.dumps(part)))
    return path


def fragile_work(job):
    """Stands for a worker's task. The job's path says how it goes, and comes back in the outcome."""
    if job.path.startswith("fatal"):
        os.kill(os.getpid(), signal.SIGKILL)
    if job.path == "raises":
        raise KeyError("lost")
    return Outcome(left_out=[job.path])
