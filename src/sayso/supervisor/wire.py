"""A hook's side of the run's socket: one JSON payload out, one JSON reply back. Standard library only."""

import json
import socket

from sayso.guard.events import BeforeTool, Reply
from sayso.hosts.base import Host
from sayso.hosts.protocol import Payload

# A host lets a call through when its hook times out. So the person's time ends first, then the hook's, then the host's
# (`hosts.headless.HOOK_TIMEOUT`).
ANSWER_SECONDS = 300
_REPLY_SECONDS = 330


def ask_supervisor(address: str, host: Host, payload: Payload) -> Payload:
    """Without an answer, a call is denied. The rest can wait for the verdict at the end of the run."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(_REPLY_SECONDS)
            connection.connect(address)
            connection.sendall(json.dumps(payload).encode())
            connection.shutdown(socket.SHUT_WR)
            with connection.makefile("rb") as replies:
                return dict(json.load(replies))
    except (OSError, ValueError) as error:
        cause = f"[sayso] `sayso run` did not answer ({error})."
        is_call = isinstance(host.read_event(payload), BeforeTool)
        return host.write_reply(Reply(denial=f"{cause} The call was not run.") if is_call else Reply(notice=cause))
