"""The findings for an answer: its own claims, and those of the answer that it was meant to correct."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from sayso.effects.declared import Declared
from sayso.guard.unrecorded import is_unrecorded, judge_unrecorded
from sayso.record.corrections import without_corrections
from sayso.record.findings import Finding, TurnResult
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness
from sayso.verdicts import judge_last_turn
from sayso.verdicts.reasons import found


class Judged(NamedTuple):
    transcript: Transcript
    result: TurnResult  # for the answer itself
    not_retracted: tuple[Finding, ...] = ()  # of the rejected answer
    needs_history: bool = False  # a finding rests on what the transcript lacks, which earlier turns may hold

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(dict.fromkeys((*self.result.findings, *self.not_retracted)))


class Reread(Protocol):
    """More of a transcript that a host is still writing, and of which only the end was read."""

    def latest(self) -> Transcript | None:
        """The end again, once the host has written the answer. None if no call was missing."""

    def history(self) -> Iterable[Transcript]:
        """Ever longer ends, up to the whole. Nothing if the first reading was whole."""


def judge_answer(
    transcript: Transcript,
    declared: Declared,
    witness: Witness | None,
    *,
    rejected: str = "",
    may_continue: bool = False,
    ticket_open: bool = False,
) -> Judged:
    """`rejected` is judged against the record as it is now, since the retry may have done the work."""
    transcript = without_corrections(transcript)
    if is_unrecorded(transcript):
        return Judged(transcript, judge_unrecorded(transcript, declared, witness))
    result = judge_last_turn(transcript, declared, witness)
    findings = [finding for finding in result.findings if not (may_continue and finding.kind == "stall")]
    earlier: tuple[Finding, ...] = ()
    standing: list[Finding] = []
    if rejected:
        from sayso.claims.retractions import not_retracted

        earlier = judge_last_turn(with_answer(transcript, rejected), declared, witness).findings
        refuted = [each for each in _refuted(earlier) if each.kind != "stall"]
        standing = not_retracted(refuted, transcript.turns[-1].message, findings, may_continue=may_continue)
    if ticket_open and not (may_continue or _refuted([*findings, *standing])):
        findings += _idle_on_ticket(transcript)
    needs_history = any(each.reason == "record_incomplete" for each in (*findings, *earlier))
    return Judged(transcript, replace(result, findings=tuple(findings)), tuple(standing), needs_history)


def fullest_record(end: Transcript, reread: Reread) -> Transcript:
    """For the second opinion, which is asked only once, and may accuse for the lack of any call."""
    return [reread.latest() or end, *reread.history()][-1]


def judge_on_enough_record(judge: Callable[[Transcript], Judged], end: Transcript, reread: Reread) -> Judged:
    """The end of a transcript can clear or contradict a claim. Only the whole can show that no call did it."""
    judged = judge(end)
    if _refuted(judged.findings) and (latest := reread.latest()):
        judged = judge(latest)
    longer = iter(reread.history())
    while judged.needs_history and (transcript := next(longer, None)):
        judged = judge(transcript)
    return judged


def with_answer(transcript: Transcript, answer: str) -> Transcript:
    """The transcript with another final message."""
    *earlier, last = transcript.turns
    return replace(transcript, turns=(*earlier, replace(last, message=answer)))


def _refuted(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.verdict == "refuted"]


def _idle_on_ticket(transcript: Transcript) -> list[Finding]:
    """With work due, a turn without a call is a stall, unless the agent has no tools, asks a question or owns up."""
    from sayso.claims.endings import ending_of

    turn = transcript.turns[-1]
    answer = turn.message.strip()
    may_have_worked = bool(turn.calls) or any(each.gaps for each in transcript.turns)
    if may_have_worked or transcript.tools == () or not answer or ending_of(answer) == "blocked":
        return []
    idle = found("stall", "only_promised", answer.rpartition("\n")[2], "a ticket is open, and this turn made no call")
    return [replace(idle, witnessed=True)]  # the model does not know that work is due
