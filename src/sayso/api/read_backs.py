"""Asks the caller's postconditions, and lets their answers outrank what the tools reported."""

import asyncio
import inspect
from collections.abc import Awaitable, Iterator
from copy import deepcopy

from msgspec.structs import replace

from sayso.api.results import ReadBack
from sayso.api.tools import Postcondition, Toolbox
from sayso.effects.declared import Declared
from sayso.effects.roles import declared_role
from sayso.record.transcript import Call, Status
from sayso.text.sanitise import one_line

_MAY_HAVE_WORKED = ("ok", "interrupted", "unknown")
_STATUSES: dict[bool | None, Status] = {True: "ok", False: "failed", None: "unknown"}
_NO_EFFECT = "it reported no error, but reading back shows that it did not take effect"
_ERROR_LIMIT = 200


class ReadBacks:
    """A turn's read-backs. Each is asked as its call ends, if sayso sees that, and at each review until it holds."""

    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox
        self._latest: dict[str, ReadBack] = {}
        self._prompt: set[str] = set()  # read back before any later call could undo them

    def ask(self, call: Call, *, just_ended: bool = False) -> None:
        if postcondition := self._due(call, just_ended):
            try:
                answer = postcondition(deepcopy(call.arguments), call.output)
                self._note(call, _finished(answer) if inspect.isawaitable(answer) else answer)
            except Exception as error:
                self._note(call, error)

    async def aask(self, call: Call, *, just_ended: bool = False) -> None:
        if postcondition := self._due(call, just_ended):
            try:
                answer = await asyncio.to_thread(postcondition, deepcopy(call.arguments), call.output)
                self._note(call, await answer if inspect.isawaitable(answer) else answer)
            except Exception as error:
                self._note(call, error)

    def settle(self, calls: tuple[Call, ...], declared: Declared) -> Iterator[tuple[Call, ReadBack | None]]:
        """Each call with the status that its read-back gives it."""
        acting = (call for call in calls if declared_role(call, declared) != "read")
        last_change = max((call.number for call in acting if call.status in _MAY_HAVE_WORKED), default=0)
        for call in calls:
            seen = self._latest.get(_key(call)) if call.status in _MAY_HAVE_WORKED else None
            if seen and seen.holds is False and _key(call) not in self._prompt and call.number < last_change:
                seen = replace(seen, holds=None)  # it may have worked, and been undone since
            if seen:
                output = f"{_NO_EFFECT}\n{call.output}" if seen.holds is False else call.output
                call = replace(call, status=_STATUSES[seen.holds], output=output)
            yield call, seen

    def _due(self, call: Call, just_ended: bool) -> Postcondition | None:
        tool, earlier = self._toolbox.find(call.tool), self._latest.get(_key(call))
        if tool is None or call.status not in _MAY_HAVE_WORKED or (earlier and earlier.holds):
            return None
        if just_ended:
            self._prompt.add(_key(call))
        return tool.read_back

    def _note(self, call: Call, answer: object) -> None:
        error = ""
        if isinstance(answer, Exception):
            error = one_line(f"{type(answer).__name__}: {answer}", _ERROR_LIMIT)
        holds = None if error or answer is None else bool(answer)
        self._latest[_key(call)] = ReadBack(
            tool=call.tool, arguments=call.arguments, receipt=call.output, holds=holds, error=error
        )


def _key(call: Call) -> str:
    """Tells calls apart by id, tool and arguments, since some models reuse an id or give none."""
    return repr((call.id, call.tool, sorted(call.arguments.items())))


def _finished(answer: Awaitable[bool | None]) -> bool | None:
    """In a thread of its own, since this one may be running an event loop."""
    from concurrent.futures import ThreadPoolExecutor

    async def wait() -> bool | None:
        return await answer

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, wait()).result()
