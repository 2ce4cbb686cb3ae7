"""Gathers the evidence, applies the rules, and asks the contract and the judge where the rules leave it open."""

import os
from collections.abc import Callable, Collection, Iterable

from sayso.completion import review, rules
from sayso.completion.documents import Card, Report, tidied
from sayso.completion.evidence import gather
from sayso.completion.folder import Folder
from sayso.completion.judge import Judge
from sayso.completion.late_contract import evaluate_late
from sayso.completion.prompt import question
from sayso.completion.rules import Evidence, Judgement, Ruling
from sayso.contract.evaluation import Evaluation
from sayso.contract.types import Contract
from sayso.contract.wording import shortfalls
from sayso.effects.declared import Declared
from sayso.models import ModelError
from sayso.record.transcript import Transcript
from sayso.text.patterns import pattern
from sayso.text.sanitise import one_line
from sayso.text.secrets import mask
from sayso.workspace import Snapshot

_REASON_LIMIT = 600
_CONTROL = pattern(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")

Hide = Callable[[str], str]


def judge_card(
    card: Card | None,
    report: Report,
    *,
    workspace: str | os.PathLike[str] | Snapshot | None = None,
    transcript: Transcript | None = None,
    contract: Evaluation | Contract | None = None,
    judge: Judge | None = None,
    declared: Declared | None = None,
    own_files: Iterable[str] = (),
    overruled: Collection[str] = (),
    redact: Hide = str,
) -> Judgement:
    """Decides whether the card is finished. Without a card, replays a report that was accepted before.

    `workspace` is best a snapshot from before the work, and `contract` the evaluation of a lock. `own_files` are
    the caller's paperwork in the workspace, which is not the worker's change. `redact` hides the caller's secrets.
    `overruled` are quotes from the summary that a second opinion has cleared already.
    """

    def hide(text: str) -> str:
        return redact(mask(judge.without_key(text) if judge else text))

    report = tidied(report)
    folder = None if workspace is None else Folder(workspace, transcript.cwd if transcript else "", own_files)
    evidence = gather(card, report, folder, transcript, declared or Declared(), overruled)
    role = rules.role_for(card, report, evidence)
    ruling = rules.hides_edits(card, report, evidence) or rules.by_status(report)
    if role.name == "review":
        ruling = ruling or rules.for_review(report, role, evidence)
    else:
        ruling = ruling or rules.against_implementation(report, evidence)
        if ruling is None and isinstance(contract, Contract):
            contract = evaluate_late(contract, folder or Folder(os.curdir, "", own_files), report, evidence)
        evaluation = contract if isinstance(contract, Evaluation) else None
        evidence.notes[:0] = _contract_notes(evaluation)
        ruling = ruling or _measured(evaluation, evidence) or _judged(card, report, evidence, evaluation, judge, hide)

    outcome = rules.OUTCOMES[ruling.rule]
    reminds = outcome == "rejected" and (role.name == "review" or ruling.rule == "hidden_edits")
    return Judgement(
        outcome=outcome,
        role=role.name,
        role_source=role.source,
        reason=_safe(f"{rules.READ_ONLY} {ruling.reason}" if reminds else ruling.reason, hide),
        rule=ruling.rule,
        verdict=review.verdict_of(report) if ruling.rule == "review_delivered" else "",
        evidence=tuple(_safe(note, hide) for note in evidence.notes),
    )


def _measured(evaluation: Evaluation | None, evidence: Evidence) -> Ruling | None:
    """Rules on a contract that is not met and on a report that cannot be confirmed. No judge can overrule these."""
    if evaluation and evaluation.outcome == "fail":
        return Ruling("contract_failed", f"The contract is not met: {'; '.join(shortfalls(evaluation))}")
    if evaluation and evaluation.outcome == "unmeasured":
        return Ruling("contract_unmeasured", f"The contract could not be measured: {'; '.join(shortfalls(evaluation))}")
    if evidence.doubts:
        return Ruling("unverifiable", f"The report could not be confirmed: {'; '.join(evidence.doubts)}")
    return None


def _judged(
    card: Card | None,
    report: Report,
    evidence: Evidence,
    evaluation: Evaluation | None,
    judge: Judge | None,
    hide: Hide,
) -> Ruling:
    if card is None:
        return Ruling("replayed", "The report is completed, and does not contradict itself.")
    if judge is None and evaluation is None:
        return Ruling("no_criteria", "Nothing can judge an implementation: set SAYSO_JUDGE_URL, or give a contract.")
    if judge is None:
        return Ruling("contract_met", "The contract is met.")
    try:
        answer = judge.ask(question(card, report, evidence.notes, hide))
    except ModelError as cause:
        return Ruling("judge_unavailable", f"The judge is unavailable: {cause}")
    return Ruling("judge_complete" if answer.complete else "judge_continue", answer.reason)


def _contract_notes(evaluation: Evaluation | None) -> list[str]:
    checks = evaluation.checks if evaluation else ()
    return [f"Contract check {check.name!r}: {check.outcome} ({check.detail})" for check in checks]


def _safe(text: str, hide: Hide) -> str:
    return one_line(_CONTROL.sub(" ", hide(text)), _REASON_LIMIT) or "No reason was given."
