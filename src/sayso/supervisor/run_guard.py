"""Brings a run's stops before the guard. Its sessions are in memory, out of the agent's reach."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sayso.contract.evaluation import Evaluation
from sayso.guard.disk import read_backs
from sayso.guard.events import AfterTool, BeforeTool, Origin, Stop
from sayso.guard.session import GuardSession, Review
from sayso.guard.store.actions import save_read_backs
from sayso.guard.store.database import StoreError, transaction
from sayso.guard.store.reviews import save_review
from sayso.guard.store.spool_import import importing_spool
from sayso.guard.store.turns import open_turn, recent_turns
from sayso.guard.types import Settings
from sayso.guard.unrecorded import as_transcript
from sayso.hosts.live.answers import read_transcript
from sayso.hosts.live.tools import record_tool
from sayso.hosts.second_opinion import second_opinion_for
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness
from sayso.workspace import Snapshot, witness

_LOOKING_SECONDS = 60


class RunContract:
    """The run reports the evaluation and runs the rails itself, since both need the outcome of the whole attempt."""

    is_gate = True

    def __init__(self, evaluate: Callable[[], Evaluation]) -> None:
        self._evaluate = evaluate

    def evaluate(self) -> Evaluation:
        return self._evaluate()

    def end_turn(self, evaluation: Evaluation | None) -> str:
        return ""


class RunGuard:
    """The agent has one session for the whole run, resumes included. Each subagent has its own."""

    def __init__(
        self,
        workspace: str,
        snapshot: Snapshot | None,
        settings: Settings,
        *,
        budget: int,
        contract: RunContract | None,
        warn: Callable[[str], None],
        host: str | None,
    ) -> None:
        self._workspace, self._snapshot, self._settings, self._warn = workspace, snapshot, settings, warn
        self.session = GuardSession(
            settings,
            budget=budget,
            disk=self._disk,
            contract=contract,
            second_opinion=second_opinion_for(settings.second_opinion, host, pauses=True),
        )
        self.origin: Origin | None = None  # of the agent itself, once a hook has told
        self.transcript: Transcript | None = None  # None unless the last thing that the agent did was to answer
        self._sessions: dict[tuple[str, str, str], GuardSession] = {}

    @property
    def answer(self) -> str | None:
        return self.transcript.turns[-1].message if self.transcript else None

    def start(self, origin: Origin, request: str) -> None:
        self.origin = self.origin or origin
        if origin.conversation not in self._sessions:
            is_own = self._is_the_agent(origin)
            self._sessions[origin.conversation] = self.session if is_own else GuardSession(self._settings)
            with self._recording(), transaction() as database:
                open_turn(database, origin.conversation, cwd=origin.cwd, request=request)

    def tool(self, event: BeforeTool | AfterTool) -> None:
        if isinstance(event, BeforeTool) and self._is_the_agent(event.origin):
            self.forget_answer()
        with self._recording():
            record_tool(event)

    def forget_answer(self) -> None:
        self.transcript = None

    def stop(self, stop: Stop) -> str:
        """The correction, if the answer is sent back. The last word on the agent's own answer is `conclude`'s."""
        origin = stop.origin
        if self._is_the_agent(origin):
            self.forget_answer()
        transcript = read_transcript(stop)
        self.start(origin, transcript.turns[-1].request)
        is_own = self._is_the_agent(origin)
        review = self._sessions[origin.conversation].review(
            transcript,
            can_replace=False,
            may_continue=stop.may_continue,
            provisional=is_own,
            opinion_can_wait=stop.piecemeal,
        )
        self._tell_of_opinion(review)
        is_sent_back = review.decision.step == "correct"
        if is_own:
            self.transcript = transcript
        if is_sent_back or not is_own:
            self._save(origin, review)
        return review.decision.message if is_sent_back else ""

    def conclude(self, printed: str, *, can_resume: bool) -> Review:
        """Reviews the answer once the agent has ended. Without a stop on record, the answer is what it printed."""
        transcript = self.transcript or as_transcript(printed, self._workspace)
        review = self.session.review(transcript, can_replace=True, can_correct=can_resume)
        self._tell_of_opinion(review)
        if self.origin and self.transcript:
            self._save(self.origin, review)
        return review

    def _tell_of_opinion(self, review: Review) -> None:
        """Also while it is paused, since a run's receipt must show what was not checked."""
        if error := review.result.second_opinion_error:
            self._warn(f"the second opinion failed, so only the rules checked the answer: {error}")

    def _is_the_agent(self, origin: Origin) -> bool:
        return self.origin is not None and origin.conversation == self.origin.conversation

    def _disk(self) -> Witness:
        return witness(self._workspace, self._snapshot, budget_seconds=_LOOKING_SECONDS)

    def _save(self, origin: Origin, review: Review) -> None:
        is_own = self._is_the_agent(origin)
        seen = list(read_backs(review.transcript, self._settings.declared, self._disk())) if is_own else []
        with self._recording(), importing_spool(origin) as database:
            for turn in recent_turns(database, origin.conversation)[:1]:
                save_read_backs(database, turn.id, seen)
                save_review(database, turn.id, review)

    @contextmanager
    def _recording(self) -> Iterator[None]:
        """No verdict depends on the store, so its failure is only told."""
        try:
            yield
        except (StoreError, OSError) as error:
            self._warn(f"this run is missing from `sayso log`: {error}")
