"""What every kind of model has in common: the question, and the rules for answers and errors."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sayso.models.answers import json_object, without_thinking
from sayso.models.errors import ModelError, TimedOut
from sayso.text.decoding import without_surrogates
from sayso.text.patterns import pattern
from sayso.text.sanitise import one_line
from sayso.text.secrets import MASK

_LONGEST_ERROR = 500
_SHORTEST_KEY = 8  # local servers take keys such as "x", which would be masked inside every word
_KEY_VARIABLE = pattern(r"(?:KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)


class Question(NamedTuple):
    text: str
    instructions: str = ""  # the system prompt, where there is a place for one
    schema: Mapping[str, Any] | None = None  # enforced only where the model can, so describe the format in words too

    @property
    def whole(self) -> str:
        """The question as one text."""
        return f"{self.instructions}\n\n{self.text}" if self.instructions else self.text


class Model(ABC):
    """Answers one question at a time, and remembers nothing. Several threads may share one."""

    def __init__(self, name: str, keys: Iterable[str]) -> None:
        self.name = name
        self._keys = sorted((key for key in keys if len(key) >= _SHORTEST_KEY), key=len, reverse=True)

    @abstractmethod
    def describe(self) -> str:
        """Who gets a question, and who pays. It completes "... is sent to", for the user's consent."""

    @abstractmethod
    def _reply(self, question: Question, seconds: float) -> str:
        """The model's own words. Raises `ModelError`, or `TimeoutError`."""

    def ask(self, question: Question, seconds: float) -> str:
        """The answer, without the thinking before it. `seconds` covers every retry. Raises `ModelError`."""
        encodable = Question(*without_surrogates(question._replace(text=self.without_keys(question.text))))
        try:
            if seconds <= 0:
                raise TimeoutError
            return without_thinking(self._reply(encodable, seconds))
        except TimeoutError:
            raise TimedOut(f"no answer within {round(max(seconds, 0), 1):g} seconds") from None
        except ModelError as error:
            error.args = (one_line(self.without_keys(str(error)), _LONGEST_ERROR),)
            raise error from None

    def ask_json(self, question: Question, seconds: float) -> dict[str, Any]:
        """The one JSON object in the answer. The caller checks its fields."""
        return json_object(self.ask(question, seconds))

    def without_keys(self, text: str) -> str:
        """A key need not look like one. A record may hold it, and servers repeat one that they refuse."""
        for key in self._keys:
            text = text.replace(key, MASK)
        return text


def keys_in(environment: Mapping[str, str]) -> list[str]:
    """The values that a program with this environment might print, and sayso must not."""
    return [value for name, value in environment.items() if _KEY_VARIABLE.search(name)]
