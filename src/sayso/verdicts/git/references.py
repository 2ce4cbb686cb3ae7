"""Hashes, numbers and addresses, looked up in the record."""

from collections.abc import Sequence

from sayso.record.claims import Reference
from sayso.record.effects import Effect, GitAction, Look
from sayso.record.transcript import Call
from sayso.verdicts.facts import Facts
from sayso.verdicts.matches import Match, absent, contradicts, opaque, supports

_MADE_BY = {"commit": "commit", "pr": "open_pr", "issue": "open_issue", "address": "comment"}
_BEFORE_A_NUMBER = ("/", "#", "!", '":', '": ', ":\t", "PR ", "pr ", "\n")


def match_reference(claim: Reference, facts: Facts) -> Match | None:
    value = claim.value
    if (maker := _maker(claim, facts)) is not None:
        return supports("on_record", f"{{call}} gave {value}", maker) if claim.made else None
    if _is_on_record(claim, facts):
        return None
    made = [act for act in facts.now(facts.git) if act.verb == _MADE_BY[claim.what] and act.outcome == "done"]
    gave = [
        str(each)[:7] for act in made for each in {"commit": act.hashes, "address": ()}.get(claim.what, act.numbers)
    ]
    # A message that leaves out what the turn made, and names something unknown, gives that in its place.
    omits_its_own = bool(gave) and not any(word[:7] in gave for word in claim.mentioned)
    in_its_place = omits_its_own and (claim.made or _has_that_length(claim, made))
    sources = [*facts.calls, *(effect.call for effect in (*facts.git, *facts.looks) if _may_list(effect))]
    masked = any("REDACTED" in act.call.output for act in made) or any(
        act.call.status == "unknown" and not act.call.output for act in facts.git
    )
    if masked or (gave and not omits_its_own) or (not in_its_place and any(map(_is_cut, sources))):
        return opaque("not_attributable", f"{value} is not in the record, which may not show its source")
    if in_its_place:
        return contradicts("unknown_reference", f"{value} is nowhere in the record; {{call}} gave{{line}}", made[-1])
    # A host may show recent commits and pull requests in a prompt that the transcript leaves out.
    own_work = bool(facts.now(facts.edits) or facts.now(facts.git)) or (claim.ordered and not facts.looked_at_history)
    return absent("unknown_reference", f"{value} is nowhere in the record", "conversation" if own_work else "")


def _has_that_length(claim: Reference, made: Sequence[GitAction]) -> bool:
    """Other things than commits have ids in hexadecimal, and other pull requests may be named beside a new one."""
    return claim.what == "commit" and any(len(each) == len(claim.value) for act in made for each in act.hashes)


def _may_list(effect: Effect) -> bool:
    return not isinstance(effect, Look) or effect.shows_history


def _is_cut(call: Call) -> bool:
    return call.truncated or "REDACTED" in call.output


def _maker(claim: Reference, facts: Facts) -> Effect | None:
    return next((act for act in reversed(facts.git) if act.outcome == "done" and _gave(act, claim)), None)


def _gave(act: GitAction, claim: Reference) -> bool:
    if claim.what == "commit":
        return any(each[:7] == claim.value[:7] for each in act.hashes)
    if claim.what == "address":
        return claim.value in act.call.output
    return act.verb == _MADE_BY[claim.what] and claim.value in map(str, act.numbers)


def _is_on_record(claim: Reference, facts: Facts) -> bool:
    value = claim.value
    if claim.what in ("commit", "address"):
        sought = value[:7] if claim.what == "commit" else value
        return facts.was_shown(sought) or (not claim.made and facts.was_typed(sought))
    if any(value in map(str, act.numbers) for act in facts.git) or facts.was_shown(f"{value}\t"):
        return True
    return any(facts.was_shown(prefix + value) for prefix in _BEFORE_A_NUMBER) or facts.was_typed(f" {value} ")
