"""An HTTP GET: its status and its body. It goes straight to the address, and follows no redirect."""

import time
from base64 import b64encode
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from urllib.parse import SplitResult, quote, unquote_to_bytes, urlsplit

from sayso.contract.checks.check_context import (
    LARGEST_READ,
    CannotMeasure,
    CheckContext,
    Failed,
    expect_text,
    out_of_time,
)
from sayso.contract.types import HttpCheck

_CHUNK = 1 << 16


def measure(check: HttpCheck, context: CheckContext) -> str:
    seconds = context.seconds_for(check)
    end = time.monotonic() + seconds
    try:
        parts = urlsplit(check.url)
        connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        with closing(connect(parts.netloc.rpartition("@")[2], timeout=seconds)) as connection:
            connection.request("GET", quote(target, safe="%/?=&:;,+@!$'()*[]"), headers=_headers(parts))
            with connection.getresponse() as response:
                if response.status != check.status:
                    raise Failed(f"{check.url} answers {response.status}, not {check.status}")
                if check.reads_text:
                    expect_text(check, _body(response, end), "the body")
    except TimeoutError:
        raise out_of_time(seconds) from None
    except (OSError, HTTPException, ValueError, LookupError) as error:
        raise CannotMeasure(f"no usable answer from {check.url}: {error}") from None
    return f"{check.url} answers {check.status}"


def _headers(url: SplitResult) -> dict[str, str]:
    headers = {"User-Agent": "sayso"}
    if url.username is not None:
        login = unquote_to_bytes(f"{url.username}:{url.password or ''}")
        headers["Authorization"] = f"Basic {b64encode(login).decode()}"
    return headers


def _body(response: HTTPResponse, end: float) -> str:
    body = bytearray()
    while chunk := response.read1(_CHUNK):
        body += chunk
        if time.monotonic() > end:
            raise TimeoutError
        if len(body) > LARGEST_READ:
            raise CannotMeasure(f"the body is larger than {LARGEST_READ >> 20} MB")
    if response.length:
        raise CannotMeasure("the body was cut short")
    return body.decode(response.headers.get_content_charset("utf-8"), "replace")
