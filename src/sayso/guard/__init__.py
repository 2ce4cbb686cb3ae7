"""Findings to a decision. Nothing here touches a host, the disk or the store.

`decide` is the precedence of the rules. `sayso.guard.reviews.review` goes from a transcript all the way to a decision;
it is not imported here, so that reading the settings does not load the verdicts.
"""

from sayso.guard.decisions import decide
from sayso.guard.terms import Activity, Decision, Progress, Settings

__all__ = ["Activity", "Decision", "Progress", "Settings", "decide"]
