"""`ollama:`: Ollama's own chat API, the only one of its routes that takes the size of the context window."""

from collections.abc import Mapping
from typing import Any, Self

from sayso.models import api
from sayso.models.api import ApiModel, Endpoint, Request
from sayso.models.errors import BadAnswer, TooLong
from sayso.models.model import Question

_KEY = "OLLAMA_API_KEY"
_DEFAULT_PORT = 11434
_SMALLEST_WINDOW = 16384  # tokens; another size makes Ollama load the model again, so most questions share this one
_BYTES_PER_TOKEN = 2.5  # on the low side, as for logs and code
_ROOM_TO_ANSWER = 4096
_WINDOWS = frozenset(1 << power for power in range(11, 21))


class OllamaModel(ApiModel):
    kind = "ollama"
    path = "/api/chat"

    @classmethod
    def from_environment(cls, model: str, environment: Mapping[str, str]) -> Self:
        base = api.address_in("OLLAMA_HOST", _full_address(environment.get("OLLAMA_HOST", "").strip()))
        return cls(model, Endpoint(base + cls.path, api.key_in(environment, _KEY), _KEY))

    def describe(self) -> str:
        is_cloud = self._model.endswith((":cloud", "-cloud"))
        return super().describe() + (", which passes it to Ollama's cloud" if is_cloud else "")

    def _request(self, question: Question) -> Request:
        """By default Ollama has a window of 4,096 tokens, and cuts what does not fit without a word."""
        needed = int(len(question.whole.encode()) / _BYTES_PER_TOKEN) + _ROOM_TO_ANSWER
        window = max(_SMALLEST_WINDOW, 1 << needed.bit_length())
        request = {
            "model": self._model,
            "messages": api.chat_messages(question),
            "stream": False,
            "truncate": False,
            "shift": False,
            "options": {"temperature": 0, "num_ctx": window, "num_predict": api.MOST_TOKENS},
        }
        return {**request, "format": question.schema} if question.schema else request

    def _plainer(self, request: Request, complaint: str) -> Request | None:
        return api.without(request, "format") if "format" in complaint else None

    def _read(self, reply: Any) -> str:
        match reply:
            # Before 0.12.6 Ollama ignores `truncate`, and a question that it cut fills the window exactly.
            case {"prompt_eval_count": int(read)} if {read, read + 1} & _WINDOWS:
                raise TooLong(f"the question fills the model's context window of {read} tokens")
            case {"done_reason": "length"}:
                raise api.out_of_tokens(reply.get("eval_count"))
            case {"done": False}:
                raise BadAnswer("the model stopped before it had finished")
            case {"message": {"content": str(content)}}:
                return content
        raise BadAnswer("the reply holds no message")


def _full_address(host: str) -> str:
    """`OLLAMA_HOST` may lack the scheme, the name or the port. With a scheme, the port is that scheme's."""
    if "://" in host:
        return host
    place, slash, path = host.partition("/")
    name = f"127.0.0.1{place}" if place[:1] in ("", ":") else place
    port = "" if ":" in name.rpartition("]")[2] else f":{_DEFAULT_PORT}"
    return f"http://{name}{port}{slash}{path}"
