"""Answers the hooks of one run."""

import threading
from collections.abc import Callable

from sayso.contract.edits import refusal
from sayso.contract.locking import Lock
from sayso.errors import SaysoError
from sayso.guard.events import AfterTool, BeforeTool, Event, Reply, Stop, TurnStart
from sayso.hosts import load_host, notes_folders
from sayso.hosts.live.evidence import with_evidence
from sayso.hosts.protocol import Payload, text
from sayso.notices import MARK
from sayso.supervisor.calls import Calls
from sayso.supervisor.questions import Asker, question_for
from sayso.supervisor.run_guard import RunGuard
from sayso.supervisor.types import Observer

_NOT_APPROVED = f"{MARK} The call was not approved, and did not run. Do not work around that: say what is left undone."
_NOT_CHECKED = f"{MARK} The call could not be checked, and did not run."


class Hooks:
    def __init__(
        self,
        host: str,
        *,
        guard: RunGuard,
        lock: Lock | None,
        briefing: str,
        asker: Asker,
        observer: Observer,
        warn: Callable[[str], None],
    ) -> None:
        self._host = load_host(host)
        self._guard, self._lock, self._briefing, self._asker, self._warn = guard, lock, briefing, asker, warn
        self._calls = Calls(observer)
        self._guarding = threading.Lock()  # never held while the person is asked
        self._transcript = ""
        self._heard = False
        self._bug: Exception | None = None

    def answer(self, payload: Payload) -> Payload:
        event, self._heard = None, True
        try:
            self._transcript = text(payload, "transcript_path") or self._transcript
            event = self._host.read_event(payload)
            event = event and with_evidence(self._host, payload, event, reads_settings=False)
            return self._host.write_reply(self._reply(event))
        except SaysoError as error:
            self._warn(f"the agent's record could not be used, so only the disk is evidence: {error}")
        except Exception as error:
            self._bug = error
        return self._host.write_reply(Reply(denial=_NOT_CHECKED if isinstance(event, BeforeTool) else ""))

    def agent_ended(self) -> bool:
        """Whether any hook called since it was started. Raises what went wrong in a hook's thread."""
        with self._guarding:
            self._calls.look_up(self._transcript, is_last_chance=True)
        if self._bug:
            raise self._bug
        heard, self._heard = self._heard, False
        return heard

    def _reply(self, event: Event | None) -> Reply:
        with self._guarding:
            if isinstance(event, AfterTool):
                self._calls.end(event)
            self._calls.look_up(self._transcript, is_last_chance=False)
            if isinstance(event, TurnStart):
                is_first = self._guard.origin is None
                self._guard.start(event.origin, event.request)
                return Reply(briefing=self._briefing if is_first else "")
            if isinstance(event, Stop):
                return Reply(correction=self._guard.stop(event))
            if isinstance(event, BeforeTool | AfterTool):
                self._guard.tool(event)
        return self._before_tool(event) if isinstance(event, BeforeTool) else Reply()

    def _before_tool(self, event: BeforeTool) -> Reply:
        self._calls.start(event)
        if denial := self._denial(event):
            self._calls.deny(event)
        return Reply(denial=denial)

    def _denial(self, event: BeforeTool) -> str:
        if self._lock is None:
            return ""
        if out_of_scope := refusal(self._lock.scope, event.tool, event.arguments, event.origin.cwd, notes_folders):
            return out_of_scope
        question = question_for(event, self._lock.contract.confirm)
        return _NOT_APPROVED if question and not self._asker.allows(question) else ""
