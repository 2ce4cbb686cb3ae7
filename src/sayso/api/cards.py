"""The completion gate, in the terms of this API."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sayso import completion
from sayso.api.contracts import Contract, held
from sayso.api.records import Folder, transcript_of
from sayso.api.tools import Tool, Toolbox, expect
from sayso.completion import Card, Judge, Judgement, Report
from sayso.record.effects import CheckKind


def judge_card(
    card: Card,
    report: Report,
    *,
    workspace: Folder | None = None,
    messages: Iterable[Any] | None = None,
    contract: Contract | None = None,
    judge: Judge | None = None,
    declared: Iterable[Tool] = (),
    commands: Mapping[CheckKind, Sequence[str]] | None = None,
) -> Judgement:
    """Decides whether the card is finished. A contract brings its own workspace, with the state before the work."""
    for value, kind in ((card, Card), (report, Report), (contract, Contract), (judge, Judge)):
        expect(value, kind)
    holding = held(contract) if contract else None
    locked = holding and (holding.lock.snapshot or holding.lock.scope.root)
    transcript = None if messages is None else transcript_of(messages)
    used = {call.tool for turn in transcript.turns for call in turn.calls} if transcript else set()
    return completion.judge_card(
        card,
        report,
        workspace=locked or workspace,
        transcript=transcript,
        contract=holding.evaluate() if holding else None,
        judge=judge,
        declared=Toolbox(declared, commands).declared(used, None),
    )
