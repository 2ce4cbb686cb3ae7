"""The one line that a person gets when a turn ends. It accuses nobody, and the agent never sees it."""

from collections.abc import Collection, Sequence

from sayso.effects.declared import Declared
from sayso.effects.ledger import Ledger
from sayso.effects.open_ends.turn import TurnEffects
from sayso.effects.roles import with_offered
from sayso.guard.wording import shown_text
from sayso.notices import MARK
from sayso.record.findings import OpenEnd
from sayso.record.transcript import Transcript
from sayso.record.witness import Witness
from sayso.text.paths import is_prose

_MOST_SHOWN = 3
_RESULTS = {"done": "passed", "failed": "failed", "running": "still running", "interrupted": "cut short"}


def closing_line(ends: Sequence[OpenEnd], known: Collection[str], state: str = "") -> str:
    """`known` are the texts that the person has had already. `state` is from `turn_state`."""
    news = list(dict.fromkeys(text for end in ends if not end.told and (text := shown_text(end)) not in known))
    if len(news) > _MOST_SHOWN:
        news[_MOST_SHOWN:] = [f"{len(news) - _MOST_SHOWN} more"]
    parts = [state, "Not mentioned: " + " · ".join(news) if news else ""]
    return f"{MARK} " + ". ".join(filter(None, parts)) if any(parts) else ""


def turn_state(transcript: Transcript, declared: Declared, witness: Witness | None) -> str:
    """Such as "3 files changed · tests passed after the last edit · not committed". Empty if nothing changed."""
    ledger = Ledger(transcript.cwd, with_offered(declared, transcript.tools))
    ledger.add(transcript.turns[-1])
    now = TurnEffects(transcript.turns[-1], ledger)
    on_disk = witness.changes() if witness else None
    count = len({change.path for change in now.edits} if on_disk is None else on_disk)
    if not count:
        return ""
    files = f"{count} file{'s' * (count > 1)} changed"
    if not now.edits:  # by a script or an unrecorded command, so nothing is known to have come after it
        return files
    return f"{files} · {_tests(now)} · {_git(now, witness)}"


def _tests(now: TurnEffects) -> str:
    runs = [run for run in now.runs if run.kind == "tests" and run.certain and run.outcome not in ("not_run", "denied")]
    if not runs or (runs[-1].tallies and all(tally.empty for tally in runs[-1].tallies)):
        return "no tests seen to run"
    later = any(change.order > runs[-1].order and not is_prose(change.path) for change in now.edits)
    result = _RESULTS.get(runs[-1].outcome, "ran with no result shown")
    return f"tests {result} {'before' if later else 'after'} the last edit"


def _git(now: TurnEffects, witness: Witness | None) -> str:
    commits = [act for act in now.git if act.verb == "commit" and act.outcome in ("done", "unknown")]
    seen = witness.made_commits() if witness else None
    if not (seen or (commits and seen is None)):
        return "not committed"
    if not seen and commits[-1].outcome == "unknown":
        return "commit not confirmed"
    if commits and commits[-1].order < now.edits[-1].order:
        return "edited after the last commit"
    pushes = [act for act in now.git if act.verb == "push" and act.outcome == "done"]
    return "committed and pushed" if commits and pushes and pushes[-1].order > commits[-1].order else "committed"
