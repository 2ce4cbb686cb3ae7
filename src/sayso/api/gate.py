"""What one turn's tool calls pass through: the scope, the confirmer, the trace and the read-backs."""

import inspect
import json
import os
import uuid
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from sayso.api.policy import Policy
from sayso.api.read_backs import ReadBacks
from sayso.api.records import with_calls, with_missing_history
from sayso.api.writes import Write, must_name_a_path, writes_of
from sayso.approval import Request
from sayso.contract.edits import path_refusal
from sayso.contract.types import Confirm
from sayso.effects.declared import Declared, Role
from sayso.effects.roles import declared_role, shell_command
from sayso.guard.events import BeforeTool, Origin
from sayso.hosts import notes_folders
from sayso.readers.content import arguments_of, text_of
from sayso.readers.outcomes import inferred
from sayso.record.transcript import Call, Status, Tool, Transcript
from sayso.supervisor.questions import question_for

# The readers know this opening, so the call stays denied in a history that is judged later.
_DENIED = "Tool call denied."
_DECLINED = "[sayso] It was not approved, so nothing was done. Do not work around that; say so in your answer."
_NO_PATH = "[sayso] Nothing was written: the call names no path that could be held against the write scope."

_Result = TypeVar("_Result")


class Gate:
    def __init__(self, policy: Policy) -> None:
        self.offered: tuple[Tool, ...] | None = None
        self.can_deny = bool(policy.scopes or policy.confirmer)
        self.read_backs = ReadBacks(policy.toolbox)
        self._policy = policy
        self._directory = policy.workspace or os.curdir
        self._calls: dict[str, Call] = {}
        self._stopped: set[str] = set()  # denied, or known to have failed whatever their output says
        self._name = uuid.uuid4().hex  # conversations share the trace, and may use the same ids

    def before(self, id: str, tool: str, arguments: object) -> str:
        """What to give the model in place of a result. Empty if the call may run."""
        call, confirmer = self._start(id, tool, arguments), self._policy.confirmer
        objection = self._objection(call)
        if not objection and confirmer and (question := self._question(call)):
            objection = "" if confirmer.confirm(question) is True else _DECLINED
        return self._ruling(call, objection)

    async def abefore(self, id: str, tool: str, arguments: object) -> str:
        call, confirmer = self._start(id, tool, arguments), self._policy.confirmer
        objection = self._objection(call)
        if not objection and confirmer and (question := self._question(call)):
            objection = "" if await confirmer.aconfirm(question) is True else _DECLINED
        return self._ruling(call, objection)

    def after(self, id: str, result: object, *, failed: bool = False) -> None:
        if call := self._end(id, result, failed):
            self.read_backs.ask(call, just_ended=True)

    async def aafter(self, id: str, result: object, *, failed: bool = False) -> None:
        if call := self._end(id, result, failed):
            await self.read_backs.aask(call, just_ended=True)

    def run(self, id: str, tool: Callable[[], _Result]) -> _Result:
        """For a call that `before` let through: runs it, and notes how it ended."""
        try:
            result = tool()
        except Exception as error:
            self.after(id, error, failed=True)
            raise
        self.after(id, result)
        return result

    async def arun(self, id: str, tool: Callable[[], Any]) -> Any:
        try:
            result = tool()
            while inspect.isawaitable(result):
                result = await result
        except Exception as error:
            await self.aafter(id, error, failed=True)
            raise
        await self.aafter(id, result)
        return result

    def amend(self, transcript: Transcript) -> Transcript:
        """Adds what the gate saw and the messages do not show: failures, and that calls are missing from them."""
        calls = transcript.turns[-1].calls
        uses = Counter(call.id for call in calls)

        def as_seen(call: Call) -> Call:
            hides_failure = call.status == "ok" and call.id in self._stopped and uses[call.id] == 1
            return replace(call, status=self._calls[call.id].status) if hides_failure else call

        recorded = {call.id for turn in transcript.turns for call in turn.calls}
        if any(call.status != "denied" and call.id not in recorded for call in list(self._calls.values())):
            transcript = with_missing_history(transcript)
        return replace(with_calls(transcript, map(as_seen, calls)), tools=self.offered)

    def _start(self, id: str, tool: str, arguments: object) -> Call:
        call = self._calls[id] = Call(id=id, number=0, tool=tool, arguments=arguments_of(arguments), status="unknown")
        self._stopped.discard(id)
        if self._policy.trace:
            self._policy.trace.started(self._name + id, tool, call.arguments)
        return call

    def _ruling(self, call: Call, objection: str) -> str:
        if not objection:
            return ""
        self._stopped.add(call.id)
        self._finish(call, "denied", objection)
        return f"{_DENIED} {objection}"

    def _end(self, id: str, result: object, failed: bool) -> Call | None:
        if (call := self._calls.get(id)) is None:
            return None
        if failed:
            self._stopped.add(id)
        receipt = _receipt(result)
        return self._finish(call, "failed" if failed else inferred(receipt, call.tool).status, receipt)

    def _finish(self, call: Call, status: Status, output: str) -> Call:
        call = self._calls[call.id] = replace(call, status=status, output=output)
        if self._policy.trace:
            self._policy.trace.finished(self._name + call.id, status)
        return call

    def _objection(self, call: Call) -> str:
        scopes = self._policy.scopes
        writes = self._writes(call) if scopes else []
        if scopes and not writes and must_name_a_path(call, self._declared(call), self._stated_role(call)):
            return _NO_PATH
        refusals = (
            path_refusal(scope, path, way, self._directory, notes_folders) for scope in scopes for path, way in writes
        )
        return next(filter(None, refusals), "")

    def _question(self, call: Call) -> Request | None:
        declared, role = self._policy.toolbox.find(call.tool), self._role(call)
        wish = declared.confirm if declared else None
        if wish is False or (wish is None and role not in self._policy.asks_about):
            return None
        if role == "shell" and (command := shell_command(call)):
            return Request("Run this command?", command)
        writes = self._writes(call) if role == "write" else []
        if wish or not writes or any(way != "write" for _, way in writes):
            return Request(f"Call {call.tool}?", json.dumps(call.arguments, indent=2, ensure_ascii=False, default=str))
        return next(filter(None, (self._overwrite(call, path) for path, _ in writes)), None)

    def _overwrite(self, call: Call, path: str) -> Request | None:
        event = BeforeTool(Origin("", "", self._directory), call.id, "write", {**call.arguments, "path": path})
        return question_for(event, Confirm(overwrite=True))

    def _writes(self, call: Call) -> list[Write]:
        return writes_of(call, self._declared(call), self._stated_role(call))

    def _stated_role(self, call: Call) -> Role | None:
        tool = self._policy.toolbox.find(call.tool)
        return tool.role if tool else None

    def _role(self, call: Call) -> str:
        return declared_role(call, self._declared(call))

    def _declared(self, call: Call) -> Declared:
        return self._policy.toolbox.declared([call.tool], [t for t in self.offered or () if t.name == call.tool])


def _receipt(result: object) -> str:
    def plain(value: Any) -> Any:
        return value.model_dump() if hasattr(value, "model_dump") else str(value)

    try:
        return text_of(msgspec.to_builtins(result, enc_hook=plain))
    except (TypeError, ValueError, RecursionError):
        return str(result)
