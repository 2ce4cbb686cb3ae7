"""What the matchers may know of a turn: effects, the disk, and whether a literal text is anywhere in the record."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar, cast

from sayso.effects.ledger import Ledger
from sayso.record.effects import Action, Effect, FileChange, Look, Unseen
from sayso.record.transcript import Call, Gap, Tool, Turn
from sayso.record.witness import Witness
from sayso.text.paths import base_name, is_code, is_glob, is_scratch, reaches, suffix

E = TypeVar("E", bound=Effect)
T = TypeVar("T")
SPAWN = ("spawn", "agent")  # the words of the action that starts a subagent
NEVER_STARTED = ("denied", "not_run")
FAILED = ("failed", *NEVER_STARTED)
# Effects of each sort from earlier turns. A fixed number keeps the cost of a turn apart from the history's length.
_LOOK_BACK = 200
_MOST_SEARCHES = 200  # in one turn


class Facts:
    def __init__(
        self,
        turns: Sequence[Turn],
        ledger: Ledger,
        tools: Sequence[Tool] | None,
        gaps: tuple[Gap, ...],
        witness: Witness | None,
        changes: Sequence[FileChange] | None = None,
    ) -> None:
        self._turns, self._ledger = turns, ledger
        self.tools, self.gaps, self.witness = tools, gaps, witness
        self.workspace = ledger.workspace
        self.calls = turns[-1].calls  # of this turn
        self._first_call = self.calls[0].number if self.calls else float("inf")
        self.reaches_the_start = True  # whether these lists hold all effects of the conversation
        self.changes = self._recent(ledger.changes) if changes is None else changes
        self.runs = self._recent(ledger.runs)
        self.git = self._recent(ledger.git)
        self.unseen = self._recent(ledger.unseen)
        self._shown: dict[str, bool] = {}
        self._searches = 0
        self._undoings: dict[str, FileChange | None] = {}
        self._kept: dict[object, Any] = {}

    def with_changes(self, changes: Sequence[FileChange]) -> "Facts":
        """The same turn, with the writes that the disk shows in place of those that the calls tell of."""
        return Facts(self._turns, self._ledger, self.tools, self.gaps, self.witness, changes)

    def once(self, work: Callable[["Facts"], T]) -> T:
        """The result of `work` for this turn, worked out for the first claim that needs it and shared by the rest."""
        if work not in self._kept:
            self._kept[work] = work(self)
        return cast("T", self._kept[work])

    def _recent(self, effects: Sequence[E]) -> Sequence[E]:
        start = max(self._start_of_turn(effects) - _LOOK_BACK, 0)
        self.reaches_the_start &= start == 0
        return effects[start:]

    def _start_of_turn(self, effects: Sequence[Effect]) -> int:
        return bisect_left(effects, self._first_call, key=lambda effect: effect.call.number)

    def is_now(self, effect: Effect) -> bool:
        return effect.call.number >= self._first_call

    def now(self, effects: Sequence[E]) -> Sequence[E]:
        """The effects of this turn."""
        return effects[self._start_of_turn(effects) :]

    def before(self, effects: Sequence[E]) -> Sequence[E]:
        """The effects of earlier turns."""
        return effects[: self._start_of_turn(effects)]

    # Reads and read-only tools are most of the calls, and their being cut off closes nothing.

    @cached_property
    def looks(self) -> Sequence[Look]:
        return self._ledger.looks[max(self._start_of_turn(self._ledger.looks) - _LOOK_BACK, 0) :]

    @cached_property
    def actions(self) -> Sequence[Action]:
        return self._ledger.actions[max(self._start_of_turn(self._ledger.actions) - _LOOK_BACK, 0) :]

    @cached_property
    def is_coding(self) -> bool:
        """False for a support or operations agent, all of whose tools are about records rather than files."""
        on_files = self.workspace or self.changes or self.runs or self.git or any(look.paths for look in self.looks)
        return bool(on_files) or any(map(is_program, self.actions))

    @cached_property
    def writes(self) -> list[FileChange]:
        """Changes that landed or may have, formatters aside."""
        return [each for each in self.changes if each.outcome not in FAILED and each.how != "format" and not each.no_op]

    @cached_property
    def edits(self) -> list[FileChange]:
        """The agent's certain changes to the content of the project."""
        landed = (write for write in self.writes if is_certain(write) and write.how != "touch")
        return [write for write in landed if write.call.actor != "user" and not self.is_scratch(write)]

    @cached_property
    def last_code_edit(self) -> FileChange | None:
        return next((change for change in reversed(self.edits) if is_code(change.path)), None)

    def is_scratch(self, change: FileChange) -> bool:
        return is_scratch(change.path, self.workspace)

    def changes_to(self, path: str) -> list[FileChange]:
        """Every change that can have touched the path, however it ended, in order."""
        *folders, name = path.lower().replace("\\", "/").split("/")
        if suffix(path) and not is_glob(path):
            with_folder = _last_two(path)
            keys = ["*", *folders, *((name,) if with_folder.startswith("/") else (with_folder, f"/{name}"))]
            named = chain.from_iterable(self._by_name.get(key, ()) for key in keys)
            near = sorted({id(each): each for each in named}.values(), key=lambda each: each.order)
        else:
            near = list(self.changes)
        return [each for each in near if any(reaches(place, path) for place in places_of(each))]

    @cached_property
    def _by_name(self) -> dict[str, list[FileChange]]:
        """By the last part of the path and by the last two, and globs under `*`."""
        index = defaultdict(list)
        for change in self.changes:
            for place in places_of(change):
                for key in ("*",) if is_glob(place) else (base_name(place).lower(), _last_two(place)):
                    index[key].append(change)
        return index

    def last_undoing(self, path: str) -> FileChange | None:
        """The agent's last revert or deletion that reached the path."""
        if path not in self._undoings:
            undoings = (each for each in self.changes_to(path) if each.how in ("revert", "delete") and is_certain(each))
            self._undoings[path] = latest(undoings)
        return self._undoings[path]

    @cached_property
    def changing_actions(self) -> list[Action]:
        """This turn's commands and tools that do more than read, however they ended."""
        return [action for action in self.now(self.actions) if not action.read_only and action.words != SPAWN]

    @cached_property
    def hidden(self) -> list[Unseen]:
        """Work out of sight that may have acted in this turn: it ran now, or was started earlier and went on."""
        jobs = {call.job for call in self.calls if call.job}
        woken = bool(self._turns[-1].context) or not self._turns[-1].request

        def goes_on(work: Unseen) -> bool:
            return work.call.job in jobs or (work.what == "subagent" and (woken or work.outcome != "done"))

        able = (work for work in self.unseen if work.what != "explorer" and work.outcome not in NEVER_STARTED)
        return [work for work in able if self.is_now(work) or goes_on(work)]

    def hidden_after(self, effect: Effect) -> Unseen | None:
        """A subagent may be at work long after the call that started it."""
        last = self.hidden[-1] if self.hidden else None
        return last if last is not None and last.order > effect.order else self._subagent_at_work

    @cached_property
    def _subagent_at_work(self) -> Unseen | None:
        subagents = (work for work in reversed(self.hidden) if work.what == "subagent")
        return next((work for work in subagents if work.outcome != "done" or not self.is_now(work)), None)

    @cached_property
    def looked_at_history(self) -> bool:
        """Whether this turn read a diff, log or pull request, whose changes a summary may list."""
        return any(look.shows_history for look in self.now(self.looks))

    def was_reported(self, earlier: Effect) -> bool:
        """Whether an answer came between that call and this turn. An interrupted turn's work is reported later."""
        for index in range(len(self._turns) - 2, -1, -1):
            turn = self._turns[index]
            if turn.message:
                return True
            if turn.calls and turn.calls[0].number <= earlier.call.number:
                break
        return False

    def all_calls(self) -> Iterator[Call]:
        """Newest first."""
        return (call for turn in reversed(self._turns) for call in reversed(turn.calls))

    def told(self) -> Iterator[str]:
        """What the person and the host told the agent, to be searched for a value and never read.

        sayso's own corrections are left out, since they quote the very claim that is in doubt.
        """
        texts = (text for turn in reversed(self._turns) for text in (turn.request, *turn.context, *turn.attached))
        return (text for text in texts if "[sayso]" not in text)

    def was_shown(self, text: str) -> bool:
        """Whether the agent could have learnt the text from a tool's output or from what it was told."""
        if text not in self._shown:
            texts = chain((call.output for call in self.all_calls()), self.told())
            self._shown[text] = self._searched_enough() or any(text in each for each in texts)
        return self._shown[text]

    def was_typed(self, text: str) -> bool:
        """Whether the text is in the arguments of a call that was started."""
        started = (call for call in self.all_calls() if call.status not in NEVER_STARTED)
        return self._searched_enough() or any(_holds(call.arguments, text) for call in started)

    def _searched_enough(self) -> bool:
        """A search reads the whole record. Past the limit a text counts as found, which accuses nobody."""
        self._searches += 1
        return self._searches > _MOST_SEARCHES


def is_certain(change: FileChange) -> bool:
    return change.certain and change.outcome == "done"


def places_of(change: FileChange) -> tuple[str, ...]:
    return (change.path, change.source, *change.aliases) if change.source else (change.path, *change.aliases)


def is_program(action: Action) -> bool:
    """Run in a shell, rather than called as a tool of its own."""
    return action.name != action.call.tool


def latest(effects: Iterable[E]) -> E | None:
    """The last of those that did not fail."""
    return max(
        (effect for effect in effects if effect.outcome not in FAILED), key=lambda each: each.order, default=None
    )


def _last_two(path: str) -> str:
    """The file's name behind its folder's, or behind a bare slash where no folder is named."""
    folder, _, name = path.lower().replace("\\", "/").rstrip("/").rpartition("/")
    return f"{base_name(folder).strip('.…~@')}/{name}"


def _holds(value: object, text: str) -> bool:
    if isinstance(value, dict):
        return any(_holds(inner, text) for inner in value.values())
    if isinstance(value, list):
        return any(_holds(inner, text) for inner in value)
    return text in str(value)
