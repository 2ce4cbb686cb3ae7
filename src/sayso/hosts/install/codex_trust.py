"""Asks Codex which hooks it would run. It skips an unapproved hook in silence, and only it can compute the approval."""

import subprocess
import threading
from collections.abc import Sequence
from typing import IO, Any

import msgspec

from sayso.errors import SaysoError

_PATIENCE = 30  # seconds


class ListedHook(msgspec.Struct, rename="camel"):
    key: str
    current_hash: str
    trust_status: str
    source_path: str = ""
    command: str | None = None
    enabled: bool = True


class _Folder(msgspec.Struct):
    hooks: list[ListedHook]


class _Listing(msgspec.Struct):
    data: list[_Folder]


def listed_hooks(codex: Sequence[str] = ("codex",)) -> list[ListedHook]:
    """The hooks that Codex knows in the current folder, when it is started with these words."""
    try:
        listing = msgspec.convert(_ask(codex, "hooks/list", {"cwds": []}), _Listing)
    except (OSError, msgspec.DecodeError) as error:
        raise SaysoError(f"`codex app-server` did not list its hooks: {error}") from error
    return [hook for folder in listing.data for hook in folder.hooks]


def _ask(codex: Sequence[str], method: str, parameters: dict[str, Any]) -> Any:
    pipe = subprocess.PIPE
    with subprocess.Popen([*codex, "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as server:
        assert server.stdin and server.stdout
        watchdog = threading.Timer(_PATIENCE, server.terminate)
        watchdog.start()
        try:
            _call(server.stdin, server.stdout, "initialize", {"clientInfo": {"name": "sayso", "version": "1"}})
            return _call(server.stdin, server.stdout, method, parameters)
        finally:
            watchdog.cancel()
            server.terminate()


def _call(requests: IO[bytes], replies: IO[bytes], method: str, parameters: dict[str, Any]) -> Any:
    requests.write(msgspec.json.encode({"id": method, "method": method, "params": parameters}) + b"\n")
    requests.flush()
    for line in replies:
        reply = msgspec.json.decode(line, type=dict[str, Any])
        if reply.get("id") != method:
            continue
        if "error" in reply:
            raise OSError(reply["error"])
        return reply.get("result")
    raise OSError("it ended without an answer")
