"""The model that reads an implementation's report: any OpenAI-compatible chat-completions endpoint."""

import json
import math
import os
from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import urlsplit

from sayso.completion.prompt import Answer, NoAnswer, read_answer
from sayso.completion.wire import Transport, post
from sayso.errors import SaysoError
from sayso.text.decoding import decode_text
from sayso.text.secrets import MASK

_DEFAULT_MODEL = "qwen2.5:14b"
_DEFAULT_SECONDS, _FEWEST_SECONDS, _MOST_SECONDS = 120.0, 30.0, 180.0
_SHORTEST_SECRET = 8  # local servers take keys such as "x", which would be masked inside every word


class Judge:
    def __init__(
        self,
        url: str,
        model: str = _DEFAULT_MODEL,
        *,
        key: str = "",
        seconds: float = _DEFAULT_SECONDS,
        transport: Transport = post,
    ) -> None:
        if not _is_web_address(url):
            raise SaysoError(
                "the judge's URL must be a full address without a password, "
                "such as http://localhost:8080/v1/chat/completions"
            )
        if not (key.isascii() and key.isprintable()):
            raise SaysoError("the judge's key holds a character that HTTP cannot carry")
        self._url, self._model, self._key, self.seconds, self._transport = url, model, key, seconds, transport

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self | None:
        """None where `SAYSO_JUDGE_URL` is not set."""
        url, model, key, timeout = (
            environment.get(f"SAYSO_JUDGE_{name}", "").strip() for name in ("URL", "MODEL", "KEY", "TIMEOUT")
        )
        return cls(url, model or _DEFAULT_MODEL, key=key, seconds=_clamped(timeout)) if url else None

    def ask(self, question: dict[str, Any]) -> Answer:
        """Raises `NoAnswer`."""
        request = {"model": self._model, **question}
        status, body = self._send(request)
        while status in (400, 422) and (plainer := _without_refused_option(request, decode_text(body))):
            request = plainer
            status, body = self._send(request)
        if 300 <= status < 400:
            raise NoAnswer(f"HTTP {status}, and redirects are not followed")
        if status != 200:
            raise NoAnswer(f"HTTP {status} {decode_text(body)}")
        return read_answer(body)

    def without_key(self, text: str) -> str:
        """Servers repeat a key that they refuse, and a key need not look like one."""
        return text.replace(self._key, MASK) if len(self._key) >= _SHORTEST_SECRET else text

    def _send(self, request: dict[str, Any]) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/json", "User-Agent": "sayso"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        try:
            return self._transport(self._url, headers, json.dumps(request).encode(), self.seconds)
        except TimeoutError:
            raise NoAnswer(f"no answer within {self.seconds:g} seconds") from None
        except OSError as error:
            raise NoAnswer(str(getattr(error, "reason", None) or error)) from None


def _without_refused_option(request: dict[str, Any], complaint: str) -> dict[str, Any] | None:
    """Hosted reasoning models refuse `max_tokens` and a temperature, and some servers refuse a schema."""
    for option in ("max_tokens", "temperature", "response_format"):
        if option in request and option in complaint:
            rest = {name: value for name, value in request.items() if name != option}
            renamed = option == "max_tokens" and "max_completion_tokens" in complaint
            return {**rest, "max_completion_tokens": request[option]} if renamed else rest
    return None


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_place = bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        return False
    is_plain = url.isascii() and url.isprintable() and " " not in url
    return parts.scheme in ("http", "https") and has_place and is_plain and parts.username is None


def _clamped(timeout: str) -> float:
    try:
        seconds = float(timeout or _DEFAULT_SECONDS)
    except ValueError:
        seconds = math.nan
    if math.isnan(seconds):
        raise SaysoError(f"SAYSO_JUDGE_TIMEOUT must be a number of seconds, not {timeout!r}")
    return min(max(seconds, _FEWEST_SECONDS), _MOST_SECONDS)
