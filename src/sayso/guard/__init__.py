"""Findings to a decision. Nothing here touches a host, the disk or the store."""

from sayso.guard.activity import count_activity
from sayso.guard.decisions import decide
from sayso.guard.review import review
from sayso.guard.terms import Activity, Decision, Progress, Settings

__all__ = ["Activity", "Decision", "Progress", "Settings", "count_activity", "decide", "review"]
