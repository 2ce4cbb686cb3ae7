"""The guard, for one run. Its settings and its count of retries are in memory, out of the agent's reach."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from sayso.guard.decisions import decide
from sayso.guard.disk import read_backs
from sayso.guard.events import AfterTool, BeforeTool, Origin, Stop
from sayso.guard.reviews import Review, review
from sayso.guard.store.actions import save_read_backs
from sayso.guard.store.database import StoreError, transaction
from sayso.guard.store.decisions import save_decision
from sayso.guard.store.reproduction import reproduction
from sayso.guard.store.spool_import import importing_spool
from sayso.guard.store.turns import open_turn, recent_turns
from sayso.guard.types import MOST_CORRECTIONS, Progress, Settings
from sayso.hosts.live.answers import read_transcript
from sayso.hosts.live.tools import record_tool
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness
from sayso.supervisor.unrecorded import as_transcript, judge_unrecorded
from sayso.workspace import Snapshot, witness

_LOOKING_SECONDS = 60


class Retries:
    """One budget, so that corrections and resumes cannot multiply."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.corrections = 0
        self.resumes = 0

    @property
    def left(self) -> int:
        return self.total - self.corrections - self.resumes


class ClaimGuard:
    def __init__(
        self,
        workspace: str,
        snapshot: Snapshot | None,
        settings: Settings,
        retries: Retries,
        warn: Callable[[str], None],
    ) -> None:
        self._workspace, self._snapshot, self._settings = workspace, snapshot, settings
        self._retries, self._warn = retries, warn
        self.origin: Origin | None = None  # of the agent itself, once a hook has told
        self._progress: dict[tuple[str, str, str], Progress] = {}
        self._answered: tuple[Transcript, Progress] | None = None  # the last stop, and the progress before it

    @property
    def answer(self) -> str | None:
        """None unless the last thing that the agent did was to answer."""
        return self._answered[0].turns[-1].message if self._answered else None

    @property
    def transcript(self) -> Transcript | None:
        """Up to that answer."""
        return self._answered[0] if self._answered else None

    def start(self, origin: Origin, request: str) -> None:
        self.origin = self.origin or origin
        if origin.conversation not in self._progress:  # resumes belong to the same turn
            self._progress[origin.conversation] = Progress()
            with self._recording(), transaction() as database:
                open_turn(database, origin.conversation, cwd=origin.cwd, request=request)

    def tool(self, event: BeforeTool | AfterTool) -> None:
        if isinstance(event, BeforeTool) and self._is_the_agent(event.origin):
            self.forget_answer()
        with self._recording():
            record_tool(event)

    def forget_answer(self) -> None:
        self._answered = None

    def stop(self, stop: Stop) -> str:
        """The correction, if the answer is sent back. A subagent's does not draw on the run's retries."""
        origin, is_own = stop.origin, self._is_the_agent(stop.origin)
        if is_own:
            self.forget_answer()
        transcript = read_transcript(stop, whole=True)
        self.start(origin, transcript.turns[-1].request)
        before = self._progress[origin.conversation]
        outcome = review(
            transcript,
            _spent(before) if is_own and not self._retries.left else before,
            self._settings,
            can_replace=False,
            may_continue=stop.may_continue,
            witness=self._disk() if is_own else None,
        )
        self._progress[origin.conversation] = outcome.progress
        if is_own:
            self._answered = transcript, before
        if outcome.decision.step == "correct" or not is_own:  # the last word on the agent's own is `conclude`'s
            self._save(origin, transcript, outcome)
        if outcome.decision.step != "correct":
            return ""
        self._retries.corrections += is_own
        return outcome.decision.message

    def conclude(self, printed: str, *, may_resume: bool) -> Review:
        """Judges the answer once the agent has ended. Without a stop on record, the answer is what it printed."""
        if self._answered is None or self.origin is None:
            return self._conclude_unrecorded(printed)
        transcript, before = self._answered
        before = replace(before, corrections=self._progress[self.origin.conversation].corrections)
        progress = before if may_resume else _spent(before)
        outcome = review(transcript, progress, self._settings, can_replace=True, witness=self._disk())
        self._progress[self.origin.conversation] = outcome.progress
        self._save(self.origin, transcript, outcome)
        return outcome

    def _conclude_unrecorded(self, printed: str) -> Review:
        transcript, progress = as_transcript(printed, self._workspace), _spent(Progress())
        findings = tuple(judge_unrecorded(transcript, self._settings.declared, self._disk()))
        decision = decide(findings, progress, self._settings, can_replace=True)
        return Review(decision=decision, findings=findings, judged=printed, progress=progress)

    def _is_the_agent(self, origin: Origin) -> bool:
        return self.origin is not None and origin.conversation == self.origin.conversation

    def _disk(self) -> Witness:
        return witness(self._workspace, self._snapshot, budget_seconds=_LOOKING_SECONDS)

    def _save(self, origin: Origin, transcript: Transcript, outcome: Review) -> None:
        decision = outcome.decision
        sample = reproduction(transcript, decision.findings, outcome.judged) if decision.findings else ""
        seen = list(read_backs(transcript, self._settings.declared, self._disk())) if self._is_the_agent(origin) else []
        with self._recording(), importing_spool(origin) as database:
            for turn in recent_turns(database, origin.conversation)[:1]:
                save_read_backs(database, turn.id, seen)
                answer = transcript.turns[-1].message
                save_decision(database, turn.id, decision, outcome.findings, answer=answer, reproduction=sample)

    @contextmanager
    def _recording(self) -> Iterator[None]:
        """No verdict depends on the record."""
        try:
            yield
        except (StoreError, OSError) as error:
            self._warn(f"this run is missing from `sayso log`: {error}")


def _spent(progress: Progress) -> Progress:
    return replace(progress, corrections=MOST_CORRECTIONS)
