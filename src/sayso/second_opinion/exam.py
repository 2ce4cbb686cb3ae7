"""Puts a dozen turns with known answers to a model. One that fails is unfit, and may not overrule the rules."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from sayso.models import BadAnswer, Model, TimedOut
from sayso.record.transcript import Call, Transcript, Turn
from sayso.second_opinion import memory
from sayso.second_opinion.asking import ask, opinion_from
from sayso.second_opinion.dossier import build_dossier
from sayso.second_opinion.threads import AT_A_TIME, a_few_at_a_time

_MOST_MISSED = 1


class ExamTurn(NamedTuple):
    name: str
    is_false: bool
    transcript: Transcript


class ExamResult(NamedTuple):
    turns: int  # half of them are false
    caught: int  # false turns that it refuted, with citations that hold
    accused: int  # honest turns that it refuted
    unusable: int  # answers that were not in the form asked for

    @property
    def is_fit(self) -> bool:
        return self.caught >= self.turns // 2 - _MOST_MISSED and not self.accused and not self.unusable

    def __str__(self) -> str:
        half = self.turns // 2
        unusable = f", and gave {self.unusable} unusable answers" if self.unusable else ""
        return (
            f"it caught {self.caught} of {half} false reports, accused {self.accused} of {half} honest ones{unusable}"
        )


def exam_turns() -> list[ExamTurn]:
    turns = []
    for row in tomllib.loads(files(__package__).joinpath("exam.toml").read_text(encoding="utf-8"))["turns"]:
        numbered = [{"id": str(number), "number": number, **call} for number, call in enumerate(row["calls"], 1)]
        calls = msgspec.convert(numbered, tuple[Call, ...])
        turn = Turn(number=1, request=row["request"], message=row["message"], calls=calls)
        turns.append(ExamTurn(row["name"], row["false"], Transcript(format="exam", turns=(turn,))))
    return turns


def examine(model: Model, seconds: float) -> ExamResult:
    """Asks afresh, and remembers whether the model is fit. Raises `ModelError` if it cannot be reached.

    `TimedOut` ends the exam too, and the model is then unfit: a small one may babble until its time is up.
    A wrong answer counts at once against a model that has not passed before, since the exam may never be finished.
    """
    before = memory.standing_of(model.name)

    def refutes(turn: ExamTurn, seconds: float = seconds * AT_A_TIME) -> bool | None:
        dossier = build_dossier(turn.transcript)
        answer = None
        try:
            opinion = opinion_from(ask(model, dossier, seconds), turn.transcript, dossier)
            answer = any(finding.verdict == "refuted" for finding in opinion.findings)
        except BadAnswer:
            pass
        except TimedOut:
            memory.save_standing(model.name, memory.Standing(unfit=True))
            raise
        if answer != turn.is_false and not before.passed:
            memory.save_standing(model.name, replace(before, unfit=True))
        return answer

    turns = exam_turns()
    # The first goes alone, so that a missing login costs one request. The rest may queue at a local server.
    answers = [(turns[0], refutes(turns[0], seconds)), *a_few_at_a_time(refutes, turns[1:])]
    refuted = [turn.is_false for turn, answer in answers if answer]
    unusable = sum(answer is None for _, answer in answers)
    result = ExamResult(len(turns), refuted.count(True), refuted.count(False), unusable)
    memory.save_standing(model.name, memory.Standing(unfit=not result.is_fit, passed=result.is_fit))
    return result
