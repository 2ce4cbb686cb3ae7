"""Regular expressions that cost nothing until they are used."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._source = source
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, attribute)
        return attribute


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but compiles on first use: a hook starts a new process and needs few of the patterns."""
    return cast("re.Pattern[str]", _Deferred(source, flags))
