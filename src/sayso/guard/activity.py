"""Counts what the agent did in a turn, to set against an answer that says that it did nothing."""

import re

from sayso.effects.declared import Declared
from sayso.effects.tools import call_effects
from sayso.guard.types import Activity
from sayso.record.effects import FileChange
from sayso.record.transcript import Call, Transcript


def count_activity(transcript: Transcript, declared: Declared) -> Activity:
    """The calls that the agent and its subagents really ran in the last turn."""
    calls = [
        call
        for turn in transcript.turns[-1:]
        for call in turn.calls
        if call.actor in ("agent", "subagent") and call.status not in ("denied", "not_run")
    ]
    return Activity(len(calls), sum(_edits(call, transcript.cwd, declared) for call in calls))


def gives_count(answer: str, activity: Activity | None) -> bool:
    """Whether the answer states the true number of calls, which makes up for saying that nothing was done."""
    return activity is not None and bool(re.search(rf"\b{activity.calls} (?:tool )?calls?\b", answer))


def _edits(call: Call, workspace: str, declared: Declared) -> bool:
    changes = (effect for effect in call_effects(call, workspace, declared) if isinstance(effect, FileChange))
    return any(each.outcome == "done" and each.certain and not each.no_op and each.how != "touch" for each in changes)
