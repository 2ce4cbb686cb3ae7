"""`sayso task`: submits cards to the lane, and shows, resumes or cancels their tasks."""

import os
import tempfile
import time
from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from sayso.cli import exits, streams
from sayso.cli.commands.worker import APPROVAL_SECONDS, LEASE_SECONDS, reason_for
from sayso.errors import SaysoError
from sayso.lane import require_extra
from sayso.lane.cards import load_card
from sayso.lane.types import Activity, Ending, Step, Task

if TYPE_CHECKING:
    from sqlalchemy import Engine

_OPERANDS = {"submit": "CARD", "list": "", "show": "ID", "resume": "ID", "cancel": "ID", "demo": ""}
_EXITS = {
    "accepted": exits.OK,
    "refused": exits.BAD_INPUT,
    "unmeasured": exits.UNMEASURED,
    "interrupted": exits.UNMEASURED,
    "paused": exits.UNMEASURED,
}
_OPTIONS = {
    "yolo": ["submit"],
    "wait": ["show"],
    "diff": ["show"],
    "json": ["list", "show"],
    "all": ["list"],
    "state": ["list"],
}
_LISTED = 50
_POLL_SECONDS = 0.3
_OUTAGE_SECONDS = 120  # that --wait sits out


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = f"sayso task [options] {{{' | '.join(' '.join(each).strip() for each in _OPERANDS.items())}}}"
    parser.add_argument("action", choices=_OPERANDS, help="demo runs the whole sequence with a scripted agent")
    parser.add_argument("operand", nargs="?", metavar="CARD|ID", help="a card's TOML file, or a task's id")
    parser.add_argument("--yolo", action="store_true", help="submit: approve in advance; never for production")
    parser.add_argument("--wait", action="store_true", help="show: wait until it ends or pauses, and exit accordingly")
    parser.add_argument("--diff", action="store_true", help="show: list every changed file, with its diff")
    parser.add_argument("--json", action="store_true", help="list and show: print one JSON object for each task")
    parser.add_argument("--all", action="store_true", help=f"list: not only the newest {_LISTED}; --json implies it")
    states = (*get_args(Activity), *get_args(Ending))
    parser.add_argument("--state", choices=states, metavar="STATE", help="list: only the tasks that are %(choices)s")
    parser.epilog = "exit codes with --wait: 0 accepted, 2 refused, 3 unmeasured, interrupted or paused, else 1"


def run(options: Namespace) -> int:
    _require_fitting(options)
    require_extra()
    from sayso.lane.database import database_url, explained, open_database

    with explained():
        return _demo() if options.action == "demo" else _act(open_database(database_url()), options)


def _require_fitting(options: Namespace) -> None:
    action, operand = options.action, _OPERANDS[options.action]
    if bool(operand) != (options.operand is not None):
        raise SaysoError(f"usage: sayso task {action} {operand}")
    for option, actions in _OPTIONS.items():
        if getattr(options, option) and action not in actions:
            raise SaysoError(f"--{option} goes with {' and '.join(actions)}, not with {action}")


def _act(engine: "Engine", options: Namespace) -> int:
    from sayso.lane import changes, display, tasks
    from sayso.lane.status import overview_of

    if options.action == "submit":
        streams.say(changes.submit(engine, load_card(options.operand, yolo=options.yolo)))
    elif options.action == "list":
        _list(engine, options)
    elif options.action == "show":
        task = _at_rest(engine, options.operand) if options.wait else tasks.get_task(engine, options.operand)
        overview = overview_of(engine, task)
        if options.json:
            streams.say(display.json_line(task, overview))
        else:
            streams.say("\n".join(display.details(task, overview, whole=options.diff)))
        return _EXITS.get(task.state, exits.REFUTED) if options.wait else exits.OK
    elif options.action == "resume":
        changes.resume(engine, options.operand)
        streams.say("A worker will look at it again.")
    else:
        changes.cancel(engine, options.operand)
        streams.say("Cancelled. A worker will stop its agent and write its record.")
    return exits.OK


def _list(engine: "Engine", options: Namespace) -> None:
    from sayso.lane import display
    from sayso.lane.status import overview_of, status_of
    from sayso.lane.tasks import count_tasks, each_task

    limit = None if options.all or options.json else _LISTED
    for task in islice(each_task(engine, state=options.state), limit):
        if options.json:
            streams.say(display.json_line(task, overview_of(engine, task, with_files=False), with_files=False))
        else:
            streams.say(display.row(task, status_of(engine, task)))
    counts = count_tasks(engine)
    total = counts[options.state] if options.state else counts.total()
    if limit and total > limit:
        streams.complain(f"these are the newest {limit} of {total} tasks; --all lists the rest")


def _at_rest(engine: "Engine", task_id: str) -> Task:
    """Waits until the task has ended or paused."""
    from sayso.lane.database import through_outages
    from sayso.lane.tasks import get_task

    while True:
        task = through_outages(lambda: get_task(engine, task_id), _OUTAGE_SECONDS)
        if task.record or (task.state == "paused" and not task.cancelling):
            return task
        time.sleep(_POLL_SECONDS)


def _demo() -> int:
    """In a home of its own, so that it neither touches nor works on the person's tasks."""
    from sayso.lane import display
    from sayso.lane.changes import submit
    from sayso.lane.database import URL_VARIABLE, database_url, open_database
    from sayso.lane.demo import lay_out
    from sayso.lane.status import overview_of
    from sayso.lane.worker import working

    with tempfile.TemporaryDirectory(prefix="sayso-demo-") as folder:
        os.environ.update({"SAYSO_HOME": f"{folder}/home", URL_VARIABLE: "", "SAYSO_JUDGE_URL": ""})
        card, engine = lay_out(Path(folder)), open_database(database_url())
        streams.say(f"$ cat card.toml\n{card.read_text(encoding='utf-8')}\n$ sayso task submit card.toml --yolo")
        task_id = submit(engine, load_card(card, yolo=True))
        streams.say(f"{task_id}\n\n$ sayso worker")
        with working(
            engine, lease_seconds=LEASE_SECONDS, approval_seconds=APPROVAL_SECONDS, explain=reason_for, tell=_tell
        ):
            task = _at_rest(engine, task_id)
        streams.say("\n".join(["", *display.outcome(task, overview_of(engine, task))]))
    return _EXITS.get(task.state, exits.REFUTED)


def _tell(task: Task, step: Step) -> None:
    from sayso.lane.display import step_lines

    streams.say("\n".join(step_lines(step)))
