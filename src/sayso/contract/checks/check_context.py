"""What every check is given, and the comparisons that several kinds share."""

import os
import re
import time
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from sayso import home
from sayso.contract.types import Bounds, Check, TextCheck
from sayso.text.paths import lies_in

Wrap = Callable[[list[str]], Sequence[str]]  # turns a command line into the one that runs it confined

LARGEST_READ = 256 << 20


class _Verdict(Exception):
    def __init__(self, detail: str, output: str = "") -> None:
        super().__init__(detail)
        self.detail = detail
        self.output = output


class Passed(NamedTuple):
    """What a command gives where other checks give a line of detail."""

    detail: str
    output: str


class Failed(_Verdict):
    """We looked, and it does not hold."""


class CannotMeasure(_Verdict):
    """We could not look."""


class CheckContext(Struct, frozen=True, kw_only=True):
    root: str
    wrap: Wrap | None = None
    environment: Mapping[str, str] | None = None  # None is this process's own
    deadline: float | None = None  # on the monotonic clock, for all checks together
    changed: Collection[str] | None = ()  # by the agent; None where the snapshot cannot tell
    not_the_agents: Collection[str] = ()  # files that checks and rails wrote
    head: str = ""  # the commit at the lock
    targets: Mapping[str, str] = {}  # where the checks' paths led at the lock

    def path(self, spelling: str) -> str:
        return os.path.join(self.root, os.path.expanduser(spelling))

    def readable(self, spelling: str) -> str:
        """This process opens it unconfined, so no link of the agent's may lead it to a private file."""
        path, root = self.path(spelling), os.path.realpath(self.root)
        target = os.path.realpath(path)
        for private in (os.path.realpath(home.home()), "/proc"):
            if lies_in(target, private) and not lies_in(root, private):
                raise CannotMeasure(f"{spelling} leads into {private}, which checks may not read")
        leaves = lies_in(os.path.normpath(path), self.root) and not lies_in(target, root)
        if leaves and target != self.targets.get(spelling):
            raise CannotMeasure(f"{spelling} leads out of the workspace to {target}, by a link that was not locked")
        return target

    def seconds_for(self, check: Check) -> float:
        seconds = check.timeout if self.deadline is None else min(check.timeout, self.deadline - time.monotonic())
        if seconds <= 0:
            raise CannotMeasure("no time was left to run it")
        return seconds


def out_of_time(seconds: float, output: str = "") -> CannotMeasure:
    return CannotMeasure(f"it did not finish within {round(seconds, 1):g} s", output)


def expect_text(check: TextCheck, text: str, what: str, output: str = "") -> None:
    """Where the text was not in UTF-8, only a search for ASCII can tell that something is not there."""
    text = _comparable(text)
    for unwanted in check.absent:
        if (place := text.find(_comparable(unwanted))) >= 0:
            line = text.count("\n", 0, place) + 1
            raise Failed(f"{what} contains {unwanted!r} on line {line}", output)
    missing = [(each, f"contain {each!r}") for each in check.contains if _comparable(each) not in text]
    missing += [
        (each, f"match /{each}/") for each in check.matches if not re.search(_comparable(each), text, re.MULTILINE)
    ]
    is_garbled = "\ufffd" in text
    for wanted, shortfall in missing:
        if wanted.isascii() or not is_garbled:
            raise Failed(f"{what} does not {shortfall}", output)
    for sought in (*check.absent, *(wanted for wanted, _ in missing), *check.matches) if is_garbled else ():
        if not sought.isascii():
            raise CannotMeasure(f"{what} is not all in UTF-8, so it cannot be searched for {sought!r}", output)


def expect_rows(wanted: int | Bounds | None, count: int, what: str) -> None:
    bounds = Bounds(min=wanted, max=wanted) if isinstance(wanted, int) else wanted or Bounds()
    if count < bounds.min or (bounds.max is not None and count > bounds.max):
        raise Failed(f"{what} has {count} {'row' if count == 1 else 'rows'}, not {describe_rows(bounds)}")


def describe_rows(wanted: int | Bounds) -> str:
    if isinstance(wanted, int):
        return str(wanted)
    if wanted.max is None:
        return f"at least {wanted.min}"
    return str(wanted.min) if wanted.min == wanted.max else f"{wanted.min} to {wanted.max}"


def _comparable(text: str) -> str:
    """With one kind of line break, and one spelling of each accented letter."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n"))
