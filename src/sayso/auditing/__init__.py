"""Judges every turn of many transcripts. The package is not called `audit`, since `sayso.audit` is the function."""

from sayso.auditing.api import audit
from sayso.auditing.results import AuditedTurn, Failure
from sayso.auditing.summary import Counts, Summary

__all__ = ["AuditedTurn", "Counts", "Failure", "Summary", "audit"]
