"""The supervisor's side of the run's socket."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer

from sayso.hosts.protocol import Payload

_LARGEST_PAYLOAD = 256 * 2**20  # OpenCode's holds the whole conversation
_PATIENCE = 30  # seconds for a hook to send its payload
_POLL = 0.02  # seconds


class _Server(ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 128  # an agent may start many calls at once


@contextmanager
def serving(address: str, answer: Callable[[Payload], Payload]) -> Iterator[None]:
    """Each payload has a thread, so that a question to the person holds up no other hook."""

    class Handler(StreamRequestHandler):
        timeout = _PATIENCE

        def handle(self) -> None:
            with suppress(OSError, ValueError, RecursionError):  # the hook has gone, or it is no hook
                payload = json.loads(self.rfile.read(_LARGEST_PAYLOAD))
                if isinstance(payload, dict):
                    self.wfile.write(json.dumps(answer(payload)).encode())

    with _Server(address, Handler) as server:
        threading.Thread(target=server.serve_forever, args=[_POLL], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
            Path(address).unlink(missing_ok=True)
