"""`openai:`: the chat-completions API, of OpenAI and of the many servers that copy it."""

import time
from collections.abc import Mapping
from typing import Any, Self

from sayso.models import api
from sayso.models.api import ApiModel, Endpoint, Request
from sayso.models.errors import BadAnswer, ModelError, TooLong
from sayso.models.model import Question
from sayso.models.ollama import OllamaModel
from sayso.text.patterns import pattern

_DEFAULT_URL = "https://api.openai.com/v1"
_KEY = "OPENAI_API_KEY"
_PATH = "/chat/completions"
_LIMITS = ("max_tokens", "max_completion_tokens")
_LIMIT_TOO_LARGE = pattern(r"_tokens.{0,40}too large|in the completion|output tokens")
_NO_SYSTEM_ROLE = pattern(r"system role|role.{0,40}'system'|roles must alternate")
_FITS_ANY_OLLAMA = 1000  # tokens; it cuts to no less than half of its smallest default window
_SMALLEST_WINDOW = 2000
_WORD = pattern(r"[A-Za-z]+|[0-9]+")


class OpenAIModel(ApiModel):
    kind = "openai"

    @classmethod
    def from_environment(cls, model: str, environment: Mapping[str, str]) -> Self:
        base = api.address_in("OPENAI_BASE_URL", environment.get("OPENAI_BASE_URL", "").strip() or _DEFAULT_URL)
        url = base.removesuffix(_PATH) + _PATH
        return cls(model, Endpoint(url, api.key_in(environment, _KEY), _KEY, needs_key=base == _DEFAULT_URL))

    def _reply(self, question: Question, seconds: float) -> str:
        deadline = time.monotonic() + seconds
        reply = self._exchange(question, seconds)
        match reply:
            case {"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": int(read)}} if read > _FITS_ANY_OLLAMA:
                if answer := self._reply_of_ollama(question, deadline - time.monotonic()):
                    return answer
        match reply:
            case {"usage": {"prompt_tokens": int(read)}} if _SMALLEST_WINDOW <= read < _fewest_tokens(question):
                raise TooLong(f"the server cut the question to {read} tokens, to fit its context window")
        return self._read(reply)

    def _reply_of_ollama(self, question: Question, seconds: float) -> str | None:
        """On this route Ollama cuts a long question in silence and takes no window size, so its own route is asked.

        None where a gateway in between does not pass that route on.
        """
        url = self._endpoint.url.removesuffix(f"/v1{_PATH}") + OllamaModel.path
        try:
            return OllamaModel(self._model, self._endpoint._replace(url=url))._reply(question, seconds)
        except TooLong:
            raise
        except ModelError:
            return None

    def _request(self, question: Question) -> Request:
        request = {
            "model": self._model,
            "messages": api.chat_messages(question),
            "temperature": 0,
            "max_tokens": api.MOST_TOKENS,
            "stream": False,
        }
        if question.schema:
            schema = {"name": "answer", "strict": True, "schema": question.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": schema}
        return request

    def _plainer(self, request: Request, complaint: str) -> Request | None:
        """Reasoning models refuse `max_tokens` and a temperature; some servers refuse a schema or a system message.

        vLLM refuses a limit that does not fit beside the question, under both of its names. With none, it uses the
        room that is left.
        """
        complaint = complaint.lower()
        named = [limit for limit in _LIMITS if limit in complaint]
        if (named or _LIMIT_TOO_LARGE.search(complaint)) and (rest := api.without(request, *_LIMITS)):
            renamed = len(named) == 2 and "max_tokens" in request and not _LIMIT_TOO_LARGE.search(complaint)
            return {**rest, "max_completion_tokens": api.MOST_TOKENS} if renamed else rest
        if "temperature" in complaint and "temperature" in request:
            return api.without(request, "temperature")
        if _NO_SYSTEM_ROLE.search(complaint) and len(request["messages"]) > 1:
            whole = "\n\n".join(message["content"] for message in request["messages"])
            return {**request, "messages": api.chat_messages(Question(whole))}
        if "response_format" in complaint or "schema" in complaint:
            return api.without(request, "response_format")
        return None

    def _read(self, reply: Any) -> str:
        match reply:
            case {"choices": [{"finish_reason": "length"}, *_], "usage": {"completion_tokens": written}}:
                raise api.out_of_tokens(written)
            case {"choices": [{"finish_reason": "length"}, *_]}:
                raise api.out_of_tokens(None)
            case {"choices": [{"finish_reason": "content_filter"}, *_]}:
                raise BadAnswer("the server's content filter withheld the answer")
            case {"choices": [{"message": {"refusal": str(refusal)}}, *_]} if refusal:
                raise BadAnswer(f"the model refused: {refusal}")
            case {"choices": [{"message": {"content": str(content)}}, *_]}:
                return content
            case {"choices": [{"message": {"content": list(parts)}}, *_]}:
                return api.text_parts(parts)
            case {"choices": [_, *_]}:
                raise BadAnswer("the reply holds no message")
        raise BadAnswer("the reply holds no choices")


def _fewest_tokens(question: Question) -> int:
    """A word takes a token at least, so a server that counted fewer has not read them all."""
    return len(_WORD.findall(question.whole))
