"""What is kept in `$SAYSO_HOME/second-opinion`, for its owner only: answers, each model's standing, and a log.

All of it can be deleted. A file that cannot be read or written counts as absent, and never stops a check.
"""

import hashlib
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from sayso.home import folder, home
from sayso.second_opinion.citations import Accusation

_FOLDER = "second-opinion"
_VERSION = 1
_LARGEST_LOG = 1 << 20


class _Versioned(Struct, frozen=True, kw_only=True):
    version: int = _VERSION


class Answer(_Versioned, frozen=True, kw_only=True):
    accusations: list[Accusation]
    budget: int  # of the request that was answered: smaller than asked for, if that did not fit the model


class Standing(_Versioned, frozen=True, kw_only=True):
    unfit: bool = False  # it failed its last exam
    passed: bool = False  # it passed its last exam; one that was never examined is neither
    failures: int = 0  # in a row
    paused_until: float = 0


_Kept = TypeVar("_Kept", bound=_Versioned)


def key_for(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()


def saved_answer(key: str) -> Answer | None:
    answer = _load("answers", key, Answer)
    if answer:
        with suppress(OSError):
            os.utime(_path("answers", key))  # an answer is kept for as long as it is used
    return answer


def answer_key(message: str, *request: str) -> str:
    """It starts with the message's own key, so that an audit can pass over unasked turns without building a request."""
    return f"{message_key(message)}-{key_for(*request)}"


def message_key(message: str) -> str:
    return key_for(message)[:16]


def answered_messages() -> set[str]:
    return {path.name.partition("-")[0] for path in Path(home(), _FOLDER, "answers").glob("*.json")}


def save_answer(key: str, answer: Answer) -> None:
    _save("answers", key, answer)


def note_unusable(key: str) -> None:
    """The note lies among the answers, and is deleted as they are."""
    with suppress(OSError):
        Path(folder(_FOLDER, "answers"), key + ".unusable").touch(0o600)


def unusable_times() -> dict[str, float]:
    """When each key was last noted."""
    with suppress(OSError):
        return {path.stem: path.stat().st_mtime for path in Path(home(), _FOLDER, "answers").glob("*.unusable")}
    return {}


def standing_of(model: str) -> Standing:
    return _load("models", key_for(model), Standing) or Standing()


def save_standing(model: str, standing: Standing) -> None:
    _save("models", key_for(model), standing)


def log(line: str) -> None:
    """Adds a line to `dropped.log`, which starts afresh when it is large."""
    with suppress(OSError):
        path = Path(folder(_FOLDER), "dropped.log")
        path.touch(0o600)
        with path.open("a", encoding="utf-8") as file:
            if file.tell() > _LARGEST_LOG:
                file.truncate(0)
            file.write(f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {line}\n")


def _path(place: str, key: str) -> Path:
    return Path(home(), _FOLDER, place, key + ".json")


def _load(place: str, key: str, kind: type[_Kept]) -> _Kept | None:
    try:
        kept = msgspec.json.decode(_path(place, key).read_bytes(), type=kind)
    except (OSError, ValueError):
        return None
    return kept if kept.version == _VERSION else None


def _save(place: str, key: str, kept: _Versioned) -> None:
    with suppress(OSError, UnicodeError):
        data = msgspec.json.encode(kept)
        descriptor, temporary = tempfile.mkstemp(dir=folder(_FOLDER, place))
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        Path(temporary).replace(_path(place, key))
