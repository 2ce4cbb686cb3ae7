"""Asks a program that speaks JSON-RPC on its standard streams, one message a line."""

import subprocess
import threading
from collections.abc import Sequence
from typing import IO, Any

import msgspec


class _Response(msgspec.Struct):
    id: Any = None
    result: dict[str, Any] = {}
    error: Any = None


def call_in_turn(command: Sequence[str], calls: Sequence[tuple[str, object]], seconds: float) -> dict[str, Any]:
    """Starts the program, calls each method with its parameters, and returns the last result.

    Raises `OSError` or `ValueError` with the cause.
    """
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as server:
        assert server.stdin and server.stdout
        watchdog = threading.Timer(seconds, server.terminate)
        watchdog.start()
        try:
            return [_call(server.stdin, server.stdout, *call) for call in calls][-1]
        except msgspec.DecodeError as error:
            raise ValueError(str(error)) from error
        finally:
            watchdog.cancel()
            server.terminate()


def _call(requests: IO[bytes], responses: IO[bytes], method: str, parameters: object) -> dict[str, Any]:
    requests.write(msgspec.json.encode({"id": method, "method": method, "params": parameters}) + b"\n")
    requests.flush()
    for line in responses:
        response = msgspec.json.decode(line, type=_Response)
        if response.id != method:
            continue
        if response.error is not None:
            raise OSError(response.error)
        return response.result
    raise OSError("it ended without an answer")
