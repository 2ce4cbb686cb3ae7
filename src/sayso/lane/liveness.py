"""Which workers are dead. DBOS would leave their workflows pending for good.

A worker with the same home holds a lock that dies with it. Any other must go on counting its beats. Each worker times
the others' silence by its own clock, so the machines' clocks need not agree.
"""

import fcntl
import time
from pathlib import Path

import sqlalchemy as sa

from sayso import home
from sayso.lane.database import WORKERS


def is_known_dead(worker: str) -> bool:
    """True only for a worker of this home whose lock is free. Of any other, one look tells nothing."""
    return _holds_lock(worker) is False


def _holds_lock(worker: str) -> bool | None:
    """None if this home has no lock file for it."""
    try:
        with Path(home.home(), "lane", "workers", Path(worker).name).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        return None
    return False


class Heartbeat:
    """One worker's signs of life, and what it has heard of the others'."""

    def __init__(self, engine: sa.Engine, worker: str, lease_seconds: float) -> None:
        self._engine, self._worker, self._lease = engine, worker, lease_seconds
        self._folder = Path(home.folder("lane", "workers"))
        self._held = (self._folder / worker).open("w")
        fcntl.flock(self._held, fcntl.LOCK_EX)
        self._heard: dict[str, tuple[int, float]] = {}  # each worker's count, and since when it stands there
        self._last_beat = time.monotonic()

    def beat(self) -> None:
        began = time.monotonic()
        with self._engine.begin() as connection:
            own = WORKERS.update().where(WORKERS.c.id == self._worker).values(beats=WORKERS.c.beats + 1)
            if not connection.execute(own).rowcount:
                connection.execute(WORKERS.insert().values(id=self._worker, beats=0))
        if not self.is_in_touch():
            self._heard.clear()  # the others could not be heard either
        self._last_beat = began

    def is_in_touch(self) -> bool:
        """Whether a beat got through within half the lease. The other half is for stopping the agent."""
        return time.monotonic() - self._last_beat < self._lease / 2

    def dead(self) -> list[str]:
        with self._engine.connect() as connection:
            counts = {row.id: row.beats for row in connection.execute(WORKERS.select())}
        moment = time.monotonic()
        unchanged = {worker: heard for worker, heard in self._heard.items() if heard[0] == counts.get(worker)}
        self._heard = {worker: unchanged.get(worker, (count, moment)) for worker, count in counts.items()}
        return [worker for worker, (_, since) in self._heard.items() if self._is_dead(worker, moment - since)]

    def forget(self, worker: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(WORKERS.delete().where(WORKERS.c.id == worker))
        (self._folder / Path(worker).name).unlink(missing_ok=True)

    def _is_dead(self, worker: str, silence: float) -> bool:
        if worker == self._worker:
            return False
        is_held = _holds_lock(worker)  # a frozen worker keeps its lock, and its agent may be at work
        return silence > self._lease if is_held is None else not is_held
