"""Adds the second opinion to what the rules made of an answer."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from sayso.guard.judging import Judged, with_answer
from sayso.guard.unrecorded import is_unrecorded
from sayso.record.transcript import Gap, Transcript
from sayso.record.witness import Witness
from sayso.second_opinion.opinions import Opinion, with_opinion

if TYPE_CHECKING:
    from sayso.second_opinion.asking import SecondOpinion


def consult(
    second_opinion: "SecondOpinion",
    judged: Judged,
    witness: Witness | None,
    *,
    rejected: str,
    may_continue: bool,
    may_overrule: bool,
) -> tuple[Judged, Opinion]:
    """A retry is read afresh, so an honest retraction clears a finding.

    A bare "Done." retracts nothing. The model then reads the `rejected` answer again, with the record as it is now.
    """
    transcript = _as_the_model_sees_it(judged.transcript)
    is_evasive = bool(rejected) and _is_evasive(transcript.turns[-1].message, may_continue=may_continue)
    opinion = second_opinion.read(with_answer(transcript, rejected) if is_evasive else transcript, witness)
    findings = tuple(each for each in opinion.findings if not (may_continue and each.kind == "stall"))
    opinion = replace(opinion, findings=findings, clears=opinion.clears and may_overrule)
    if not is_evasive:
        return judged._replace(result=with_opinion(judged.result, opinion)), opinion
    result = with_opinion(judged.result, replace(opinion, findings=(), clears=False))
    standing = tuple(each for each in findings if each.verdict == "refuted" and each.kind != "stall")
    return judged._replace(result=result, not_retracted=(*judged.not_retracted, *standing)), opinion


def _is_evasive(retry: str, *, may_continue: bool) -> bool:
    """By the rules' own test. A figure may put the false one right, which only the model can tell."""
    from sayso.claims.reading import Reading
    from sayso.claims.retractions import says_nothing

    return not any(map(str.isdigit, retry)) and says_nothing(Reading(retry), may_continue=may_continue)


def _as_the_model_sees_it(transcript: Transcript) -> Transcript:
    """The call that stands for an unrecorded run is the rules' own device, and no evidence."""
    if not is_unrecorded(transcript):
        return transcript
    return replace(transcript, turns=(replace(transcript.turns[-1], calls=(), gaps=(Gap(cause="no_content"),)),))
