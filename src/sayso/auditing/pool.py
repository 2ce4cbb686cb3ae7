"""Runs jobs on many workers, hands the outcomes on in the jobs' order, and outlives a worker's death."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future

from sayso.auditing.results import Crash, Failure, Job, Outcome, as_crash, failed

Work = Callable[[Job], Outcome]
Task = Job | Failure | Outcome  # only a job needs a worker

_JOBS_AHEAD = 32  # for each worker: enough to keep the others busy behind one long file
_MOST_ON_WINDOWS = 61
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # judging makes many objects and few cycles


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_this_thread(work: Work, jobs: Iterable[Task]) -> Iterator[Outcome]:
    for job in jobs:
        yield work(job) if isinstance(job, Job) else _settled(job)


class Pool:
    """Uses the caller's executor, and leaves it open. Without one, or once it breaks, it starts its own processes."""

    def __init__(self, work: Work, workers: int, executor: Executor | None = None) -> None:
        self._work = work
        self._workers = min(workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else workers
        self._borrowed = executor
        self._executor = executor  # its own processes start with the first job, which an audit from memory never has
        self._pending: deque[tuple[Task, Future[Outcome]]] = deque()

    def run(self, jobs: Iterable[Task]) -> Iterator[Outcome]:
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
        elif self._executor:
            self._executor.shutdown(cancel_futures=True)

    def _submit(self, job: Task) -> Future[Outcome]:
        settled = Future[Outcome]()
        if not isinstance(job, Job):
            settled.set_result(_settled(job))
            return settled
        self._executor = self._executor or self._processes()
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
        if self._executor and self._executor is not self._borrowed:
            self._executor.shutdown()
        self._executor = self._processes()

    def _processes(self) -> Executor:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

        # Forked workers start at once, and a killed audit leaves no semaphore behind. Python 3.14 forks only if asked.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        try:
            context = multiprocessing.get_context("fork" if can_fork else None)
            return ProcessPoolExecutor(self._workers, context, initializer=_start_worker)
        except (OSError, NotImplementedError):  # some sandboxes have no semaphores
            return ThreadPoolExecutor(1)


def _settled(task: Failure | Outcome) -> Outcome:
    return task if isinstance(task, Outcome) else Outcome(failures=[task])


def _start_worker() -> None:
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _end_with_parent()


def _end_with_parent() -> None:
    """Otherwise Ctrl-C prints a traceback for each worker, and a killed audit leaves them waiting for ever."""
    import multiprocessing

    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
