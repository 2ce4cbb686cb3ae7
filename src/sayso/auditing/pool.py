"""Runs jobs on many workers, hands the outcomes on in the jobs' order, and outlives a worker's death."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

from sayso.auditing.results import Crash, Failure, Job, Outcome, as_crash, failed

Work = Callable[[Job], Outcome]

_JOBS_AHEAD = 32  # for each worker: enough to keep the others busy behind one long file
_MOST_ON_WINDOWS = 61


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_this_thread(work: Work, jobs: Iterable[Job | Failure]) -> Iterator[Outcome]:
    for job in jobs:
        yield work(job) if isinstance(job, Job) else Outcome(failures=[job])


class Pool:
    """Uses the caller's executor, and leaves it open. Without one, or once it breaks, it starts its own processes."""

    def __init__(self, work: Work, workers: int, executor: Executor | None = None) -> None:
        self._work = work
        self._workers = min(workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else workers
        self._borrowed = executor
        self._executor = executor or self._processes()
        self._pending: deque[tuple[Job | Failure, Future[Outcome]]] = deque()

    def run(self, jobs: Iterable[Job | Failure]) -> Iterator[Outcome]:
        for job in jobs:
            self._pending.append((job, self._submit(job)))
            while self._pending and (self._pending[0][1].done() or len(self._pending) > self._workers * _JOBS_AHEAD):
                yield self._next()
        while self._pending:
            yield self._next()

    def close(self) -> None:
        if self._executor is self._borrowed:
            for _, future in self._pending:
                future.cancel()
        else:
            self._executor.shutdown(cancel_futures=True)

    def _submit(self, job: Job | Failure) -> Future[Outcome]:
        settled = Future[Outcome]()
        if isinstance(job, Failure):
            settled.set_result(Outcome(failures=[job]))
            return settled
        try:
            return self._executor.submit(self._work, job)
        except BrokenExecutor as error:
            settled.set_exception(error)
            return settled

    def _next(self) -> Outcome:
        job, future = self._pending.popleft()
        if (error := future.exception()) is None:
            return future.result()
        assert isinstance(job, Job)
        return self._recover(job) if isinstance(error, BrokenExecutor) else failed(job, as_crash(error))

    def _recover(self, job: Job) -> Outcome:
        """A death fails every job under way. Only one that also kills a worker when it runs alone is to blame."""
        self._restart()
        alone = self._submit(job)
        if error := alone.exception():
            self._restart()
        self._pending = deque(
            (other, self._submit(other) if future.exception() else future) for other, future in self._pending
        )
        if isinstance(error, BrokenExecutor):
            return failed(job, Crash("its worker process died, perhaps for lack of memory"))
        return failed(job, as_crash(error)) if error else alone.result()

    def _restart(self) -> None:
        if self._executor is not self._borrowed:
            self._executor.shutdown()
        self._executor = self._processes()

    def _processes(self) -> Executor:
        try:
            return ProcessPoolExecutor(self._workers, initializer=_end_with_parent)
        except (OSError, NotImplementedError):  # some sandboxes have no semaphores
            return ThreadPoolExecutor(1)


def _end_with_parent() -> None:
    """Otherwise Ctrl-C prints a traceback for each worker, and a killed audit leaves them waiting for ever."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
