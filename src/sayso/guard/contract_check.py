"""A stop with an open ticket: run the checks, then close it, send the agent back or say so."""

from typing import NamedTuple

from msgspec.structs import replace

from sayso.contract import wording
from sayso.contract.endings import ending_of
from sayso.contract.evaluation import Evaluation, evaluate
from sayso.contract.locking import Lock
from sayso.contract.rails import run_rails
from sayso.contract.saving import load_lock, save_leftovers
from sayso.contract.tickets import Ticket
from sayso.contract.types import Moment
from sayso.errors import SaysoError
from sayso.guard.events import Stop, conversation_of
from sayso.guard.store.turns import StoredTurn
from sayso.guard.tickets import joined, unusable
from sayso.guard.types import MOST_CORRECTIONS, Decision
from sayso.notices import MARK
from sayso.record.transcript import Turn
from sayso.text.sanitise import one_line

_RAIL_SECONDS = 1  # for each look at the workspace
_LINE_LIMIT = 400
_NO_CALL = "This turn made no tool call, so none of the work has been done yet."


class ContractCheck(NamedTuple):
    ticket: Ticket
    stop: Stop
    stored: StoredTurn  # as it was before this stop
    turn: Turn
    enforces: bool

    def revise(self, decision: Decision, seconds: float) -> Decision:
        """The guard's decision, with what the contract adds to it."""
        try:
            return self._revise(decision, seconds)
        except (SaysoError, OSError) as error:
            return _noted(decision, "contract_unmet", unusable(error))

    def _revise(self, decision: Decision, seconds: float) -> Decision:
        lock, ending = load_lock(self.ticket), ending_of(self.turn.message)
        # A turn that began before the lock was never briefed.
        is_ours = bool(self.ticket.owner()) or self.stored.started >= lock.locked_at
        if not (is_ours and self.ticket.claim(conversation_of(self.stop.origin))):
            return decision
        if self.stop.may_continue and ending != "done":
            return decision
        evaluation = evaluate(lock, seconds=seconds)
        if correction := self._correction(evaluation, is_excused=ending == "blocked"):
            rule = decision.rule if decision.step == "correct" else "contract_correction"
            earlier = decision.message if decision.step == "correct" else ""
            decision = replace(decision, step="correct", rule=rule, message=joined(earlier, correction), notice="")
        elif decision.step != "correct":
            decision = self._settle(decision, lock, evaluation)
        save_leftovers(self.ticket, lock)
        return decision

    def _correction(self, evaluation: Evaluation, *, is_excused: bool) -> str:
        if not self.enforces or self.stored.corrections >= MOST_CORRECTIONS:
            return ""
        asks_for_board = bool(evaluation.not_updated) and self.ticket.once(f"board-{self.stored.id}")
        has_failed = any(result.outcome == "fail" for result in evaluation.checks)
        if not is_excused and (has_failed or evaluation.breaches or evaluation.lacks_change):
            return joined(wording.correction(evaluation), "" if self.turn.calls else _NO_CALL)
        if asks_for_board:
            boards = one_line(", ".join(evaluation.not_updated), _LINE_LIMIT)
            return f"{MARK} Before you stop, update {boards} with how the work stands. Then give your answer again."
        return ""

    def _settle(self, decision: Decision, lock: Lock, evaluation: Evaluation) -> Decision:
        """The turn ends here."""
        is_met = evaluation.outcome == "pass"
        moments: tuple[Moment, ...] = ("turn", "run") if is_met else ("turn",)
        failures = [each for moment in moments for each in run_rails(lock, moment, evaluation.outcome, _RAIL_SECONDS)]
        if is_met:
            self.ticket.close()
        notice = joined(
            f"{MARK} The contract is {'met, and its ticket is closed.' if is_met else 'not met, and stays open:'}",
            *(f"- {line}" for line in wording.shortfalls(evaluation)),
            "`sayso contract verify` has no time limit." if evaluation.outcome == "unmeasured" else "",
            wording.EDITED if evaluation.contract_edited else "",
            *(f"A rail failed: {one_line(failure, _LINE_LIMIT)}" for failure in failures),
        )
        return _noted(decision, "contract_met" if is_met else "contract_unmet", notice)


def _noted(decision: Decision, rule: str, notice: str) -> Decision:
    if decision.step == "allow":
        return replace(decision, step="note", rule=rule, notice=notice)
    return replace(decision, notice=joined(decision.notice, notice))
