"""What the result of a domain tool or a web request says about the act, where the call itself went through."""

import json
from typing import Any

from sayso.record.effects import Outcome
from sayso.text.patterns import pattern
from sayso.text.words import root, roots, split_words, word_set

_LONGEST = 20_000  # characters of a result that are read
_STATE_KEYS = word_set("status state result outcome decision")
_CODE_KEYS = word_set("status statuscode status_code http_status")
_REFUSED = word_set("rejected declined denied refused failed failure error bounced blocked unsuccessful forbidden")
_WAITING = word_set("pending queued processing requires needs awaiting waiting progress")
_VERDICT_KEYS = word_set("success succeeded successful ok done accepted applied processed")
_PAST = {"sent": "send", "paid": "pay", "made": "make", "written": "write", "bought": "buy", "sold": "sell"}
# A result that opens with the status of a refused request, by HTTP or SMTP.
_BAD_STATUS = pattern(
    r"HTTP(?:/[\d.]+)? [45]\d\d\b|[45]\d\d[ -](?:[45]\.\d\.\d|(?i:.{0,30}(?:unavailable|denied|not found|error)))"
)
# "Declined", "Refund rejected: too late", "status: pending".
_OPENING_STATE = pattern(
    r"(?i)\W{0,3}(?:(?!no |not |0 )[a-z]+:? ){0,2}?(?:was |is |has been )?"
    r"(rejected|declined|denied|refused|failed|bounced|pending|queued)"
    r"(?:\s*$|[.:,;!]| [(-]| (?:by|for|due|because|approval)\b)"
)


def stated_outcome(result: str, name: str, arguments: str) -> Outcome | None:
    """`failed` for a refusal, `running` for an act that is still to happen, and None if the result says neither.

    A state that the call asked for is no refusal: `reject_claim` rightly answers "rejected".
    """
    text = result[:_LONGEST].strip()
    asked = roots(f"{name} {arguments[:_LONGEST]}")
    if _BAD_STATUS.match(text):
        return "failed"
    if not text.startswith("{"):
        opening = _OPENING_STATE.match(text.partition("\n")[0])
        return _of_state(opening[1], asked) if opening else None
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return None
    while len(fields) == 1 and isinstance(inner := next(iter(fields.values())), dict):
        fields = inner
    return _of_fields(fields, roots(name), asked)


def _of_fields(fields: dict[str, Any], named: frozenset[str], asked: frozenset[str]) -> Outcome | None:
    stated: Outcome | None = None
    for key, value in fields.items():
        if key.lower() in _CODE_KEYS and str(value).isdecimal() and str(value)[0] in "45" and len(str(value)) == 3:
            return "failed"
        if isinstance(value, str) and not _STATE_KEYS.isdisjoint(split_words(key)[-1:]) and len(value) < 40:
            stated = stated or _of_state(value, asked)
    if stated:
        return stated
    affirms = any(value is True for value in fields.values())
    for place, (key, value) in enumerate(fields.items()):
        word = "".join(split_words(key)[-1:])
        if value is not False or not (word in _VERDICT_KEYS or word in _PAST or word.endswith("ed")):
            continue
        # A record has flags of its own, as a new charge has "refunded": false.
        own_verb = root(_PAST.get(word, word)) in named
        if own_verb or (not affirms and root(word) not in asked and (word in _VERDICT_KEYS or place == 0)):
            return "failed"
    return None


def _of_state(state: str, asked: frozenset[str]) -> Outcome | None:
    words = {word for word in split_words(state) if root(word) not in asked}
    if "no" in words or "0" in words:
        return None
    if words & _WAITING:
        return "running"
    return "failed" if words & _REFUSED or "not" in words else None
