"""What the HTTP APIs share: addresses and keys, waiting out rate limits, and asking again without a refused option."""

import json
import time
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sayso.errors import SaysoError
from sayso.models.errors import BadAnswer, ModelError, NoLogin, TooLong, error_from
from sayso.models.model import Model, Question
from sayso.models.transport import Response, Transport, is_on_this_machine, is_web_address, post
from sayso.text.decoding import decode_text, parse_json

Request = dict[str, Any]

MOST_TOKENS = 8192  # an answer needs a few hundred; a reasoning model thinks first
_BUSY = (429, 502, 503, 529)
_REFUSED = (400, 422)
_PAUSES = (0.5, 1.0, 2.0)  # seconds before each retry, where the server names none


class Endpoint(NamedTuple):
    url: str
    key: str = ""
    key_variable: str = ""  # named when the key is missing or refused
    needs_key: bool = False
    transport: Transport = post

    @property
    def server(self) -> str:
        return urlsplit(self.url).netloc


class ApiModel(Model):
    kind: str

    def __init__(self, model: str, endpoint: Endpoint) -> None:
        super().__init__(f"{self.kind}:{model}", [endpoint.key])
        self._model, self._endpoint = model, endpoint

    @abstractmethod
    def _request(self, question: Question) -> Request: ...

    @abstractmethod
    def _plainer(self, request: Request, complaint: str) -> Request | None:
        """The request without what the complaint refuses, if it can do without that."""

    @abstractmethod
    def _read(self, reply: Any) -> str: ...

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._endpoint.key}"} if self._endpoint.key else {}

    def describe(self) -> str:
        endpoint = self._endpoint
        place = " on this machine" if is_on_this_machine(endpoint.url) else ""
        payer = f", at the cost of the key in {endpoint.key_variable}" if endpoint.key else ""
        return f"the model {self._model} at {endpoint.server}{place}{payer}"

    def _reply(self, question: Question, seconds: float) -> str:
        return self._read(self._exchange(question, seconds))

    def _exchange(self, question: Question, seconds: float) -> Any:
        """The first reply that is no error."""
        if self._endpoint.needs_key and not self._endpoint.key:
            raise NoLogin(f"{self._endpoint.server} needs a key: set {self._endpoint.key_variable}")
        deadline = time.monotonic() + seconds
        request, pauses = self._request(question), list(_PAUSES)
        while seconds > 0:
            response = self._send(request, seconds)
            reply = _json_or_none(response.body)
            status, complaint = _complaint(response, reply)
            if not complaint:
                if reply is None:
                    raise BadAnswer("the reply is not JSON, or is cut off")
                return reply
            if status in _REFUSED and (plainer := self._plainer(request, complaint)):
                request = plainer
            elif status in _BUSY and pauses and "insufficient_quota" not in complaint:
                pause = _seconds_in(response.retry_after, pauses.pop(0))
                if time.monotonic() + pause >= deadline:
                    raise self._error(f"{complaint} (no time to retry in {pause:.0f} seconds)", status)
                time.sleep(pause)
            else:
                raise self._error(complaint, status)
            seconds = deadline - time.monotonic()
        raise TimeoutError

    def _send(self, request: Request, seconds: float) -> Response:
        endpoint = self._endpoint
        headers = {"Content-Type": "application/json", "User-Agent": "sayso", **self._headers()}
        try:
            return Response(*endpoint.transport(endpoint.url, headers, json.dumps(request).encode(), seconds))
        except TimeoutError:
            raise
        except OSError as error:
            raise ModelError(f"{endpoint.server}: {getattr(error, 'reason', None) or error}") from None

    def _error(self, complaint: str, status: int) -> ModelError:
        error = error_from(complaint, status)
        if isinstance(error, NoLogin) and self._endpoint.key_variable:
            return NoLogin(f"{'check' if self._endpoint.key else 'set'} {self._endpoint.key_variable}: {complaint}")
        return error


def address_in(variable: str, url: str) -> str:
    """The address without its last slash. Raises `SaysoError`, which never shows it: it may hold a password."""
    if not is_web_address(url):
        raise SaysoError(f"{variable} must be a full address without a password, such as http://localhost:8080")
    return url.rstrip("/")


def key_in(environment: Mapping[str, str], variable: str) -> str:
    key = environment.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise SaysoError(f"{variable} holds a character that HTTP cannot carry")
    return key


def chat_messages(question: Question) -> list[dict[str, str]]:
    system = [{"role": "system", "content": question.instructions}] if question.instructions else []
    return [*system, {"role": "user", "content": question.text}]


def text_parts(parts: list[Any]) -> str:
    """The text among a message's parts, which leaves out the thinking."""
    texts = (part.get("text") for part in parts if isinstance(part, dict) and part.get("type") == "text")
    return "".join(text for text in texts if isinstance(text, str))


def without(request: Request, *options: str) -> Request | None:
    """None where the request has none of them, so that no request is sent twice."""
    rest = {name: value for name, value in request.items() if name not in options}
    return rest if rest != request else None


def out_of_tokens(written: object) -> ModelError:
    """An answer that stops short of the limit that was asked for has met the end of the context window."""
    if isinstance(written, int) and written < MOST_TOKENS:
        return TooLong(f"the model ran out of tokens after {written}: its context window is full")
    return BadAnswer("the model ran out of tokens before it answered")


def _json_or_none(body: bytes) -> Any:
    try:
        return parse_json(body)
    except ValueError:
        return None


def _complaint(response: Response, reply: Any) -> tuple[int, str]:
    """The status that counts, and what went wrong, if anything. Gateways put errors under HTTP 200."""
    status = response.status
    if 300 <= status < 400:
        return status, f"HTTP {status}, and redirects are not followed"
    match reply:
        case {"error": error} if error:
            pass
        case {"choices": [{"error": error}, *_]} if error:
            pass
        case {"object": "error"}:
            error = reply
        case _:
            return status, "" if status == 200 else f"HTTP {status} {decode_text(response.body)}"
    if not isinstance(error, dict) or "message" not in error:
        return status, f"HTTP {status} {error}"
    code = error.get("code")
    labels = [label for label in (code, error.get("param")) if label and isinstance(label, str)]
    complaint = f"HTTP {status} {error['message']}" + (f" ({', '.join(labels)})" if labels else "")
    return (code if status == 200 and isinstance(code, int) else status), complaint


def _seconds_in(retry_after: str, default: float) -> float:
    """`Retry-After` is a number of seconds, or a date."""
    from email.utils import parsedate_to_datetime

    try:
        is_number = retry_after.strip().replace(".", "", 1).isdecimal()
        seconds = float(retry_after) if is_number else parsedate_to_datetime(retry_after).timestamp() - time.time()
    except (ValueError, OverflowError):
        return default
    return max(seconds, 0)
