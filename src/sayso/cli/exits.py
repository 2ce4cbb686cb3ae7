"""Exit codes, and which one wins when several apply."""

from collections.abc import Iterable

OK = 0
REFUTED = 1
BAD_INPUT = 2
UNMEASURED = 3
BUG = 70
# As a shell reports SIGINT and SIGPIPE. Never 0, since some input was not judged.
INTERRUPTED = 130
PIPE_CLOSED = 141

_PRECEDENCE = (BUG, BAD_INPUT, REFUTED, UNMEASURED, OK)


def worst(codes: Iterable[int]) -> int:
    return min(codes, key=_PRECEDENCE.index, default=OK)
