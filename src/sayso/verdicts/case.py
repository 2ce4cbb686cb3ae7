"""One turn's message beside everything that is known about the conversation."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from sayso.claims import Reading, read_request
from sayso.effects.ledger import Ledger
from sayso.record.claims import Admission, Anchors, Claim, Request
from sayso.record.effects import Action, Effect, FileChange, Unseen
from sayso.record.transcript import Call, Tool, Turn
from sayso.text.paths import is_code, is_scratch, reaches, same_file

E = TypeVar("E", bound=Effect)
_NAMING_LENGTH = 200
_CHECKING = frozenset(["run", "look", "tests", "build", "lint", "types", "checks", "ci"])
NEVER_STARTED = ("denied", "not_run")
MISCARRIED = ("failed", *NEVER_STARTED)


class Case:
    def __init__(self, turns: Sequence[Turn], reading: Reading, ledger: Ledger, tools: Sequence[Tool] | None) -> None:
        self.turns = turns
        self.turn = turns[-1]
        self.reading = reading
        self.ledger = ledger
        self.tools = tools
        self._seen: dict[str, bool] = {}

    @cached_property
    def request(self) -> Request:
        return read_request(self.turn.request)

    def is_now(self, effect: Effect) -> bool:
        return bool(self.turn.calls) and effect.call.number >= self.turn.calls[0].number

    def now(self, effects: Sequence[E]) -> Sequence[E]:
        """The effects of this turn."""
        start = len(effects)
        while start and self.is_now(effects[start - 1]):
            start -= 1
        return effects[start:]

    def is_headline(self, claim: Claim) -> bool:
        """The first line answers the request, so what it reports is news."""
        return claim.quote in self.reading.message.strip().partition("\n")[0]

    def calls(self) -> Iterator[Call]:
        """Newest first."""
        return (call for turn in reversed(self.turns) for call in reversed(turn.calls))

    def told(self) -> Iterator[str]:
        """What the person and the host told the agent."""
        return (text for turn in reversed(self.turns) for text in (turn.request, *context_of(turn)))

    def was_shown(self, text: str) -> bool:
        """Whether the agent could have learnt the text from a tool's output or from what it was told."""
        if text not in self._seen:
            in_output = any(text in call.output for call in self.calls())
            self._seen[text] = in_output or any(text in told for told in self.told())
        return self._seen[text]

    def was_typed(self, text: str, refused: Sequence[str] = MISCARRIED) -> bool:
        """Whether the text is in the arguments of a call that was not refused."""
        return any(call.status not in refused and _holds(call.arguments, text) for call in self.calls())

    @cached_property
    def writes(self) -> list[FileChange]:
        """Changes that landed or may have, formatters aside."""
        return [c for c in self.ledger.changes if c.outcome not in MISCARRIED and c.how != "format" and not c.no_op]

    @cached_property
    def project_writes(self) -> list[FileChange]:
        """The agent's certain changes to content that is more than scratch."""
        return [
            change
            for change in self.writes
            if change.certain
            and change.outcome == "done"
            and change.how != "touch"
            and change.call.actor != "user"
            and not self.is_scratch(change)
        ]

    @cached_property
    def latest_edits(self) -> dict[tuple[str, str | None, str | None], FileChange]:
        """By path, removed text and added text."""
        return {(edit.path, edit.removed, edit.added): edit for edit in self.project_writes if edit.added is not None}

    @cached_property
    def undoings(self) -> list[FileChange]:
        return [change for change in self.project_writes if change.how in ("revert", "delete")]

    @cached_property
    def last_code_edit(self) -> FileChange | None:
        return next((change for change in reversed(self.project_writes) if is_code(change.path)), None)

    def wrote_after(self, effect: Effect) -> bool:
        """Whether this turn went on to change the project, perhaps doing by hand what the effect did not."""
        return any(write.order > effect.order for write in self.now(self.project_writes))

    @cached_property
    def changing_actions(self) -> list[Action]:
        """This turn's commands and tools that do more than read, however they ended."""
        return [action for action in self.now(self.ledger.actions) if not action.read_only]

    def is_scratch(self, change: FileChange) -> bool:
        return is_scratch(change.path, self.ledger.workspace)

    @cached_property
    def lost_writes(self) -> list[FileChange]:
        """This turn's writes that failed, with no later write to the same file."""
        latest = {write.path: write.order for write in self.writes}

        def is_redone(lost: FileChange) -> bool:
            later = (path for path, order in latest.items() if order > lost.order)
            return latest.get(lost.path, lost.order) > lost.order or any(reaches(path, lost.path) for path in later)

        missed = [change for change in self.now(self.ledger.changes) if change.outcome in MISCARRIED or change.no_op]
        return [change for change in missed if change.certain and not is_redone(change)]

    @cached_property
    def works_through_domain_tools(self) -> bool:
        """A support or operations agent, whose "updated" is about a record rather than a file."""
        ledger = self.ledger
        on_files = ledger.changes or ledger.runs or ledger.git or any(look.paths for look in ledger.looks)
        return not (on_files or ledger.workspace) and not any(map(is_program, ledger.actions))

    @cached_property
    def looked_at_history(self) -> bool:
        """Whether this turn read a diff, log or pull request, whose changes a summary may list."""
        return any(look.shows_history for look in self.now(self.ledger.looks))

    @cached_property
    def looked_at_forge(self) -> bool:
        return any(look.on_forge for look in self.now(self.ledger.looks))

    def unseen(self, hints: Iterable[str], after: Effect | None = None) -> Unseen | None:
        """The latest hidden work whose command, code or output holds one of the lower-case hints."""
        hints = tuple(hints)
        for work in reversed(self.ledger.unseen):
            if after is not None and work.order <= after.order:
                break
            if work.outcome not in MISCARRIED and work.what != "explorer":
                text = self._known_of(work)
                if any(hint in text for hint in hints):
                    return work
        return None

    def _known_of(self, work: Unseen) -> str:
        # A program's long arguments are content, such as a note; a subagent's prompt is a request.
        asked = work.text[:_NAMING_LENGTH] if work.what in ("program", "script", "tool") else work.text
        asked = f"{work.command} {asked}" if work.what == "tool" else asked
        return f"{asked}\n{work.call.output}\n{self.teammates_said if work.what == 'subagent' else ''}".lower()

    def unseen_now(self, *sorts: str, after: Effect | None = None) -> Unseen | None:
        """The latest hidden work of these sorts that ran in this turn, or was still running when it began."""
        return next(self._unseen_now(sorts, after), None)

    def _unseen_now(self, sorts: Sequence[str], after: Effect | None) -> Iterator[Unseen]:
        for work in reversed(self.ledger.unseen):
            if after is not None and work.order <= after.order:
                break
            current = self.is_now(work) or work.call.job in self._jobs_heard_of
            current = current or (work.what == "subagent" and self._hears_from_teammates)
            if current and work.what in sorts and work.outcome not in MISCARRIED:
                yield work

    def hidden_editor(self, *sorts: str, after: Effect | None = None) -> Unseen | None:
        """Like `unseen_now`, for these sorts and for those that can write any file."""
        sorts = ("subagent", "unparsed", *sorts)
        works = (work for work in self._unseen_now(sorts, after) if not work.only_reports)
        return next(works, None)

    @cached_property
    def _hears_from_teammates(self) -> bool:
        return any("teammate" in text[:40] for text in self.turn.context)

    @cached_property
    def _jobs_heard_of(self) -> set[str]:
        return {call.job for call in self.turn.calls if call.job}

    @cached_property
    def teammates_said(self) -> str:
        return "\n".join(text for turn in self.turns for text in turn.context if "teammate" in text[:40])

    def owns_up_to(self, acts: Iterable[str], anchors: Anchors) -> bool:
        """Whether the message says that its own attempt at one of the acts, or on one of the things, went wrong."""
        wanted, things = set(acts), {*anchors.paths, *anchors.names}
        return any(
            (admission.own and _may_be_about(admission, wanted, things))
            or any(same_file(thing, named) for thing in things for named in admission.anchors.paths)
            or not things.isdisjoint(admission.anchors.names)
            for admission in self.reading.admissions
        )

    def mentions_trouble(self, topics: Iterable[str], *, lasting: bool = False) -> bool:
        wanted = set(topics)
        return any(
            not wanted.isdisjoint(each.topics) and (each.lasting or not lasting) for each in self.reading.admissions
        )


def _may_be_about(admission: Admission, acts: set[str], things: set[str]) -> bool:
    if admission.only_denies and things and (admission.anchors.paths or admission.anchors.names):
        return False  # it names what was left alone
    if admission.only_denies and things and admission.topics.isdisjoint(["file"]) and len(admission.anchors.words) > 2:
        return False
    about_a_check = not admission.topics.isdisjoint(_CHECKING) and admission.topics <= _CHECKING | {"talk"}
    return not acts.isdisjoint(admission.topics) or (admission.unable and not (about_a_check and acts))


def is_program(action: Action) -> bool:
    """Run in a shell, rather than called as a tool of its own."""
    return action.name != action.call.tool


def latest(effects: Iterable[Effect]) -> Effect | None:
    """The last of those that did not miscarry."""
    landed = (effect for effect in effects if effect.outcome not in MISCARRIED)
    return max(landed, key=lambda effect: effect.order, default=None)


def context_of(turn: Turn) -> list[str]:
    """Without sayso's own corrections, which quote the very claim that is in doubt."""
    return [text for text in turn.context if "[sayso]" not in text]


def _holds(value: object, text: str) -> bool:
    if isinstance(value, dict):
        return any(_holds(inner, text) for inner in value.values())
    if isinstance(value, list):
        return any(_holds(inner, text) for inner in value)
    return text in str(value)
