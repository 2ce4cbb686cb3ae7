"""The model that reads an implementation's report: any OpenAI-compatible chat-completions endpoint."""

import math
import os
from collections.abc import Mapping
from typing import Self

from sayso.completion.prompt import Answer, read_answer
from sayso.errors import SaysoError
from sayso.models import Question
from sayso.models.api import Endpoint
from sayso.models.openai import OpenAIModel
from sayso.models.transport import Transport, is_web_address, post

_DEFAULT_MODEL = "qwen2.5:14b"
_DEFAULT_SECONDS, _FEWEST_SECONDS, _MOST_SECONDS = 120.0, 30.0, 180.0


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
        if not is_web_address(url):
            raise SaysoError(
                "the judge's URL must be a full address without a password, "
                "such as http://localhost:8080/v1/chat/completions"
            )
        if not (key.isascii() and key.isprintable()):
            raise SaysoError("the judge's key holds a character that HTTP cannot carry")
        self._model = OpenAIModel(model, Endpoint(url, key, transport=transport))
        self.seconds = seconds

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self | None:
        """None where `SAYSO_JUDGE_URL` is not set."""
        url, model, key, timeout = (
            environment.get(f"SAYSO_JUDGE_{name}", "").strip() for name in ("URL", "MODEL", "KEY", "TIMEOUT")
        )
        return cls(url, model or _DEFAULT_MODEL, key=key, seconds=_clamped(timeout)) if url else None

    def ask(self, question: Question) -> Answer:
        """Raises `ModelError`."""
        return read_answer(self._model.ask(question, self.seconds))

    def without_key(self, text: str) -> str:
        return self._model.without_keys(text)


def _clamped(timeout: str) -> float:
    try:
        seconds = float(timeout or _DEFAULT_SECONDS)
    except ValueError:
        seconds = math.nan
    if math.isnan(seconds):
        raise SaysoError(f"SAYSO_JUDGE_TIMEOUT must be a number of seconds, not {timeout!r}")
    return min(max(seconds, _FEWEST_SECONDS), _MOST_SECONDS)
