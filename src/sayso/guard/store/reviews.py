"""Saves a review: its decision, its findings, and a sample that reproduces them."""

from sqlite3 import Connection

from sayso.guard.session import Review
from sayso.guard.store.decisions import save_decision
from sayso.guard.store.reproduction import reproduction


def save_review(database: Connection, turn: int, review: Review) -> None:
    decision, transcript = review.decision, review.transcript
    sample = reproduction(transcript, decision.findings, review.judged) if decision.findings else ""
    save_decision(database, turn, decision, review.findings, answer=transcript.turns[-1].message, reproduction=sample)
