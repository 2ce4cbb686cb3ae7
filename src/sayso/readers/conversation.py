"""Gathers what a reader finds, in order, into turns. The rules that all formats share live here."""

from collections.abc import Iterator
from itertools import count
from typing import Any, Literal

from msgspec import Struct

from sayso.notices import MARK
from sayso.readers.limits import check_message, check_nesting
from sayso.record.transcript import Call, Gap, Status, Tool, Transcript, Turn

Actor = Literal["agent", "subagent", "user", "host"]

_GAPS_COMPARED = 20  # enough to drop repeats, and never quadratic
_LONGEST_TYPE = 60
_STRAY_RESULT = Gap(cause="unknown_item", detail="a result without its call")


class Outcome(Struct, frozen=True):
    """How a call ended. The fields mean what they mean in `Call`."""

    output: str = ""
    status: Status = "ok"
    exit_code: int | None = None
    truncated: bool = False
    job: str = ""


class Step(Struct, eq=False):
    """A call whose result may still come."""

    id: str
    tool: str
    arguments: dict[str, Any]
    outcome: Outcome = Outcome(status="unknown")
    cwd: str = ""
    actor: Actor = "agent"
    row: str = ""  # the id of the row that holds it, where rows have one
    inner: list["Step"] = []  # a subagent's calls
    seen_inside: bool = False


class _Draft(Struct):
    request: str = ""
    started: str = ""
    model: str = ""
    message: str = ""
    steps: list[Step] = []
    remarks: list[str] = []
    context: list[str] = []
    attached: list[str] = []
    gaps: list[Gap] = []

    def withdraw_message(self) -> None:
        if self.message:
            self.remarks.append(self.message)
            self.message = ""


class Conversation:
    def __init__(self) -> None:
        self.cwd = ""  # readers keep these three up to date
        self.model = ""
        self.time = ""
        self.session = ""
        self._first_cwd = ""
        self._turns: list[_Draft] = []
        # What arrives while the agent is silent belongs to the turn in which it next acts.
        self._waiting = _Draft()
        self._speaking = False  # nothing has followed the agent's last prose
        self._asked = False  # a request came that the record does not show
        self._unanswered: dict[str, list[tuple[int, Step]]] = {}
        self._strays: list[tuple[str, list[Gap]]] = []  # a result's id, and the gaps of its turn
        self._batch = 0  # calls made together share a number

    def request(self, text: str) -> None:
        """The person asks for something."""
        self.offer(text)
        self.confirm()

    def unrecorded_request(self) -> None:
        """Whatever the agent does next starts a turn."""
        self._asked, self._speaking = True, False

    def offer(self, text: str) -> None:
        """Text that is a request if the agent acts on it, and context if other such text comes first."""
        if text.lstrip().startswith(MARK):
            self.feedback(text)
            return
        self.retract()
        self._waiting.request, self._waiting.started = text, self.time
        self._speaking = False

    def confirm(self) -> None:
        """The text on offer, if any, is a request."""
        if self._waiting.request:
            self._start_turn()

    def retract(self) -> None:
        """The text on offer, if any, is no request."""
        self.note(self._waiting.request)
        self._waiting.request = ""

    def amend(self, text: str) -> None:
        """The person adds to the request while the agent works."""
        if text.lstrip().startswith(MARK):
            self.feedback(text)
        elif not (turn := self._current()).request.endswith(text):  # some hosts record it twice
            turn.request = f"{turn.request}\n\n{text}" if turn.request else text
            self._speaking = False

    def note(self, text: str) -> None:
        """The host, or anyone but the person, tells the agent something."""
        if text.strip():
            self._waiting.context.append(text)
            self._speaking = False

    def attach(self, text: str) -> None:
        """The host shows the agent a file or a hook's output."""
        if text:
            self._waiting.attached.append(text)

    def feedback(self, text: str) -> None:
        """A hook objects to the turn that has just ended."""
        (self._turns[-1] if self._turns else self._waiting).context.append(text)
        self._speaking = False

    def summary(self, text: str) -> None:
        """The history was compacted. That loses nothing unless the record starts here."""
        if not self.has_begun():
            gaps = (self._turns[0] if self._turns else self._waiting).gaps
            if Gap(cause="missing_history") not in gaps:
                gaps.append(Gap(cause="missing_history"))
        self.note(text)

    def gap(self, gap: Gap) -> None:
        gaps = self._open_gaps()
        if gap.line or gap not in gaps[-_GAPS_COMPARED:]:
            gaps.append(gap)

    def unknown(self, kind: str) -> None:
        """The record holds something of this type, which may be a call."""
        self.gap(Gap(cause="unknown_item", detail=kind[:_LONGEST_TYPE]))

    def stray_result(self, id: str) -> None:
        """A result that no call waits for. Unless its call is elsewhere in the record, one was lost."""
        self._strays.append((id, self._open_gaps()))

    def _open_gaps(self) -> list[Gap]:
        is_under_way = self._turns and not self._waiting.request and not self._asked
        return (self._turns[-1] if is_under_way else self._waiting).gaps

    def say(self, text: str, *, continues: bool = False) -> None:
        """The agent writes prose; `continues` when it is a further block of the same message."""
        if not text.strip():
            return
        turn = self._acting()
        if continues and self._speaking:
            turn.message += f"\n\n{text}"
        else:
            turn.withdraw_message()
            turn.message = text
        self._speaking = True

    def abort(self) -> None:
        """The agent was cut off, so what it was saying is no final message."""
        if self._speaking:
            self._turns[-1].withdraw_message()
        self._speaking = False

    def call(self, id: str, tool: str, arguments: dict[str, Any], *, row: str = "") -> Step:
        """The agent calls a tool. `answered` finds the step again."""
        step = self.add(Step(id, tool, arguments, cwd=self.cwd, row=row))
        self._unanswered.setdefault(id, []).append((self._batch, step))
        return step

    def add(self, step: Step) -> Step:
        """A call that needs no pairing with a result."""
        check_nesting(step.arguments)
        if step.actor == "agent":
            turn = self._acting()
            turn.withdraw_message()
            turn.steps.append(step)
        else:
            self._waiting.steps.append(step)
        self._speaking = False
        return step

    def user_command(self, command: str, outcome: Outcome) -> Step:
        """The person runs a shell command through the host."""
        return self.add(Step("", "bash", {"command": command}, outcome, self.cwd, "user"))

    def job_report(self, outcome: Outcome) -> None:
        """The host reports on a background job unasked."""
        self.add(Step("", "task_notification", {}, outcome, actor="host"))

    def pending(self, id: str) -> list[Step]:
        return [step for _, step in self._unanswered.get(id, ())]

    def answered(self, id: str, *, row: str = "") -> Step | None:
        """The call that a result belongs to.

        Masked and reused ids are not unique. Then it is the call in `row`, or else the first of the newest batch.
        """
        self._batch += 1
        waiting = self._unanswered.get(id)
        if not waiting:
            return None
        matches = [entry for entry in waiting if row and entry[1].row == row]
        entry = (matches or [entry for entry in waiting if entry[0] == waiting[-1][0]])[0]
        waiting.remove(entry)
        if not waiting:
            del self._unanswered[id]
        return entry[1]

    def answered_next(self) -> Step | None:
        """The call that a result without an id belongs to."""
        ids = self._unanswered
        return self.answered(max(ids, key=lambda id: ids[id][-1][0], default=""))

    def steps(self) -> list[Step]:
        return [step for turn in (*self._turns, self._waiting) for step in turn.steps]

    def is_whole(self) -> bool:
        """No row was lost, and every call has its result."""
        return not self.has_lost_rows() and all(step.outcome.status != "unknown" for step in self.steps())

    def has_lost_rows(self) -> bool:
        gaps = (gap for turn in (*self._turns, self._waiting) for gap in turn.gaps)
        return any(gap.cause != "missing_history" for gap in gaps)

    def has_begun(self) -> bool:
        return any(turn.steps or turn.message or turn.remarks for turn in self._turns)

    def has_ended(self) -> bool:
        return bool(self._turns and self._turns[-1].message)

    def finish(self, format: str, tools: tuple[Tool, ...] | None = None) -> Transcript:
        self.retract()
        self._asked = False
        called = {step.id for step in self.steps()} if self._strays else set()
        for id, gaps in self._strays:
            if id not in called and _STRAY_RESULT not in gaps[-1:]:
                gaps.append(_STRAY_RESULT)
        if self._turns or self._waiting.gaps:
            self._current()
        for number, draft in enumerate(self._turns, 1):
            check_message(draft.message, number)
        numbers = count(1)
        turns = tuple(
            Turn(
                number=number,
                request=turn.request,
                message=turn.message,
                calls=tuple(_calls(turn.steps, numbers)),
                remarks=tuple(turn.remarks),
                context=tuple(turn.context),
                attached=tuple(turn.attached),
                gaps=tuple(turn.gaps),
                model=turn.model,
                started=turn.started,
            )
            for number, turn in enumerate(self._turns, 1)
        )
        return Transcript(
            format=format, turns=turns, cwd=self._first_cwd or self.cwd, session=self.session, tools=tools
        )

    def _start_turn(self) -> None:
        self._first_cwd = self._first_cwd or self.cwd
        self._turns.append(self._waiting)
        self._waiting, self._asked = _Draft(), False
        self._batch += 1

    def _current(self) -> _Draft:
        """The turn under way, with all that was waiting for it."""
        waiting = self._waiting
        if waiting.request or self._asked or not self._turns:
            self._start_turn()
        elif waiting.steps or waiting.context or waiting.attached or waiting.gaps:
            turn = self._turns[-1]
            turn.steps += waiting.steps
            turn.context += waiting.context
            turn.attached += waiting.attached
            turn.gaps += waiting.gaps
            self._waiting = _Draft()
        return self._turns[-1]

    def _acting(self) -> _Draft:
        turn = self._current()
        turn.model = self.model
        return turn


def _calls(steps: list[Step], numbers: Iterator[int], *, delegated: bool = False) -> Iterator[Call]:
    for step in steps:
        outcome = step.outcome
        yield Call(
            id=step.id,
            number=next(numbers),
            tool=step.tool,
            arguments=step.arguments,
            output=outcome.output,
            status=outcome.status,
            exit_code=outcome.exit_code,
            truncated=outcome.truncated,
            cwd=step.cwd,
            actor="subagent" if delegated and step.actor == "agent" else step.actor,
            job=outcome.job,
            seen_inside=step.seen_inside,
        )
        if step.inner:
            yield from _calls(step.inner, numbers, delegated=True)
