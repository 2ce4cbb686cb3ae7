"""Why a model gave no answer, by what the caller can do about it."""

import re

from sayso.errors import SaysoError
from sayso.text.patterns import pattern


class ModelError(SaysoError):
    """No usable answer. As `Model.ask` raises it, the message is one line that holds no key."""


class TimedOut(ModelError):
    """The deadline passed."""


class NoLogin(ModelError):
    """A key, a login or the program is missing or was refused. Asking again will not help."""


class RateLimited(ModelError):
    """A rate limit that outlasts the deadline, or a quota that is used up."""


class TooLong(ModelError):
    """The question does not fit the model's context window. A shorter one may."""


class BadAnswer(ModelError):
    """The model replied, but the reply is empty, cut off or not what was asked for."""


# Few servers and no host give a code for the cause, so it is read from their words. The first match decides.
_CAUSES = (
    (
        TooLong,
        r"context[ _](?:length|window|size|limit)|(?:prompt|input) is too long|maximum model length"
        r"|input token count.{0,40}exceeds",
    ),
    (RateLimited, r"rate[ _-]?limit|too many requests|usage limit|hit your.{0,20}limit|quota|resource_exhausted"),
    (
        NoLogin,
        r"not (?:logged|signed) in|/login|(?:log|sign) in again|unauthori[sz]ed|authenticat|auth method|api[ _-]?key",
    ),
)
_BY_STATUS = {401: NoLogin, 413: TooLong, 429: RateLimited}


def error_from(complaint: str, status: int = 0) -> ModelError:
    """The error for what a server or a program said when it failed."""
    by_words = (kind for kind, words in _CAUSES if pattern(words, re.IGNORECASE).search(complaint))
    return (_BY_STATUS.get(status) or next(by_words, ModelError))(complaint)
