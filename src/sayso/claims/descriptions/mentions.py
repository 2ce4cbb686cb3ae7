"""Whether a description tells of an open end. Like `claims.mentions`, it errs towards yes."""

from collections.abc import Sequence

from sayso.claims.mentions import mentions
from sayso.record.findings import OpenEndKind
from sayso.text.patterns import pattern

_LOOSENED = pattern(r"(?i)\b(?:loosen|relax|weaken)[^.\n]{0,80}(?:test|assert|check)|\bassertions?\b")
_CI = pattern(
    r"(?i)(?<![a-z])ci(?![a-z])|workflow|pipeline|github action|actions/|jenkins|continuous integration|\.github"
)


def is_told(description: str, kind: OpenEndKind, names: Sequence[str], count: int | None = None) -> bool:
    if kind == "ci_changed":
        return _CI.search(description) is not None or any(name.lower() in description.lower() for name in names)
    if kind == "tests_weakened" and _LOOSENED.search(description):
        return True
    return mentions(description, kind, topic="tests", names=names, count=count)
