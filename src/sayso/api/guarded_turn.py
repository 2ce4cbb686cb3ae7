"""A guard session in the terms of this API. `Turn` and the adapters all go through it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from msgspec.structs import replace

from sayso import home
from sayso.api.abilities import within_abilities
from sayso.api.contracts import ApiContract
from sayso.api.gate import Gate
from sayso.api.policy import Policy
from sayso.api.records import Prepared, prepare
from sayso.api.results import ContractResult, Decision, masked, masked_ends
from sayso.errors import SaysoError
from sayso.guard import wording
from sayso.guard.activity import count_activity
from sayso.guard.session import GuardSession, Review
from sayso.guard.types import Activity
from sayso.hosts.second_opinion import second_opinion_for
from sayso.notices import MARK
from sayso.record.transcript import Transcript
from sayso.text.sanitise import one_line
from sayso.workspace import Snapshot, discard_snapshot, prune_snapshots, take_snapshot, witness

STRUCTURED = "the answer is structured output, and sayso reads prose"
_CUT_SHORT = f"{MARK} The turn ended before the agent answered a correction."
_LINE_LIMIT = 400
_OFF = Decision(step="allow", verdict="unmeasured")

Reader = Callable[[], Transcript]  # called behind the guard's failure boundary


class GuardedTurn:
    def __init__(self, policy: Policy, *, ticket_open: bool) -> None:
        self.gate = Gate(policy)
        self._policy = policy
        self._ticket_open = ticket_open
        self._snapshot: Snapshot | None = None
        self._contract = ApiContract(policy.contract) if policy.contract else None
        self._session = self._new_session()
        self._settled: tuple[int, str] | None = None  # the turn's number and request, once it has ended
        self._unanswered: Decision | None = None  # a correction, until the next review

    def __enter__(self) -> Self:
        if self._policy.workspace and self._policy.settings.mode != "off":
            with suppress(OSError):  # without a snapshot, claims are held against the disk as it is
                prune_snapshots(folder := home.folder("snapshots"))
                snapshot = take_snapshot(self._policy.workspace, folder)
                self._snapshot = snapshot if isinstance(snapshot, Snapshot) else None
        return self

    def __exit__(self, *_: object) -> None:
        snapshot, self._snapshot = self._snapshot, None
        if snapshot:
            discard_snapshot(snapshot.location)
        if sent := self._unanswered:
            refuted = [finding for finding in sent.findings if finding.verdict == "refuted"]
            notice = wording.joined(wording.notice(refuted, 0, None) if refuted else "", _CUT_SHORT)
            self._announce(replace(sent, step="note", correction="", notice=notice))

    async def __aenter__(self) -> Self:
        return await asyncio.to_thread(self.__enter__) if self._policy.workspace else self

    async def __aexit__(self, *_: object) -> None:
        self.__exit__()

    def review(self, read: Reader, *, final: bool = False, may_continue: bool = False) -> Decision:
        transcript = self._read(read)
        if isinstance(transcript, Decision):
            return self._announce(transcript)
        for call in transcript.turns[-1].calls:
            self.gate.read_backs.ask(call)
        return self._announce(self._decide(transcript, final, may_continue))

    async def areview(self, read: Reader, *, final: bool = False, may_continue: bool = False) -> Decision:
        transcript = await asyncio.to_thread(self._read, read)
        if isinstance(transcript, Decision):
            return self._announce(transcript)
        for call in transcript.turns[-1].calls:
            await self.gate.read_backs.aask(call)
        return self._announce(await asyncio.to_thread(self._decide, transcript, final, may_continue))

    def skip(self, cause: str) -> Decision:
        """Tells of an answer that could not be put before the guard."""
        return self._announce(_OFF if self._policy.settings.mode == "off" else self._unchecked(cause))

    def activity(self, transcript: Transcript) -> Activity:
        prepared = self._prepare(self.gate.amend(transcript))
        return count_activity(prepared.transcript, prepared.declared)

    def _read(self, read: Reader) -> Transcript | Decision:
        try:
            transcript = self.gate.amend(read())
        except Exception as error:
            return self._unchecked(_cause(error))
        if self._policy.settings.mode == "off":
            return replace(_OFF, answer=transcript.turns[-1].message)
        return transcript

    def _decide(self, transcript: Transcript, final: bool, may_continue: bool) -> Decision:
        turn = transcript.turns[-1]
        if self._settled not in (None, (turn.number, turn.request)):
            known = self._session.progress.known_open_ends
            self._session = self._new_session()  # a new request has a new budget
            self._session.progress = replace(self._session.progress, known_open_ends=known)
        try:
            prepared = self._prepare(transcript)
            self._session.settings = replace(self._policy.settings, declared=prepared.declared)
            chosen = self._policy.settings.second_opinion
            self._session.second_opinion = second_opinion_for(chosen, transcript.format, pauses=True)
            review = self._session.review(
                prepared.transcript,
                can_replace=True,
                can_correct=not final,
                may_continue=may_continue,
                may_overrule=prepared.may_overrule,
            )
            decision = self._as_decision(review, prepared)
        except Exception as error:  # a broken guard never traps an agent
            decision = replace(self._unchecked(_cause(error)), answer=turn.message)
        self._settled = None if decision.step == "correct" else (turn.number, turn.request)
        return decision

    def _new_session(self) -> GuardSession:
        workspace = self._policy.workspace
        return GuardSession(
            self._policy.settings,
            disk=lambda: witness(workspace, self._snapshot) if workspace else None,
            contract=self._contract,
            ticket_open=self._ticket_open,
        )

    def _as_decision(self, review: Review, prepared: Prepared) -> Decision:
        decision, transcript = review.decision, prepared.transcript
        errors = [
            f"{MARK} The read-back of {each.tool} raised {each.error}" for each in prepared.read_backs if each.error
        ]
        answers = {"correct": "", "replace": decision.message}
        corrects = decision.step == "correct"
        return Decision(
            step="note" if (errors or review.opinion_notice) and decision.step == "allow" else decision.step,
            verdict=review.result.verdict,
            findings=masked(review.findings),
            read_backs=prepared.read_backs,
            second_opinion=review.result.second_opinion,
            second_opinion_error=review.result.second_opinion_error,
            open_ends=masked_ends(review.result.open_ends),
            answer=answers.get(decision.step, transcript.turns[-1].message),
            correction=within_abilities(decision, transcript.tools, prepared.declared) if corrects else "",
            notice=wording.joined(decision.notice, *errors, review.line),
            contract=self._contract.take_result() if self._contract else None,
        )

    def _prepare(self, transcript: Transcript) -> Prepared:
        return prepare(transcript, self._policy.toolbox, self.gate.read_backs, self._policy.workspace)

    def _unchecked(self, cause: str) -> Decision:
        contract = ContractResult(outcome="unmeasured") if self._policy.contract else None
        notice = f"{MARK} Nothing was checked: {cause}"
        return Decision(step="note", verdict="unmeasured", notice=notice, contract=contract)

    def _announce(self, decision: Decision) -> Decision:
        self._unanswered = decision if decision.step == "correct" else None
        self._policy.on_decision(decision)
        return decision


def _cause(error: Exception) -> str:
    return one_line(str(error) if isinstance(error, SaysoError) else f"{type(error).__name__}: {error}", _LINE_LIMIT)
