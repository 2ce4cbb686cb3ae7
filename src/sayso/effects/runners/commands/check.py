"""What a command line says that it will check."""

from msgspec import Struct
from msgspec.structs import replace

from sayso.record.effects import CheckKind


class Check(Struct, frozen=True, kw_only=True):
    kind: CheckKind
    runner: str  # "pytest", or the wrapper and its target: "npm lint", "make check"
    certain: bool = True  # False where the command may, but need not, include this kind
    selection: tuple[str, ...] = ()  # paths, packages, name filters and target suffixes that narrow the run
    excluded: tuple[str, ...] = ()  # what the run was told to leave out
    formatting: bool = False  # a formatter rather than a linter proper
    rewrites: bool = False  # it changes files
    wrapper: bool = False  # judged by a name; what really ran is written elsewhere


def with_implied(check: Check, kinds: tuple[CheckKind, ...]) -> tuple[Check, ...]:
    """The check, followed by the kinds that it may cover on its way, as compiling covers types."""
    implied = (replace(check, kind=kind, certain=False, formatting=False) for kind in kinds if kind != check.kind)
    return (check, *implied)
