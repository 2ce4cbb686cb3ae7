"""`anthropic:`: the Messages API."""

from collections.abc import Mapping
from typing import Any, Self

from sayso.models import api
from sayso.models.api import ApiModel, Endpoint, Request
from sayso.models.errors import BadAnswer, TooLong
from sayso.models.model import Question

_DEFAULT_URL = "https://api.anthropic.com"
_KEY, _BEARER_TOKEN = "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"
_FEWEST_TOKENS = 1024


class AnthropicModel(ApiModel):
    kind = "anthropic"

    @classmethod
    def from_environment(cls, model: str, environment: Mapping[str, str]) -> Self:
        base = api.address_in("ANTHROPIC_BASE_URL", environment.get("ANTHROPIC_BASE_URL", "").strip() or _DEFAULT_URL)
        variable = next((name for name in (_KEY, _BEARER_TOKEN) if api.key_in(environment, name)), _KEY)
        url = base.removesuffix("/v1") + "/v1/messages"
        return cls(model, Endpoint(url, api.key_in(environment, variable), variable, needs_key=base == _DEFAULT_URL))

    def _headers(self) -> dict[str, str]:
        is_api_key = self._endpoint.key and self._endpoint.key_variable == _KEY
        login = {"x-api-key": self._endpoint.key} if is_api_key else super()._headers()
        return {"anthropic-version": "2023-06-01", **login}

    def _request(self, question: Question) -> Request:
        request = {
            "model": self._model,
            "messages": [{"role": "user", "content": question.text}],
            "temperature": 0,
            "max_tokens": api.MOST_TOKENS,
        }
        if question.instructions:
            request["system"] = question.instructions
        if question.schema:
            request["output_config"] = {"format": {"type": "json_schema", "schema": question.schema}}
        return request

    def _plainer(self, request: Request, complaint: str) -> Request | None:
        """Newer models refuse a temperature and older ones a schema. `max_tokens` is required, so it is halved."""
        if "temperature" in complaint and "temperature" in request:
            return api.without(request, "temperature")
        if "max_tokens" in complaint and request["max_tokens"] > _FEWEST_TOKENS:
            return {**request, "max_tokens": request["max_tokens"] // 2}
        if any(word in complaint.lower() for word in ("output_config", "output format", "structured output", "schema")):
            return api.without(request, "output_config")
        return None

    def _read(self, reply: Any) -> str:
        match reply:
            case {"stop_reason": "model_context_window_exceeded"}:
                raise TooLong("the model's context window filled up before it answered")
            case {"stop_reason": "max_tokens"}:
                raise api.out_of_tokens(None)
            case {"stop_reason": "refusal"}:
                raise BadAnswer("the model refused to answer")
            case {"content": list(parts)}:
                return api.text_parts(parts)
        raise BadAnswer("the reply holds no message")
