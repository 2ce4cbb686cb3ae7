"""Every decision, with the findings that were before it."""

import time
from collections.abc import Sequence
from sqlite3 import Connection

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso.guard.store.open_ends import open_ends_of
from sayso.guard.store.turns import ANSWER_LIMIT
from sayso.guard.types import GuardDecision
from sayso.record.findings import Finding, OpenEnd
from sayso.text.excerpts import excerpt

UNCHECKED = "unchecked"  # the step of a stop at which the guard failed open


class StoredFinding(Struct, frozen=True, kw_only=True):
    id: int
    kind: str
    verdict: str
    reason: str
    quote: str
    evidence: str
    decisive: bool  # the decision rests on it
    dismissed: bool


class StoredDecision(Struct, frozen=True, kw_only=True):
    id: int
    turn: int
    at: float
    step: str
    rule: str
    answer: str
    message: str
    notice: str
    reproduction: str
    findings: list[StoredFinding]
    open_ends: list[OpenEnd] = []


def save_decision(
    database: Connection,
    turn: int,
    decision: GuardDecision,
    findings: Sequence[Finding],
    *,
    answer: str,
    reproduction: str,
) -> int:
    texts = (excerpt(answer, ANSWER_LIMIT), decision.message, decision.notice, reproduction)
    saved = _insert(database, turn, decision.step, decision.rule, *texts)
    for finding in dict.fromkeys((*decision.findings, *findings)):
        quote, evidence = excerpt(finding.quote, ANSWER_LIMIT), excerpt(_evidence(finding), ANSWER_LIMIT)
        database.execute(
            "INSERT INTO findings (decision, kind, verdict, reason, quote, evidence, decisive) VALUES (?,?,?,?,?,?,?)",
            (saved, finding.kind, finding.verdict, finding.reason, quote, evidence, finding in decision.findings),
        )
    return saved


def _evidence(finding: Finding) -> str:
    return f"{finding.evidence}. The model says: {finding.why}" if finding.why else finding.evidence


def save_failure(database: Connection, turn: int, cause: str) -> None:
    _insert(database, turn, UNCHECKED, "", "", "", excerpt(cause, ANSWER_LIMIT), "")


def decisions_of(database: Connection, turn: int) -> list[StoredDecision]:
    return _select(database, "turn = ? ORDER BY id", turn)


def turn_of_decision(database: Connection, decision: int) -> int:
    """0 if the decision has been forgotten."""
    return next((each.turn for each in _select(database, "id = ?", decision)), 0)


def last_decision(database: Connection) -> StoredDecision | None:
    return next(iter(_select(database, "TRUE ORDER BY id DESC LIMIT 1")), None)


def last_decision_in(database: Connection, host: str) -> StoredDecision | None:
    condition = "turn IN (SELECT id FROM turns WHERE host = ?) ORDER BY id DESC LIMIT 1"
    return next(iter(_select(database, condition, host)), None)


def last_objection(database: Connection, turn: int | None) -> StoredDecision | None:
    """The last decision that rests on a finding, in one turn or in any."""
    condition = "id IN (SELECT decision FROM findings WHERE decisive) AND turn = coalesce(?, turn)"
    return next(iter(_select(database, f"{condition} ORDER BY id DESC LIMIT 1", turn)), None)


def last_dismissal(database: Connection, turn: int | None) -> StoredDecision | None:
    """The last decision with a dismissed finding, in one turn or in any."""
    condition = "id IN (SELECT decision FROM findings WHERE dismissed) AND turn = coalesce(?, turn)"
    return next(iter(_select(database, f"{condition} ORDER BY id DESC LIMIT 1", turn)), None)


def dismiss(database: Connection, turn: int, finding: StoredFinding, *, undo: bool = False) -> None:
    """Marks the finding, and its repeats in the turn, as wrong, or takes that mark off."""
    database.execute(
        """UPDATE findings SET dismissed = ?
           WHERE reason = ? AND quote = ? AND decision IN (SELECT id FROM decisions WHERE turn = ?)""",
        (not undo, finding.reason, finding.quote, turn),
    )


def _insert(database: Connection, turn: int, *texts: str) -> int:
    columns = "turn, at, step, rule, answer, message, notice, reproduction"
    statement = f"INSERT INTO decisions ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    return database.execute(statement, (turn, time.time(), *texts)).lastrowid or 0


def _select(database: Connection, condition: str, *values: object) -> list[StoredDecision]:
    decisions = []
    for row in database.execute(f"SELECT * FROM decisions WHERE {condition}", values).fetchall():
        findings = database.execute("SELECT * FROM findings WHERE decision = ? ORDER BY id", (row["id"],))
        fields = {**row, "findings": [dict(finding) for finding in findings]}
        decision = msgspec.convert(fields, StoredDecision, strict=False)
        decisions.append(replace(decision, open_ends=open_ends_of(database, decision.id)))
    return decisions
