"""Which turns an audit counts: those since a moment, and those of one project."""

import os
from datetime import UTC, date, datetime, time, timedelta
from pathlib import PureWindowsPath

from msgspec import Struct

from sayso.auditing.results import Conversation, LeftOut
from sayso.errors import SaysoError

_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


class Selection(Struct, frozen=True):
    since: datetime | None = None
    project: str = ""  # a folder's name, or its whole path

    def excludes(self, project: str, started: datetime | None) -> LeftOut | None:
        if self.project and not _belongs(project, self.project):
            return "other_project"
        if self.since is None:
            return None
        if started is None:
            return "undated"
        return "earlier" if started < self.since else None

    def wants(self, conversation: Conversation) -> bool:
        return any(not self.excludes(conversation.project, started) for started in conversation.times)

    def wants_day(self, folder_name: str, day: date | None) -> bool:
        """For a summary's row, which knows no more than these. Its day counts if any part of it does."""
        is_in_project = not self.project or PureWindowsPath(self.project).name.lower() == folder_name.lower()
        return is_in_project and (self.since is None or (day is not None and day >= self.since.date()))


def select(since: str | date | None, project: str | os.PathLike[str] | None) -> Selection:
    """Fixes what depends on this process's clock and folder, before any worker sees it."""
    if not isinstance(since, str | date | None):
        raise SaysoError(f"since takes a date, a datetime or a string such as '7d', not {since!r}")
    if not isinstance(project, str | os.PathLike | None):
        raise SaysoError(f"project takes a folder's name or path, not {project!r}")
    return Selection(None if since is None else _start(since), "" if project is None else _project(os.fspath(project)))


def moment(recorded: str) -> datetime | None:
    """A record's time in UTC, which is also what one without a zone is taken for."""
    try:
        parsed = datetime.fromisoformat(recorded)
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _start(since: str | date) -> datetime:
    try:
        if isinstance(since, str) and since[-1:] in _UNITS and since[:-1].isdecimal():
            return datetime.now(UTC) - int(since[:-1]) * _UNITS[since[-1]]
        given = datetime.fromisoformat(since) if isinstance(since, str) else since
        return (given if isinstance(given, datetime) else datetime.combine(given, time())).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        forms = "a date such as 2026-03-01, a time such as 2026-03-01T09:00Z, or an age such as 12h, 7d or 4w"
        raise SaysoError(f"cannot tell when {since!r} is: give {forms}") from None


def _project(given: str) -> str:
    if not given:
        raise SaysoError("the project is empty: give a folder's name or path")
    is_name = given not in (".", "..", "~") and len(given.replace("\\", "/").split("/")) == 1
    if is_name or PureWindowsPath(given).anchor:  # the record may come from another platform
        return given
    return os.path.abspath(os.path.expanduser(given))  # noqa: PTH100, PTH111  (records hold links unresolved)


def _belongs(project: str, wanted: str) -> bool:
    """Read as Windows does, which takes either slash and ignores case."""
    path, target = PureWindowsPath(project), PureWindowsPath(wanted)
    return path.is_relative_to(target) if target.anchor else wanted.lower() in map(str.lower, path.parts)
