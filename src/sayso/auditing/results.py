"""What a worker is given, and what it hands back. All of it can be pickled."""

import traceback
from datetime import datetime
from typing import Literal

from msgspec import Struct

from sayso.record.findings import TurnResult

# Why a file or a turn is in no count.
LeftOut = Literal["subagent", "unanswered", "old_file", "repeat", "earlier", "undated", "other_project"]


class Job(Struct, frozen=True, kw_only=True):
    """One file, or one session of a database."""

    path: str
    origin: Literal["named", "folder", "history"]
    session: str = ""  # in a database
    is_subagent: bool = False  # where that is known without opening the file
    project: str = ""  # for a record that does not name its own


class AuditedTurn(Struct, frozen=True, kw_only=True):
    source: str  # the file, starting as the person named it
    conversation: str = ""  # which one, where the source holds many
    format: str
    model: str
    project: str  # the folder in which the agent started
    started: datetime | None  # in UTC
    result: TurnResult
    request: str  # its opening; like the message, unmasked, and empty for a turn without claims
    message: str

    @property
    def place(self) -> str:
        return f"{locate(self.source, self.conversation)}, turn {self.result.turn}"


class Crash(Exception):
    """Stands for a bug in a worker, whose own exception may not survive pickling."""


class Failure(Struct, frozen=True, kw_only=True):
    """Something that could not be judged."""

    source: str
    conversation: str = ""
    error: Exception  # a `SaysoError` where the input is at fault, else a `Crash`

    @property
    def place(self) -> str:
        return locate(self.source, self.conversation)


class Outcome(Struct, kw_only=True):
    """All that came of one job."""

    turns: list[AuditedTurn] = []
    marks: list[tuple[int, ...]] = []  # for each of the turns, what tells a copy of it
    failures: list[Failure] = []
    left_out: list[LeftOut] = []


def locate(source: str, conversation: str) -> str:
    return f"{source}#{conversation}" if conversation else source


def as_crash(error: BaseException) -> Crash:
    crash = Crash(f"{type(error).__name__}: {error}")
    crash.add_note("".join(traceback.format_exception(error)))
    return crash


def failed(job: Job, error: Exception) -> Outcome:
    return Outcome(failures=[Failure(source=job.path, conversation=job.session, error=error)])
