"""Whether so much else happened that the calls alone cannot settle a claim.

Each command that is not understood in full may have redone, rerun or replaced something. In real histories, most
failures that a few such commands follow were made good, while a false report usually follows its failure closely.
"""

from bisect import bisect

from msgspec.structs import replace

from sayso.verdicts.facts import Facts
from sayso.verdicts.matches import Match

_MOST_AFTER_A_FAILURE = 3
_MOST_IN_A_CLOSED_TURN = 12


def weighed(match: Match, facts: Facts) -> Match:
    if match.witnessed or match.answer not in ("contradicts", "absent"):
        return match
    commands = facts.once(_commands)
    if match.answer == "absent":
        return replace(match, buried=len(commands) > _MOST_IN_A_CLOSED_TURN)
    if match.effect is None:
        return match
    call = match.effect.call
    # A subagent may work in a copy of its own, beside others.
    return replace(
        match, buried=call.actor == "subagent" or len(commands) - bisect(commands, call.number) > _MOST_AFTER_A_FAILURE
    )


def _commands(facts: Facts) -> list[int]:
    """The numbers of this turn's calls that ran a program, a check or an unknown tool."""
    effects = (*facts.changing_actions, *facts.now(facts.runs), *facts.now(facts.unseen))
    git = (act for act in facts.now(facts.git) if act.verb not in ("stage", "commit", "push", "open_pr"))
    return sorted({effect.call.number for effect in (*effects, *git)})
