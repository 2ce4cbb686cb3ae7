"""What a contract adds to a decision: run its checks, then send the agent back or end the turn."""

from typing import Protocol

from msgspec.structs import replace

from sayso.claims.endings import ending_of
from sayso.contract.evaluation import Evaluation
from sayso.contract.wording import correction
from sayso.guard import wording
from sayso.guard.types import GuardDecision, Progress
from sayso.record.transcript import Turn


class TurnContract(Protocol):
    """How a door runs its contract: confined, against a deadline, or shared between threads. It decides nothing."""

    is_gate: bool  # the agent is sent back for it even where the mode lets claims pass

    def evaluate(self) -> Evaluation | None:
        """Runs the checks. None if they cannot be run, or are not this turn's to meet."""

    def end_turn(self, evaluation: Evaluation | None) -> str:
        """Runs the rails, and returns what to tell the person."""


def check_contract(
    contract: TurnContract,
    decision: GuardDecision,
    turn: Turn,
    progress: Progress,
    *,
    can_correct: bool,
    may_continue: bool,
) -> tuple[GuardDecision, Evaluation | None]:
    """An agent that says that it is blocked, owns up or asks may stop. The contract is then still unmet."""
    ending = ending_of(turn.message)
    if may_continue and ending != "done":
        return decision, None
    evaluation = contract.evaluate()
    if evaluation and can_correct and decision.rule != "retry_would_repeat":
        if ending != "blocked" and _work_is_missing(evaluation):
            message = wording.joined(correction(evaluation), "" if turn.calls else wording.NO_CALL)
            return _sent_back(decision, "contract_correction", message), evaluation
        if evaluation.not_updated and not progress.board_corrected:
            return _sent_back(decision, "board_correction", wording.update_boards(evaluation.not_updated)), evaluation
    if decision.step == "correct":
        return decision, evaluation
    notice = contract.end_turn(evaluation)
    if notice and decision.step == "allow":
        rule = "contract_met" if evaluation and evaluation.outcome == "pass" else "contract_unmet"
        return replace(decision, step="note", rule=rule, notice=notice), evaluation
    return replace(decision, notice=wording.joined(decision.notice, notice)), evaluation


def _work_is_missing(evaluation: Evaluation) -> bool:
    has_failed = any(result.outcome == "fail" for result in evaluation.checks)
    return has_failed or bool(evaluation.breaches) or evaluation.lacks_change


def _sent_back(decision: GuardDecision, rule: str, message: str) -> GuardDecision:
    """A false claim and an unmet contract go back in one message, which counts once."""
    if decision.step == "correct":
        return replace(decision, message=wording.joined(decision.message, message))
    return replace(decision, step="correct", rule=rule, message=message, notice="")
