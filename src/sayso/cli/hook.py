"""`sayso hook HOST`: one payload in, one reply out, and exit 0 whatever happens.

Any other exit code can block a host, so this never reaches argparse. A tool hook imports the standard library only.
"""

import _signal as signal  # type: ignore[import-not-found]  # `signal` adds only enums, which are slow to build
import gc
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from sayso.errors import SaysoError
from sayso.guard.events import AfterTool, BeforeTool, Display, Event, Reply, Stop, TurnStart
from sayso.home import ASKING, ASKING_FOLDER
from sayso.hosts import (
    BACKGROUND_OPTION,
    HOSTS,
    PATIENT_OPTION,
    SOCKET_OPTION,
    SUPERVISED,
    load_host,
    protocol,
    sender_of,
)
from sayso.hosts.base import TOOL_TIMEOUT, TURN_TIMEOUT, Host
from sayso.hosts.live import duplicate_hooks, handle
from sayso.hosts.live.evidence import with_evidence
from sayso.hosts.protocol import Payload
from sayso.text.fingerprints import fingerprint

_SHARE_OF_TIMEOUT = 0.7  # the rest is for starting Python on a busy machine, and for saying that time ran out
_RECORDING_TIMEOUT = 4  # seconds
_NOTICE_LIMIT = 600
_USAGE = f"usage: sayso hook {{{','.join(HOSTS)}}}\n\nAnswers the hook payload on standard input. Hosts run this."


class _OutOfTime(BaseException):
    """Not an `Exception`, so that no handler on the way swallows it."""


def run_hook(arguments: list[str]) -> NoReturn:
    gc.disable()  # the process is short-lived, and collecting during imports costs milliseconds
    if arguments[-1:] == [BACKGROUND_OPTION]:
        _run_in_background(" ".join(arguments[:-1]))
    text = _USAGE if {"-h", "--help"} & set(arguments) else json.dumps(_answer(" ".join(arguments)))
    with suppress(OSError), open(1, "w", encoding="utf-8", closefd=False) as stdout:
        print(text, file=stdout)
    os._exit(0)  # all is written and closed, and the host would wait for Python to tear down its modules


def _answer(words: str) -> Payload:
    event: Event | None = None
    write_reply: Callable[[Reply], Payload] = protocol.write_reply
    is_patient = words.endswith(f" {PATIENT_OPTION}")
    name, _, address = words.removesuffix(f" {PATIENT_OPTION}").partition(f" {SOCKET_OPTION} ")
    try:
        write_reply = load_host(name).write_reply
        with _deadline(TOOL_TIMEOUT):
            payload = _read_payload()
            host = sender_of(payload, name)
            write_reply, event = host.write_reply, host.read_event(payload)
        if event is None or _is_own_question(payload):
            return {}
        if address:
            from sayso.supervisor.wire import ask_supervisor

            return ask_supervisor(address, host, payload)
        warning = _drop_stale_variables(host)
        if os.environ.get(SUPERVISED) or duplicate_hooks.is_taken(event, payload):
            return {}
        with _deadline(TOOL_TIMEOUT if _is_about_tool(event) else TURN_TIMEOUT):
            if not _is_about_tool(event):
                _import_msgspec_alone()
            if is_patient and isinstance(event, Stop):
                event = event._replace(patient=True, handover=_handover(host, payload))
            reply = handle(with_evidence(host, payload, event))
        if warning and isinstance(event, TurnStart):
            reply = reply._replace(notice=f"{warning}\n{reply.notice}".strip())
        return write_reply(reply)
    except (Exception, _OutOfTime, KeyboardInterrupt) as error:
        if isinstance(event, Display) or (_is_about_tool(event) and isinstance(error, OSError)):
            return {}  # the stop will meet the same trouble, and say so once
        cause = _cause(error)
        if isinstance(event, Stop):
            _record_unchecked(event, cause)
        return write_reply(Reply(notice=f"[sayso] {_what_was_lost(event)}: {cause}"))


def _run_in_background(name: str) -> NoReturn:
    """The one hook that may exit 2: that wakes the agent, with the correction that is on standard error."""
    event, correction = None, ""
    try:
        with _deadline(TURN_TIMEOUT):
            payload = _read_payload()
            host = sender_of(payload, name)
            event, handover = host.read_event(payload), _handover(host, payload)
            if isinstance(event, Stop) and handover and not (_is_own_question(payload) or os.environ.get(SUPERVISED)):
                from sayso.hosts.live.background import ask_in_background

                correction = ask_in_background(event._replace(handover=handover)).correction
    except (Exception, _OutOfTime, KeyboardInterrupt) as error:
        from sayso.hosts.live.handover import leave_notice

        with suppress(OSError):
            if event:
                leave_notice(event.origin, f"[sayso] An answer got no second opinion: {_cause(error)}")
    with suppress(OSError):
        os.write(2, correction.encode(errors="replace"))
    os._exit(2 if correction else 0)


def _handover(host: Host, payload: Payload) -> str:
    return fingerprint(payload) if host.runs_hooks_in_background() else ""


def _is_own_question(payload: Payload) -> bool:
    """Whether the host is answering a question from sayso, which must never set off another."""
    return bool(os.environ.get(ASKING)) or os.path.basename(str(payload.get("cwd"))) == ASKING_FOLDER


def _drop_stale_variables(host: Host) -> str:
    """A variable that was meant for one session must not switch the guard off in others. Returns what to tell."""
    given = [name for name in ("SAYSO_MODE", SUPERVISED) if os.environ.get(name)]
    if not (given and (cause := host.stale_environment())):
        return ""
    settings = " and ".join(f"{name}={os.environ.pop(name)}" for name in given)
    return f"[sayso] {settings} is ignored: {cause}"


def _record_unchecked(stop: Stop, cause: str) -> None:
    """A headless host shows no notice, so `sayso log` and `sayso doctor` have to."""
    with suppress(Exception, _OutOfTime), _deadline(_RECORDING_TIMEOUT):
        from sayso.hosts.live.stop import save_unchecked

        save_unchecked(stop.origin, cause)


def _import_msgspec_alone() -> None:
    """msgspec takes `typing_extensions` if it can, and with it `inspect`: a tenth of a hook's time, for nothing."""
    if "typing_extensions" in sys.modules:
        return
    sys.modules["typing_extensions"] = None  # type: ignore[assignment]  # makes its import fail
    try:
        import msgspec  # noqa: F401
    finally:
        del sys.modules["typing_extensions"]


def _read_payload() -> Payload:
    try:
        payload = (
            json.loads(sys.stdin.buffer.read().decode(errors="replace").removeprefix("\ufeff")) if sys.stdin else None
        )
    except (OSError, ValueError, RecursionError) as error:
        raise SaysoError(f"the hook's input is not JSON ({error})") from None
    if not isinstance(payload, dict) or "hook_event_name" not in payload:
        raise SaysoError("the hook's input names no event")
    return payload


@contextmanager
def _deadline(timeout: float) -> Iterator[None]:
    seconds = timeout * _SHARE_OF_TIMEOUT

    def give_up(*_: object) -> None:
        raise _OutOfTime(f"the hook gave up after {seconds:g} seconds")

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _is_about_tool(event: Event | None) -> bool:
    return isinstance(event, BeforeTool | AfterTool)


def _what_was_lost(event: Event | None) -> str:
    if _is_about_tool(event):
        return "A tool call was not recorded"
    return "The start of this turn was not recorded" if isinstance(event, TurnStart) else "Nothing was checked"


def _cause(error: BaseException) -> str:
    from sayso.cli.failures import explain
    from sayso.text.sanitise import one_line

    cause = explain(error)[1] if isinstance(error, Exception) else str(error) or "the hook was interrupted"
    return one_line(cause, _NOTICE_LIMIT)
