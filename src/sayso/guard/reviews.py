"""From a transcript to a decision: the answer is judged, and so is the one that it was meant to correct."""

import re

from msgspec import Struct
from msgspec.structs import replace

from sayso.guard.activity import count_activity
from sayso.guard.decisions import decide
from sayso.guard.retries import not_retracted
from sayso.guard.types import Activity, Decision, Progress, Settings
from sayso.notices import MARK
from sayso.record.findings import Finding
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness
from sayso.verdicts import judge_last_turn

_LONGEST_WRAPPING = 300  # characters that a host puts before a correction


class Review(Struct, frozen=True, kw_only=True):
    decision: Decision
    findings: tuple[Finding, ...]  # whatever their verdict
    judged: str  # the answer that the decision is about: the rejected one, where its findings stand
    progress: Progress  # for the next review in this turn


def review(
    transcript: Transcript,
    progress: Progress,
    settings: Settings,
    *,
    can_replace: bool,
    may_continue: bool = False,
    witness: Witness | None = None,
) -> Review:
    """Decides on the last turn's answer. With `may_continue`, the agent may go on unasked, so nothing is a stall."""
    transcript = _without_corrections(transcript)

    def judge(answer: str) -> list[Finding]:
        findings = judge_last_turn(with_answer(transcript, answer), settings.declared, witness).findings
        return [finding for finding in findings if not (may_continue and finding.kind == "stall")]

    answer = transcript.turns[-1].message
    findings = judge(answer)
    standing: list[Finding] = []
    if progress.rejected:
        # Against the record as it is now: the retry may have done the work.
        refuted = [each for each in judge(progress.rejected) if each.verdict == "refuted" and each.kind != "stall"]
        standing = not_retracted(refuted, answer, findings, may_continue=may_continue)
    findings += [finding for finding in standing if finding not in findings]

    has_under_claim = any(finding.reason == "under_claim" for finding in findings)
    activity = count_activity(transcript, settings.declared) if has_under_claim else None
    told = [each for each in findings if not (each.reason == "under_claim" and _gives_count(answer, activity))]
    decision = decide(told, progress, settings, can_replace=can_replace, activity=activity)
    if decision.rule == "nothing_refuted" and may_continue and progress.rejected and not findings:
        decision = replace(decision, rule="retry_under_way")
    judged = progress.rejected if standing else answer
    return Review(decision=decision, findings=tuple(findings), judged=judged, progress=progress.after(decision, judged))


def with_answer(transcript: Transcript, answer: str) -> Transcript:
    """The transcript with another final message."""
    *earlier, last = transcript.turns
    return replace(transcript, turns=(*earlier, replace(last, message=answer)))


def _without_corrections(transcript: Transcript) -> Transcript:
    """A correction quotes the false claim, which must not pass for something that the agent was told."""
    turns = (
        replace(turn, context=tuple(text for text in turn.context if MARK not in text[:_LONGEST_WRAPPING]))
        for turn in transcript.turns
    )
    return replace(transcript, turns=tuple(turns))


def _gives_count(answer: str, activity: Activity | None) -> bool:
    return activity is not None and bool(re.search(rf"\b{activity.calls} (?:tool )?calls?\b", answer))
