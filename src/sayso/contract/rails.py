"""The steps that a contract has sayso take after a turn or a run, with no model involved."""

import os
import time

from sayso.contract.changes import own_writes
from sayso.contract.locking import LOOKING_SECONDS, Lock
from sayso.contract.types import Moment, Rail
from sayso.errors import SaysoError


def run_rails(lock: Lock, moment: Moment, outcome: str, seconds: float = LOOKING_SECONDS) -> list[str]:
    """Runs every rail of that moment, and returns why any failed. What they write is never the agent's change."""
    due = [rail for rail in lock.contract.rails if rail.after == moment]
    if not due:
        return []
    failures = []
    with own_writes(lock, seconds):
        for rail in due:
            try:
                _run(rail, lock, outcome)
            except SaysoError as error:
                failures.append(str(error))
    return failures


def _run(rail: Rail, lock: Lock, outcome: str) -> None:
    from sayso import rails

    name = rail.append or rail.write or rail.backup
    path = os.path.normpath(os.path.join(lock.scope.root, os.path.expanduser(name)))
    if lock.scope.inside(path) is not None and os.path.realpath(path) != path:
        # Rails run unconfined, and the agent may have put the link there.
        raise SaysoError(f"cannot run the rail for {name}: the path leads through a symbolic link")
    text = rail.text.replace("{time}", time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())).replace("{outcome}", outcome)
    if rail.append:
        rails.append(path, text)
    elif rail.write:
        rails.write(path, text)
    else:
        rails.backup(path)
