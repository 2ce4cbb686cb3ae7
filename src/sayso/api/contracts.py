"""A contract that is locked for the length of a `with` block."""

import asyncio
import threading
from collections.abc import Mapping
from typing import Any, Self

from sayso.api.records import Folder, folder_of
from sayso.api.results import ContractResult
from sayso.contract import wording
from sayso.contract.evaluation import Evaluation, evaluate
from sayso.contract.locking import Lock, lock_contract, release
from sayso.contract.parsing import load_contract, parse_contract
from sayso.contract.rails import run_rails
from sayso.errors import SaysoError
from sayso.guard.wording import joined
from sayso.notices import MARK
from sayso.text.sanitise import one_line

_LINE_LIMIT = 400


class Contract:
    """From a TOML file, or a dict of the same shape. Entering it proves the checks and snapshots the workspace."""

    def __init__(self, source: Folder | Mapping[str, Any], *, workspace: Folder) -> None:
        terms = parse_contract(source) if isinstance(source, Mapping) else load_contract(source)
        self._terms, self._workspace = terms, folder_of(workspace)
        self._held: Held | None = None

    @property
    def briefing(self) -> str:
        """The terms in words, for the agent's prompt."""
        return wording.briefing(self._terms)

    def evaluate(self) -> ContractResult:
        """Runs the checks, and compares the workspace with its snapshot."""
        return result_of(held(self).evaluate())

    async def aevaluate(self) -> ContractResult:
        return await asyncio.to_thread(self.evaluate)

    def __enter__(self) -> Self:
        if self._held:
            raise SaysoError("the contract is locked already")
        self._held = Held(lock_contract(self._terms, self._workspace))
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        holding, self._held = held(self), None
        failures = holding.release()
        if failures and error_type is None:
            raise SaysoError("; ".join(failures))

    async def __aenter__(self) -> Self:
        return await asyncio.to_thread(self.__enter__)

    async def __aexit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        await asyncio.to_thread(self.__exit__, error_type)


class Held:
    """A lock that threads can share: checks and rails write in the workspace, so they take turns."""

    def __init__(self, lock: Lock) -> None:
        self.lock = lock
        self._busy = threading.Lock()
        self._outcome = "unmeasured"

    def evaluate(self) -> Evaluation:
        with self._busy:
            evaluation = evaluate(self.lock)
            self._outcome = evaluation.outcome
            return evaluation

    def end_turn(self) -> list[str]:
        """Returns why any rail failed."""
        with self._busy:
            return run_rails(self.lock, "turn", self._outcome)

    def release(self) -> list[str]:
        with self._busy:
            try:
                return run_rails(self.lock, "run", self._outcome)
            finally:
                release(self.lock)


class ApiContract:
    """The contract as a session runs it. One that cannot be run is unmeasured, and a met one passes in silence."""

    is_gate = False

    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self._result: ContractResult | None = None

    def evaluate(self) -> Evaluation | None:
        try:
            evaluation = held(self._contract).evaluate()
        except (SaysoError, OSError) as error:
            self._result = ContractResult(outcome="unmeasured", shortfalls=(one_line(str(error), _LINE_LIMIT),))
            return None
        self._result = result_of(evaluation)
        return evaluation

    def end_turn(self, evaluation: Evaluation | None) -> str:
        failures = held(self._contract).end_turn() if evaluation else []
        result = self._result or ContractResult(outcome="unmeasured")
        state = "is not met" if result.outcome == "fail" else "could not be measured"
        return joined(
            "" if result.outcome == "pass" else f"{MARK} The contract {state}:",
            *(f"- {line}" for line in result.shortfalls),
            *(f"{MARK} A rail failed: {one_line(failure, _LINE_LIMIT)}" for failure in failures),
        )

    def take_result(self) -> ContractResult | None:
        """What the checks showed, if they were run since this was last asked."""
        result, self._result = self._result, None
        return result


def held(contract: Contract) -> Held:
    if contract._held is None:
        raise SaysoError("the contract is not locked: use it inside `with sayso.Contract(...) as contract:`")
    return contract._held


def result_of(evaluation: Evaluation) -> ContractResult:
    return ContractResult(outcome=evaluation.outcome, shortfalls=tuple(wording.shortfalls(evaluation)))
