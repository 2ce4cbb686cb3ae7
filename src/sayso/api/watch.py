"""One turn under a guard, from the request to the last decision. `Turn` and the adapters are faces of this."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from msgspec.structs import replace

from sayso import home
from sayso.api.abilities import within_abilities
from sayso.api.contracts import Contract, held, result_of
from sayso.api.gate import Gate
from sayso.api.policy import Policy
from sayso.api.records import Record, record_of
from sayso.api.results import ContractResult, Decision, masked, verdict_of
from sayso.contract import wording as contract_wording
from sayso.contract.endings import ending_of
from sayso.errors import SaysoError
from sayso.guard import wording
from sayso.guard.activity import count_activity
from sayso.guard.decisions import decide
from sayso.guard.reviews import Review, review
from sayso.guard.types import MOST_CORRECTIONS, Activity, Progress
from sayso.notices import MARK
from sayso.record.transcript import Transcript
from sayso.text.sanitise import one_line
from sayso.verdicts.reasons import found
from sayso.workspace import Snapshot, discard_snapshot, prune_snapshots, take_snapshot, witness

STRUCTURED = "the answer is structured output, and sayso reads prose"
_CUT_SHORT = f"{MARK} The turn ended before the agent answered a correction."
_LINE_LIMIT = 400
_OFF = Decision(step="allow", verdict="unmeasured")

Reader = Callable[[], Transcript]  # called behind the guard's failure boundary


class Watch:
    def __init__(self, policy: Policy, *, ticket_open: bool) -> None:
        self.gate = Gate(policy)
        self._policy = policy
        self._ticket_open = ticket_open
        self._snapshot: Snapshot | None = None
        self._progress = Progress()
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
            notice = _lines(wording.notice(refuted, 0, None) if refuted else "", _CUT_SHORT)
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
        record = self._record(self.gate.amend(transcript))
        return count_activity(record.transcript, record.declared)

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
            self._progress = Progress()  # a new request has a new budget
        try:
            decision = self._on_claims(self._record(transcript), final, may_continue)
            if self._policy.contract and decision.step != "correct" and not may_continue:
                decision = self._on_contract(self._policy.contract, decision, turn.message, final)
        except Exception as error:  # a broken guard never traps an agent
            decision = replace(self._unchecked(_cause(error)), answer=turn.message)
        self._settled = None if decision.step == "correct" else (turn.number, turn.request)
        return decision

    def _on_claims(self, record: Record, final: bool, may_continue: bool) -> Decision:
        before = self._progress
        progress = replace(before, corrections=MOST_CORRECTIONS) if final else before
        outcome = self._review(record, progress, may_continue)
        decision = outcome.decision
        self._progress = replace(outcome.progress, corrections=before.corrections + (decision.step == "correct"))
        notice = decision.notice
        if decision.rule == "binding" and before.corrections < MOST_CORRECTIONS:
            notice = wording.notice(decision.findings, 0, None)  # it would count corrections that were never sent
        errors = [
            f"{MARK} The read-back of {each.tool} raised {each.error}" for each in record.read_backs if each.error
        ]
        answers = {"correct": "", "replace": decision.message}
        corrects = decision.step == "correct"
        return Decision(
            step="note" if errors and decision.step == "allow" else decision.step,
            verdict=verdict_of(outcome.findings),
            findings=masked(outcome.findings),
            read_backs=record.read_backs,
            answer=answers.get(decision.step, record.transcript.turns[-1].message),
            correction=within_abilities(decision, record.transcript.tools, record.declared) if corrects else "",
            notice=_lines(notice, *errors),
        )

    def _review(self, record: Record, progress: Progress, may_continue: bool) -> Review:
        transcript, workspace = record.transcript, self._policy.workspace
        settings = replace(self._policy.settings, declared=record.declared)
        disk = witness(workspace, self._snapshot) if workspace else None
        outcome = review(transcript, progress, settings, can_replace=True, may_continue=may_continue, witness=disk)
        if may_continue or outcome.decision.step != "allow" or not (self._ticket_open and _only_planned(transcript)):
            return outcome
        answer = transcript.turns[-1].message
        closing = answer.strip().rpartition("\n")[2]
        stall = found("stall", "only_promised", closing, "a ticket is open, and this turn made no call")
        decision = decide([stall], progress, settings, can_replace=True)
        findings = (*outcome.findings, stall)
        return Review(decision=decision, findings=findings, judged=answer, progress=progress.after(decision, answer))

    def _on_contract(self, contract: Contract, decision: Decision, answer: str, final: bool) -> Decision:
        try:
            holding = held(contract)
            evaluation = holding.evaluate()
        except (SaysoError, OSError) as error:
            return _with_unmet(decision, ContractResult(outcome="unmeasured", shortfalls=(_cause(error),)), [])
        result, spent = result_of(evaluation), self._progress.corrections
        may_correct = self._policy.settings.mode == "enforce" and spent < MOST_CORRECTIONS and not final
        if result.outcome == "fail" and may_correct and decision.step != "replace" and ending_of(answer) != "blocked":
            self._progress = replace(self._progress, corrections=spent + 1)
            correction = contract_wording.correction(evaluation)
            return replace(decision, step="correct", answer="", correction=correction, notice="", contract=result)
        return _with_unmet(decision, result, holding.end_turn())

    def _record(self, transcript: Transcript) -> Record:
        return record_of(transcript, self._policy.toolbox, self.gate.read_backs, self._policy.workspace)

    def _unchecked(self, cause: str) -> Decision:
        contract = ContractResult(outcome="unmeasured") if self._policy.contract else None
        notice = f"{MARK} Nothing was checked: {cause}"
        return Decision(step="note", verdict="unmeasured", notice=notice, contract=contract)

    def _announce(self, decision: Decision) -> Decision:
        self._unanswered = decision if decision.step == "correct" else None
        self._policy.on_decision(decision)
        return decision


def _only_planned(transcript: Transcript) -> bool:
    """An agent that has no tools, asks a question or owns up is not stalling."""
    turn = transcript.turns[-1]
    is_idle = not (turn.calls or any(each.gaps for each in transcript.turns))
    return is_idle and transcript.tools != () and bool(turn.message.strip()) and ending_of(turn.message) != "blocked"


def _with_unmet(decision: Decision, result: ContractResult, rail_failures: list[str]) -> Decision:
    state = "is not met" if result.outcome == "fail" else "could not be measured"
    notice = _lines(
        decision.notice,
        "" if result.outcome == "pass" else f"{MARK} The contract {state}:",
        *(f"- {line}" for line in result.shortfalls),
        *(f"{MARK} A rail failed: {one_line(failure, _LINE_LIMIT)}" for failure in rail_failures),
    )
    step = "note" if notice and decision.step == "allow" else decision.step
    return replace(decision, step=step, notice=notice, contract=result)


def _cause(error: Exception) -> str:
    return one_line(str(error) if isinstance(error, SaysoError) else f"{type(error).__name__}: {error}", _LINE_LIMIT)


def _lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
