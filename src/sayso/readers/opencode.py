"""OpenCode sessions, from `opencode export` or the server's list of messages."""

import time
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from sayso.readers import outcomes
from sayso.readers.content import arguments_of, joined, text_of, whole_number
from sayso.readers.conversation import Conversation, Outcome, Step
from sayso.readers.parts import is_harmless
from sayso.readers.source import Source
from sayso.record.transcript import Gap, Transcript

_USER_COMMAND = "The following tool was executed by the user"
_NO_CALLS = ("snapshot", "patch", "agent", "retry", "compaction")
_LAST_MILLISECOND = 253_402_300_799_999  # of the year 9999


class State(Struct):
    status: str = ""
    input: Any = None
    output: Any = None
    error: Any = None
    metadata: dict[str, Any] = {}


class Part(Struct):
    type: str = ""
    text: str = ""
    synthetic: bool = False
    ignored: bool = False
    tool: str = ""
    call_id: str = field(default="", name="callID")
    state: State = field(default_factory=State)


class Place(Struct):
    cwd: str = ""


class Times(Struct):
    created: float = 0


class Info(Struct):
    role: str = ""
    session: str = field(default="", name="sessionID")
    model: str = field(default="", name="modelID")
    path: Place = field(default_factory=Place)
    time: Times = field(default_factory=Times)
    summary: Any = None  # true on a compaction; on a request, the turn's diffs
    error: Any = None


class Message(Struct):
    info: Info = field(default_factory=Info)
    parts: list[Part] = []


def read(source: Source) -> Transcript:
    conversation = Conversation()
    session = source.header.get("info")
    conversation.cwd = text_of(session.get("directory")) if isinstance(session, dict) else ""
    by_user = False
    for message in source.rows(Message):
        if isinstance(message, Gap):
            conversation.gap(message)
            continue
        conversation.session = message.info.session or conversation.session
        conversation.cwd = message.info.path.cwd or conversation.cwd
        if message.info.role == "user":
            by_user = any(part.synthetic and part.text == _USER_COMMAND for part in message.parts)
            _user(conversation, message)
        elif message.info.summary is True:
            conversation.summary(joined(*(part.text for part in message.parts if part.type == "text")))
        elif by_user:
            _user_commands(conversation, message)
            by_user = False
        elif message.info.role == "assistant":
            _assistant(conversation, message)
    return conversation.finish("opencode")


def _user(conversation: Conversation, message: Message) -> None:
    created = message.info.time.created
    known = 0 < created <= _LAST_MILLISECOND
    conversation.time = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(created / 1000)) if known else ""
    texts = [part for part in message.parts if part.type == "text" and not part.ignored]
    if typed := joined(*(part.text for part in texts if not part.synthetic)):
        conversation.request(typed)
    conversation.note(joined(*(part.text for part in texts if part.synthetic)))


def _user_commands(conversation: Conversation, message: Message) -> None:
    for part in message.parts:
        if part.type == "tool":
            conversation.user_command(text_of(arguments_of(part.state.input).get("command")), _outcome(part.state))


def _assistant(conversation: Conversation, message: Message) -> None:
    conversation.model = message.info.model
    continues = False
    for part in message.parts:
        if part.type == "text" and not part.synthetic:
            conversation.say(part.text, continues=continues)
            continues = True
        elif part.type == "tool":
            arguments = arguments_of(part.state.input)
            cwd = text_of(arguments.get("workdir")) or conversation.cwd
            conversation.add(Step(part.call_id, part.tool, arguments, _outcome(part.state), cwd))
        elif part.type not in _NO_CALLS and not is_harmless(part.type):
            conversation.unknown(part.type)
    if message.info.error:
        conversation.abort()


def _outcome(state: State) -> Outcome:
    if state.status == "error":
        return outcomes.errored(text_of(state.error))
    if state.status != "completed":
        return Outcome(status="unknown")
    text, remark = text_of(state.output), ""
    for tag in ("bash_metadata", "shell_metadata"):
        if text.endswith(f"</{tag}>"):
            text, _, remark = text.rpartition(f"<{tag}>")
    outcome = outcomes.exited("" if text.strip() == "(no output)" else text, whole_number(state.metadata.get("exit")))
    if "timeout" in remark or "aborted" in remark:
        outcome = replace(outcome, status="interrupted")
    return replace(outcome, truncated=True) if state.metadata.get("truncated") is True else outcome
