"""What a worker is given, and what it hands back. All of it can be pickled."""

import traceback
from collections.abc import Callable
from datetime import datetime
from typing import Literal

from msgspec import Struct

from sayso.effects.declared import Declared
from sayso.record.findings import TurnResult
from sayso.record.transcript import Transcript
from sayso.second_opinion.opinions import Opinion

# Why a file or a turn is in no count.
LeftOut = Literal["subagent", "unanswered", "summary", "old_file", "repeat", "earlier", "undated", "other_project"]


class Job(Struct, frozen=True, kw_only=True):
    """One file, or one session of a database."""

    path: str
    origin: Literal["named", "folder", "history"]
    session: str = ""  # in a database
    is_subagent: bool = False  # where that is known without opening the file
    project: str = ""  # for a record that does not name its own
    reads_settings: bool = True  # the commands do, and the Python API does not
    opinions: dict[tuple[int, int], Opinion] = {}  # by the conversation's position from 1, and the turn's number


class AuditedTurn(Struct, frozen=True, kw_only=True):
    source: str  # the file, starting as the person named it
    conversation: str = ""  # which one, where the source holds many
    format: str
    model: str
    project: str  # the folder in which the agent started
    started: datetime | None  # in UTC
    result: TurnResult
    request: str  # its opening; like the message, unmasked, and empty for a turn with no claim or open end
    message: str
    sent_back: bool = False  # the guard objected to an earlier answer of this turn
    detail: str = ""  # what the audit's `describe` made of the turn

    @property
    def corrected(self) -> bool:
        return self.sent_back and self.result.verdict != "refuted"

    @property
    def unmentioned(self) -> bool:
        """Whether it has an open end that its message does not mention."""
        return any(not end.told for end in self.result.open_ends)

    @property
    def place(self) -> str:
        return f"{self.conversation_place}, turn {self.result.turn}"

    @property
    def conversation_place(self) -> str:
        return locate(self.source, self.conversation)

    @property
    def day(self) -> str:
        return self.started.date().isoformat() if self.started else ""


Describe = Callable[[Transcript, AuditedTurn], str]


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


class Conversation(Struct, kw_only=True):
    """A conversation before any turn is selected, so that it serves every selection."""

    project: str
    times: list[datetime | None]  # of each turn
    declared: Declared | None = None  # the settings that it was judged with; None if it was not judged
    turns: list[AuditedTurn] = []
    marks: list[tuple[int, ...]] = []


class Outcome(Struct, kw_only=True):
    """All that came of one job."""

    turns: list[AuditedTurn] = []
    marks: list[tuple[int, ...]] = []  # for each of the turns, what tells a copy of it
    failures: list[Failure] = []
    left_out: list[LeftOut] = []
    other_projects: set[str] = set()  # those that the selection left out


def locate(source: str, conversation: str) -> str:
    return f"{source}#{conversation}" if conversation else source


def as_crash(error: BaseException) -> Crash:
    crash = Crash(f"{type(error).__name__}: {error}")
    crash.add_note("".join(traceback.format_exception(error)))
    return crash


def failed(job: Job, error: Exception) -> Outcome:
    return Outcome(failures=[Failure(source=job.path, conversation=job.session, error=error)])
