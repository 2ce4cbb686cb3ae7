"""`sayso worker`: carries the lane's tasks on, one at a time, until it is stopped."""

import signal
import threading
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress

from sayso.cli import exits, streams
from sayso.cli.failures import explain
from sayso.errors import SaysoError
from sayso.lane import require_extra
from sayso.lane.types import Step, Task

LEASE_SECONDS = 60
APPROVAL_SECONDS = 86_400
_YEAR = 365 * 86_400
_STOPS = (signal.SIGINT, signal.SIGTERM)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--lease",
        type=_seconds(least=5),
        default=LEASE_SECONDS,
        metavar="SECONDS",
        help="of silence, before a worker on another machine counts as dead; by default %(default)s",
    )
    parser.add_argument(
        "--expiry",
        type=_seconds(least=1),
        default=APPROVAL_SECONDS,
        metavar="SECONDS",
        help="that an approver has to answer; by default a day",
    )


def _seconds(least: int) -> Callable[[str], int]:
    def seconds(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= _YEAR):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {least} to {_YEAR}")
        return int(text)

    return seconds


def run(options: Namespace) -> int:
    require_extra()
    from sayso.lane.tasks import database_url, open_database
    from sayso.lane.worker import working

    engine, stop = open_database(database_url()), threading.Event()
    for number in _STOPS:
        signal.signal(number, lambda *_: stop.set())
    with working(
        engine, lease_seconds=options.lease, approval_seconds=options.expiry, explain=reason_for, tell=_tell
    ) as name:
        _log(f"worker {name} is ready")
        stop.wait()
        for number in _STOPS:
            signal.signal(number, signal.SIG_DFL)
        _log("stopping after the current step; a second signal cuts it off")
    return exits.OK


def reason_for(error: Exception) -> str:
    return explain(error)[1]


def _tell(task: Task, step: Step) -> None:
    from sayso.lane.status import finished_step_status

    word, detail = finished_step_status(step)
    _log(f"{task.id}  {step.name:<13} {word:<9} {detail}")


def _log(line: str) -> None:
    with suppress(BrokenPipeError, SaysoError):  # the work matters more than its log
        streams.say(line)
