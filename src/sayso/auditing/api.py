"""`sayso.audit`."""

import os
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from datetime import date

from msgspec.structs import replace

from sayso.auditing.auditor import Auditor
from sayso.auditing.discovery import discover
from sayso.auditing.pool import Pool, cores, in_this_thread
from sayso.auditing.results import AuditedTurn, Job
from sayso.auditing.selection import select
from sayso.auditing.summary import Summary
from sayso.errors import SaysoError


def audit(
    *paths: str | os.PathLike[str],
    since: str | date | None = None,
    project: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    on_turn: Callable[[AuditedTurn], object] | None = None,
) -> Summary:
    """Judges every turn in these files and folders, or with none, in the local history of the supported agents.

    Files are judged on `executor`, or else in this thread. `on_turn` is called in this thread for each counted turn,
    in the order of the files. A file that cannot be judged raises nothing: it is in the summary's `failures`.
    """
    if wrong := [path for path in paths if not isinstance(path, str | os.PathLike)]:
        raise SaysoError(f"audit takes each path as its own argument, as in audit(*paths), not {wrong[0]!r}")
    if not (executor is None or hasattr(executor, "submit")):
        raise SaysoError(f"executor takes a concurrent.futures.Executor, not {executor!r}")
    if not (on_turn is None or callable(on_turn)):
        raise SaysoError(f"on_turn takes a function, not {on_turn!r}")
    auditor = Auditor(select(since, project))
    found = discover([os.fspath(path) for path in paths])
    jobs = (auditor.shortcut(replace(job, reads_settings=False) if isinstance(job, Job) else job) for job in found)
    summary = Summary()
    with ExitStack() as stack:
        pool = executor and stack.enter_context(closing(Pool(auditor.judge, cores(), executor)))
        for turns, _ in summary.count(pool.run(jobs) if pool else in_this_thread(auditor.judge, jobs)):
            if on_turn:
                for turn in turns:
                    on_turn(turn)
    return summary
