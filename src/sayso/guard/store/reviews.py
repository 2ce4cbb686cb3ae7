"""Saves a review: its decision, its findings, and a sample that reproduces them."""

from sqlite3 import Connection

from sayso.guard.session import Review
from sayso.guard.store.decisions import save_decision
from sayso.guard.store.open_ends import save_open_ends
from sayso.guard.store.reproduction import reproduction


def save_review(database: Connection, turn: int, review: Review, *, is_last: bool = True) -> None:
    """Without `is_last` the answer may be a mere remark, whose closing line nobody sees."""
    decision, transcript = review.decision, review.transcript
    sample = reproduction(transcript, decision.findings, review.judged) if decision.findings else ""
    answer = transcript.turns[-1].message
    saved = save_decision(database, turn, decision, review.findings, answer=answer, reproduction=sample)
    save_open_ends(database, saved, review.result.open_ends, known=is_last and decision.step != "correct")
