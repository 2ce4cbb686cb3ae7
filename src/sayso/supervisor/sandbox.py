"""Where the agent and the checks run: a temp folder, an environment, and the kernel's limits."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sayso import home
from sayso.contract.checks.check_context import Wrap
from sayso.supervisor.confine import Confinement, Limits, find_confinement
from sayso.supervisor.types import Job

_LONGEST_PARENT = 64  # bytes; a socket's whole path must fit in 104


class Sandbox:
    def __init__(self, job: Job, folder: Path) -> None:
        self._job = job
        self._folder = folder
        self.temp = self.new_folder()  # the agent's
        self._checks_temp = self.new_folder()  # apart from it, since runners keep caches there that they trust
        self.confinement = find_confinement() if job.confine else Confinement()
        self.environment = {name: value for name, value in os.environ.items() if name not in job.withheld}
        self.environment |= {"TMPDIR": str(self._checks_temp), "PWD": job.workspace}
        self.protected: tuple[str, ...] = ()

    def new_folder(self) -> Path:
        """One that goes with the run. A confined process can read it, but not write it."""
        return Path(tempfile.mkdtemp(prefix="", dir=self._folder))

    def wrap_check(self, command: list[str]) -> Sequence[str]:
        return self._confined(self.confinement, [self._checks_temp])(command)

    def wrapper(self, confinement: Confinement, also_writable: Sequence[Path]) -> Wrap:
        """For the agent."""
        return self._confined(confinement, [self.temp, *also_writable])

    def _confined(self, confinement: Confinement, also_writable: Sequence[Path]) -> Wrap:
        job = self._job
        workspace = () if job.read_only else (job.workspace,)
        limits = Limits(
            writable=(*workspace, *job.writable, *map(str, also_writable)),
            read_only=(job.workspace,) if job.read_only else self.protected,
            hidden=(home.home(), *job.hidden),
        )
        return partial(confinement.wrap, limits)


@contextmanager
def enclosed(job: Job) -> Iterator[Sandbox]:
    """`job.workspace` must be absolute, with no link in it."""
    parent = Path(tempfile.gettempdir()).resolve()
    if len(bytes(parent)) > _LONGEST_PARENT or parent.is_relative_to(job.workspace):
        parent = Path("/tmp")
    with tempfile.TemporaryDirectory(prefix="sayso-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Sandbox(job, Path(folder))
