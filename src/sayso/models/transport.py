"""One HTTP POST, with a deadline for all of it. It follows no redirect, which would carry the key elsewhere."""

import queue
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urlsplit

if TYPE_CHECKING:
    import urllib3

_LARGEST_REPLY = 4 << 20
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


class Response(NamedTuple):
    status: int
    body: bytes
    retry_after: str = ""


# Takes the address, headers, body and seconds allowed. Returns the fields of a `Response`, or raises `OSError`.
Transport = Callable[[str, Mapping[str, str], bytes, float], tuple[int, bytes] | tuple[int, bytes, str]]


def is_web_address(url: str) -> bool:
    """Whether it is a full address without a password, which errors could then show."""
    try:
        parts = urlsplit(url)
        has_place = bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        return False
    is_plain = url.isascii() and url.isprintable() and " " not in url
    return parts.scheme in ("http", "https") and has_place and is_plain and parts.username is None


def is_on_this_machine(url: str) -> bool:
    return urlsplit(url).hostname in _THIS_MACHINE


def post(url: str, headers: Mapping[str, str], body: bytes, seconds: float) -> Response:
    """A socket's timeout starts again with each byte, so the exchange runs in a thread that can be left behind."""
    answers: queue.SimpleQueue[Response | Exception] = queue.SimpleQueue()

    def exchange() -> None:
        try:
            answers.put(_exchange(url, headers, body, seconds))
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


def _exchange(url: str, headers: Mapping[str, str], body: bytes, seconds: float) -> Response:
    from urllib3 import exceptions

    deadline = time.monotonic() + seconds
    received = bytearray()
    try:
        with (
            _pool_for(url) as pool,
            pool.request(
                "POST",
                url,
                body=body,
                headers=headers,
                timeout=seconds,
                retries=False,
                redirect=False,
                preload_content=False,
            ) as response,
        ):
            while chunk := response.read1(65536):
                received += chunk
                if len(received) > _LARGEST_REPLY:
                    raise OSError(f"the reply is larger than {_LARGEST_REPLY >> 20} MiB")
                if time.monotonic() > deadline:
                    raise TimeoutError
            return Response(response.status, bytes(received), response.headers.get("Retry-After", ""))
    except exceptions.NewConnectionError as error:  # before its base class, which is a timeout
        raise OSError(str(error.__cause__ or error)) from None
    except exceptions.TimeoutError:
        raise TimeoutError from None
    except exceptions.ProtocolError:
        raise OSError("the reply is broken, cut off or not HTTP") from None
    except exceptions.HTTPError as error:
        raise OSError(str(error)) from None


def _pool_for(url: str) -> "urllib3.PoolManager":
    """Goes through the proxy that the usual variables name, except to this machine."""
    from urllib.request import getproxies, proxy_bypass

    import urllib3

    parts = urlsplit(url)
    proxy = None if is_on_this_machine(url) or proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)
    if not proxy:
        return urllib3.PoolManager()
    try:
        address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError:
        raise OSError(f"{parts.scheme}_proxy is no address") from None  # its value may hold a password
    login = urllib3.make_headers(proxy_basic_auth=unquote(address.auth)) if address.auth else None
    return urllib3.ProxyManager(address._replace(auth=None).url, proxy_headers=login)
