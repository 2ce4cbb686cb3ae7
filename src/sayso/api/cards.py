"""The completion gate, in the terms of this API."""

from collections.abc import Iterable
from typing import Any

from sayso import completion
from sayso.api.contracts import Contract, held
from sayso.api.records import Folder, transcript_of
from sayso.api.tools import expect
from sayso.completion import Card, Judge, Judgement, Report


def judge_card(
    card: Card,
    report: Report,
    *,
    workspace: Folder | None = None,
    messages: Iterable[Any] | None = None,
    contract: Contract | None = None,
    judge: Judge | None = None,
) -> Judgement:
    """Decides whether the card is finished. A contract brings its own workspace, with the state before the work."""
    for value, kind in ((card, Card), (report, Report), (contract, Contract), (judge, Judge)):
        expect(value, kind)
    holding = held(contract) if contract else None
    locked = holding and (holding.lock.snapshot or holding.lock.scope.root)
    return completion.judge_card(
        card,
        report,
        workspace=locked or workspace,
        transcript=None if messages is None else transcript_of(messages),
        contract=holding.evaluate() if holding else None,
        judge=judge,
    )
