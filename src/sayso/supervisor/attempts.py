"""Starts the agent once, with hooks that reach this process where its host allows."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from sayso.errors import SaysoError
from sayso.hosts import SUPERVISED
from sayso.hosts.command_line import Launch
from sayso.hosts.headless import Agent
from sayso.supervisor.confine import Confinement
from sayso.supervisor.hooks import Hooks
from sayso.supervisor.process import Exit, run_process
from sayso.supervisor.sandbox import Sandbox
from sayso.supervisor.server import serving
from sayso.supervisor.types import Job, Observer

BRIEFING = "SAYSO_BRIEFING"  # how a command without hooks learns the contract


class Launcher:
    def __init__(
        self, job: Job, sandbox: Sandbox, confinement: Confinement, observer: Observer, stop: Callable[[], bool]
    ) -> None:
        self._job, self._sandbox, self._confinement = job, sandbox, confinement
        self._observer, self._stop = observer, stop
        self._address = str(sandbox.new_folder() / "socket")

    def plain(self, agent: Agent | None, briefing: str) -> Exit:
        """`agent` is a host that was told to run without hooks, or None for any other command."""
        _make(agent.state() if agent else [])
        launch = Launch(list(self._job.command), {BRIEFING: briefing})
        return self._run(launch, agent, self._job.stdin, is_followed=False)

    def followed(self, agent: Agent, hooks: Hooks, stdin: int | bytes) -> Exit:
        _make(agent.state())
        with ExitStack() as stack:
            try:
                launch = agent.launch(self._sandbox.new_folder(), self._address)
                stack.enter_context(serving(self._address, hooks.answer))
            except OSError as error:
                raise SaysoError(f"cannot prepare the hooks for {agent.program}: {error}") from error
            launch.environment[SUPERVISED] = "1"
            return self._run(launch, agent, stdin, is_followed=True)

    def _run(self, launch: Launch, agent: Agent | None, stdin: int | bytes, *, is_followed: bool) -> Exit:
        sandbox = self._sandbox
        state = agent.state() if agent else []
        temp = dict.fromkeys(("TMPDIR", *(agent.temp_variables if agent else ())), str(sandbox.temp))
        return run_process(
            launch.command,
            wrap=sandbox.wrapper(self._confinement, [*state, *launch.writable]),
            folder=self._job.workspace,
            environment=sandbox.environment | temp | launch.environment,
            stdin=stdin,
            on_error_line=partial(self._observer.agent_said, is_followed=is_followed),
            stop=self._stop,
        )


def _make(folders: list[Path]) -> None:
    """A host that never ran has no state yet, and once confined it could not make the folders."""
    for folder in folders:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SaysoError(f"cannot make {folder}: {error.strerror}") from error
