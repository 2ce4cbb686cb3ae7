"""The contract of an open ticket, as a stop hook runs it: against a deadline, and saved again afterwards."""

import time

from sayso.contract import wording
from sayso.contract.evaluation import Evaluation, evaluate
from sayso.contract.locking import Lock
from sayso.contract.rails import run_rails
from sayso.contract.saving import load_lock, save_leftovers
from sayso.contract.tickets import Ticket
from sayso.contract.types import Moment
from sayso.errors import SaysoError
from sayso.guard.tickets import unusable
from sayso.guard.wording import joined
from sayso.notices import MARK
from sayso.text.sanitise import one_line

_RAIL_SECONDS = 1  # for each look at the workspace
_LINE_LIMIT = 400


class TicketContract:
    """A lock that cannot be used is told to the person, and the claims are still checked."""

    is_gate = False

    def __init__(self, ticket: Ticket, conversation: str, *, turn_started: float, deadline: float) -> None:
        self._ticket, self._conversation = ticket, conversation
        self._turn_started, self._deadline = turn_started, deadline
        self._lock: Lock | None = None
        self._failure = ""

    def evaluate(self) -> Evaluation | None:
        try:
            self._lock = lock = load_lock(self._ticket)
            # A turn that began before the lock was never briefed.
            is_briefed = bool(self._ticket.owner()) or self._turn_started >= lock.locked_at
            if not (is_briefed and self._ticket.claim(self._conversation)):
                return None
            evaluation = evaluate(lock, seconds=self._deadline - time.monotonic())
            save_leftovers(self._ticket, lock)
        except (SaysoError, OSError) as error:
            self._failure = unusable(error)
            return None
        return evaluation

    def end_turn(self, evaluation: Evaluation | None) -> str:
        if evaluation is None or self._lock is None:
            return self._failure
        lock, outcome = self._lock, evaluation.outcome
        is_met = outcome == "pass"
        moments: tuple[Moment, ...] = ("turn", "run") if is_met else ("turn",)
        try:
            failures = [each for moment in moments for each in run_rails(lock, moment, outcome, _RAIL_SECONDS)]
            if is_met:
                self._ticket.close()
            save_leftovers(self._ticket, lock)
        except (SaysoError, OSError) as error:
            return unusable(error)
        return joined(
            f"{MARK} The contract is {'met, and its ticket is closed.' if is_met else 'not met, and stays open:'}",
            *(f"- {line}" for line in wording.shortfalls(evaluation)),
            "`sayso contract verify` has no time limit." if outcome == "unmeasured" else "",
            wording.EDITED if evaluation.contract_edited else "",
            *(f"A rail failed: {one_line(failure, _LINE_LIMIT)}" for failure in failures),
        )
