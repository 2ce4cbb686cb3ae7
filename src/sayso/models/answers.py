"""Finds the answer in what a model wrote."""

import json
from typing import Any

from sayso.models.errors import BadAnswer
from sayso.text.decoding import without_surrogates
from sayso.text.patterns import pattern

_START_OF_THOUGHT = ("<think", "[THINK]")
_END_OF_THOUGHT = pattern(r"</think(?:ing)?>|\[/THINK\]")
_START_OF_ANSWER = ("{", "```json")
_START_OF_OBJECT = pattern(r'\{\s*"|\A\{')


def without_thinking(text: str) -> str:
    """Only what follows the thinking counts, since a model drafts answers while it thinks.

    Some chat templates open the thought themselves, so its end is enough.
    """
    text = text.strip()
    if not text.startswith(_START_OF_ANSWER):
        text = _END_OF_THOUGHT.split(text, maxsplit=1)[-1].strip()
    if text.startswith(_START_OF_THOUGHT):
        raise BadAnswer("the model never finished thinking")
    if not text:
        raise BadAnswer("the model's answer is empty")
    return text


def json_object(text: str) -> dict[str, Any]:
    """The object in the text, bare or among prose and code fences.

    Two that differ are no answer, and neither is a whole object inside a broken one.
    """
    decoder = json.JSONDecoder(strict=False)
    found, position = None, 0
    while start := _START_OF_OBJECT.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
            answer: dict[str, Any] = without_surrogates(value)
        except (ValueError, RecursionError):
            raise BadAnswer("the model's answer is broken JSON, or is cut off") from None
        if found not in (None, answer):
            raise BadAnswer("the model's answer holds more than one JSON object")
        found = answer
    if found is None:
        raise BadAnswer("the model's answer holds no JSON object")
    return found
