"""One HTTP POST, with a deadline for all of it. The gate's only use of the network."""

import http.client
import queue
import threading
import time
import urllib.request
from collections.abc import Callable, Mapping
from urllib.parse import urlsplit

# Takes the address, headers, body and seconds allowed. Returns the status and body, or raises `OSError`.
Transport = Callable[[str, Mapping[str, str], bytes, float], tuple[int, bytes]]

_LARGEST_REPLY = 4 * 1024 * 1024
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def post(url: str, headers: Mapping[str, str], body: bytes, seconds: float) -> tuple[int, bytes]:
    """A socket's timeout starts again with each byte, so the exchange runs in a thread that can be left behind."""
    answers: queue.SimpleQueue[tuple[int, bytes] | Exception] = queue.SimpleQueue()

    def exchange() -> None:
        try:
            answers.put(_exchange(urllib.request.Request(url, body, dict(headers)), seconds))
        except http.client.HTTPException as error:
            answers.put(OSError(f"the reply is broken or not HTTP ({type(error).__name__})"))
        except Exception as error:  # raised again below, in the caller's thread
            answers.put(error)

    threading.Thread(target=exchange, daemon=True).start()
    try:
        answer = answers.get(timeout=seconds)
    except queue.Empty:
        raise TimeoutError from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _exchange(request: urllib.request.Request, seconds: float) -> tuple[int, bytes]:
    deadline = time.monotonic() + seconds
    body = bytearray()
    with _opener(request.full_url).open(request, timeout=seconds) as response:
        while chunk := response.read1(65536):
            body += chunk
            if len(body) > _LARGEST_REPLY:
                raise OSError(f"the reply is larger than {_LARGEST_REPLY >> 20} MiB")
            if time.monotonic() > deadline:
                raise TimeoutError
        return response.status, bytes(body)


def _opener(url: str) -> urllib.request.OpenerDirector:
    """Without the default handler of redirects, which would carry the key to another address."""
    opener = urllib.request.OpenerDirector()
    if urlsplit(url).hostname not in _THIS_MACHINE:
        opener.add_handler(urllib.request.ProxyHandler())
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    opener.add_handler(urllib.request.UnknownHandler())
    return opener
