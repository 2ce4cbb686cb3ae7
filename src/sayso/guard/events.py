"""What a host reports and what it is told, in no host's words. Tool hooks import this: standard library only."""

from typing import TYPE_CHECKING, NamedTuple

from sayso.text.fingerprints import fingerprint

if TYPE_CHECKING:
    from sayso.record.transcript import Transcript
else:
    Transcript = object  # an annotation in quotes would make each hook load the compiler


class Origin(NamedTuple):
    host: str
    session: str
    cwd: str
    agent: str = ""  # a subagent's id
    parent: str = ""  # the person's session, where a host gives a subagent a session of its own

    @property
    def conversation(self) -> tuple[str, str, str]:
        return self.host, self.session, self.agent


def conversation_of(origin: Origin) -> str:
    """Names the person's conversation. A subagent belongs to its parent's, and shares its ticket and settings."""
    return fingerprint(origin.host, origin.parent or origin.session)


class TurnStart(NamedTuple):
    origin: Origin
    request: str
    is_wake_up: bool = False  # the request is a correction from sayso's background hook


class BeforeTool(NamedTuple):
    origin: Origin
    call: str  # empty where the host gives calls no id
    tool: str
    arguments: object


class AfterTool(NamedTuple):
    origin: Origin
    call: str
    tool: str
    arguments: object
    output: object
    failed: bool | None  # None where the host does not tell its hooks


class Stop(NamedTuple):
    """An agent or a subagent has given its answer."""

    origin: Origin
    transcript: str | bytes | Transcript  # a path, or the record itself
    message: str  # may be newer than the transcript
    accumulated: bool = False  # the message also holds all that was said earlier in the turn
    may_continue: bool = False  # the agent may go on unasked, so an announcement is no stall
    piecemeal: bool = False  # the host hands in every piece of text, and learns only later which was the last
    can_replace: bool = False
    patient: bool = False  # the hook was installed with the time that a second opinion may take
    handover: str = ""  # names this stop to the hook that the host also runs for it in the background, if it does
    lacks_answer: bool = False  # the host does not put the answer into this event, so the message is empty


class Display(NamedTuple):
    """A whole message is about to be shown. It may be the answer, and a stop then follows."""

    origin: Origin
    transcript: str | Transcript
    message: str


class Remark(NamedTuple):
    """The agent has said something. It is the answer if a stop comes next."""

    origin: Origin
    message: str


Event = TurnStart | BeforeTool | AfterTool | Display | Remark | Stop


class Reply(NamedTuple):
    """What a host is told. A reply with every field empty lets it carry on in silence."""

    correction: str = ""  # for the agent, which must go on
    replacement: str = ""  # stands in for the answer
    at_end: str = ""  # for the person, once this answer turns out to be the last of its turn
    notice: str = ""  # for the person
    briefing: str = ""  # for the agent, as a turn starts
    denial: str = ""  # for the agent, whose call must not run
