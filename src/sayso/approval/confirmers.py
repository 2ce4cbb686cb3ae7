"""The port through which a tool asks for a yes or a no, and three ways to answer. Whatever is not a yes denies."""

import threading
import time
from typing import TextIO

from msgspec import Struct

from sayso.approval.terminal import Terminal, Unanswered, has_terminal
from sayso.notices import notify
from sayso.text.sanitise import one_line, sanitise

_DEADLINE_SECONDS = 300.0
_YOLO = "run it in a terminal, or pass --yolo to approve everything"
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}
_LOG_LIMIT = 240


class Request(Struct, frozen=True):
    """Meaning only, as raw text. The confirmer sanitises it and lays it out."""

    question: str
    detail: str = ""  # the command, or the change, that a yes lets through


class Confirmer:
    """Subclass it and define `confirm`. An instance keeps no answers, so tools and threads can share it."""

    def confirm(self, request: Request) -> bool:
        raise NotImplementedError(f"{type(self).__name__} does not define confirm()")

    async def aconfirm(self, request: Request) -> bool:
        """`confirm`, without blocking the event loop."""
        import asyncio  # slow to import, and loaded already wherever this runs

        return await asyncio.to_thread(self.confirm, request)


class AutoApprove(Confirmer):
    """Says yes to everything. Meant for a sandbox, and chosen only by an explicit flag."""

    def confirm(self, request: Request) -> bool:
        return True


class HeadlessDeny(Confirmer):
    """Says no, and tells standard error what was denied and how to proceed."""

    def __init__(self, *, how_to_proceed: str = _YOLO, stream: TextIO | None = None) -> None:
        self._how_to_proceed = how_to_proceed
        self._stream = stream

    def confirm(self, request: Request) -> bool:
        asked = one_line(f"{request.question} {request.detail}", _LOG_LIMIT)  # masked: this ends up in logs
        notify(f"sayso: denied, as nobody is there to ask: {asked}\nsayso: {self._how_to_proceed}", self._stream)
        return False


class TerminalConfirmer(Confirmer):
    """Asks on the controlling terminal, never on standard input, which may be the agent's.

    The deadline counts from the call, so it includes the wait behind other questions.
    """

    def __init__(self, *, deadline_seconds: float = _DEADLINE_SECONDS) -> None:
        self._deadline_seconds = deadline_seconds

    def confirm(self, request: Request) -> bool:
        return self._ask(request, time.monotonic() + self._deadline_seconds, threading.Event())

    async def aconfirm(self, request: Request) -> bool:
        """Cancelling it withdraws the question."""
        import asyncio

        withdrawn = threading.Event()
        try:
            return await asyncio.to_thread(self._ask, request, time.monotonic() + self._deadline_seconds, withdrawn)
        finally:
            withdrawn.set()

    def _ask(self, request: Request, deadline: float, withdrawn: threading.Event) -> bool:
        try:
            with Terminal(deadline, withdrawn).taken() as terminal:
                answer = terminal.ask(f"\n{_layout(request)}\nAllow? [y/n] ")
                while answer.lower() not in _ANSWERS:
                    answer = terminal.ask("Please answer y or n: ")
                return _ANSWERS[answer.lower()]
        except Unanswered as cause:
            notify(f"sayso: denied, as {cause}: {one_line(request.question, _LOG_LIMIT)}")
            return False


def choose_confirmer(
    *, yolo: bool = False, deadline_seconds: float = _DEADLINE_SECONDS, how_to_proceed: str = _YOLO
) -> Confirmer:
    """`AutoApprove` if asked for, else `TerminalConfirmer` if there is a terminal, else `HeadlessDeny`."""
    if yolo:
        return AutoApprove()
    if has_terminal():
        return TerminalConfirmer(deadline_seconds=deadline_seconds)
    return HeadlessDeny(how_to_proceed=how_to_proceed)


def _layout(request: Request) -> str:
    """Each line of the detail stands behind a bar, so that it cannot pass for a question of ours."""
    detail = [f"  | {line}" for line in request.detail.split("\n")] if request.detail else []
    text, warnings = sanitise("\n".join([request.question, *detail]))
    return "\n".join([*(f"Warning: this request {warning}." for warning in warnings), text])
