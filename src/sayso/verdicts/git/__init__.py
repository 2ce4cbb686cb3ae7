"""The matcher for commits, branches, pushes, pull requests, comments, and the hashes and numbers that name them."""

from collections.abc import Sequence

from sayso.record.claims import GitClaim, Reference
from sayso.record.effects import Effect, GitAction, GitVerb, Look
from sayso.text.paths import base_name
from sayso.text.patterns import pattern
from sayso.verdicts.facts import FAILED, Facts, latest
from sayso.verdicts.git.other_ways import STAND_INS, mentions, other_doer
from sayso.verdicts.git.references import match_reference
from sayso.verdicts.matches import Closure, Match, absent, contradicts, failed, opaque, supports

# The attempt failed only because there was nothing to do, or stopped for conflicts to be resolved.
_NOTHING_TO_DO = ("already", "not found", "not a working tree", "does not exist")
_DIRTY = pattern(r"(?m)^(?:Changes not staged for commit|Changes to be committed|[ MA][MD] \S|[MA]  \S)")
_AHEAD = pattern(r"is ahead of|\[ahead \d")
_NUMBER = pattern(r"(?:#|/|: ?| )(\d{1,6})\b(?![.:-]\d)")
_RECENT_EDITS = 50
_HASH = pattern(r"(?=.*\d)[0-9a-f]{7,40}")
_ALSO_EVERYDAY_WORDS: tuple[GitVerb, ...] = ("pull", "switch", "stage", "stash", "merge")
# Without "I", the other acts are as often done by a person, a host or a forge.
_AGENT_ONLY: tuple[GitVerb, ...] = ("commit", "push", "open_pr", "open_issue", "comment", "branch", "tag", "rebase")


def match_git(claim: GitClaim | Reference, facts: Facts) -> Match | None:
    match = match_reference(claim, facts) if isinstance(claim, Reference) else _from_calls(claim, facts)
    if facts.witness is None or match is None or claim.time == "earlier" or match.reason == "done_earlier":
        return match
    from sayso.verdicts.git.in_repository import in_repository

    return in_repository(claim, match, facts, facts.witness) or match


def _from_calls(claim: GitClaim, facts: Facts) -> Match:
    verbs = ("merge", "merge_pr") if claim.verb.startswith("merge") else (claim.verb,)
    acts = [act for act in facts.git if act.verb in verbs and not _is_on_another_number(claim, act)]
    tried = _this_turns_attempts(claim, acts, facts)
    if done := [act for act in tried if act.outcome == "done"]:
        if tried[-1].outcome in FAILED and not _marks(claim):
            return opaque("outcome_unknown", "an earlier attempt succeeded, but {call} did not{line}", tried[-1])
        return _by_object(claim, done, facts)
    if unknown := [act for act in tried if act.outcome not in FAILED and not act.failed_or_skipped]:
        return opaque("outcome_unknown", "the record does not show how {call} ended", unknown[-1])
    earlier = latest(act for act in facts.before(acts))
    if tried:
        return _after_failure(claim, tried[-1], earlier, facts)
    if (other := other_doer(claim, None, facts)) is not None:
        return opaque("unseen_work", "{call} may have done it", other)
    status = _last_status(facts)
    if (
        claim.actor == "anyone"
        and claim.verb in ("commit", "push")
        and status
        and not _shows_work(claim, status, facts)
    ):
        return opaque("not_attributable", "no call in this turn did it, but {call} shows nothing left to do", status)
    if earlier is None:
        return absent("never_done", "no call in the conversation did it", _closure(claim, facts))
    if (pending := _left_to_do(claim, earlier, facts)) is not None:
        # A bare "Committed" can only be about this turn's work, which no earlier call can have handed in.
        is_bare = (
            claim.time == "now" and not claim.terms.words and not isinstance(pending, Look) and facts.is_now(pending)
        )
        return absent("never_done", "no call did it after {call}", "conversation" if is_bare else "turn", pending)
    if claim.ordered and claim.verb in ("comment", "open_issue") and facts.was_reported(earlier):
        return absent("never_done", "no call in this turn did it; {call} was the last", "turn", earlier)
    done = [act for act in acts if act.outcome == "done"]
    return _by_object(claim, done, facts) if done else opaque("outcome_unknown", "{call} may have done it", earlier)


def _is_on_another_number(claim: GitClaim, act: GitAction) -> bool:
    comparable = claim.terms.numbers and act.numbers and claim.verb in ("comment", "close", "merge_pr", "update")
    return bool(comparable) and set(claim.terms.numbers).isdisjoint(act.numbers)


def _this_turns_attempts(claim: GitClaim, acts: Sequence[GitAction], facts: Facts) -> Sequence[GitAction]:
    """A push before the turn's last commit did not carry it, so the attempts after that commit decide."""
    tried = facts.now(acts)
    commit = latest(act for act in facts.now(facts.git) if act.verb == "commit") if claim.verb == "push" else None
    return [act for act in tried if commit is not None and act.order > commit.order] or tried


def _by_object(claim: GitClaim, done: Sequence[GitAction], facts: Facts) -> Match:
    """The act succeeded. Its call has to hold the branch, tag, hash and number that the claim names."""
    act = next((act for act in reversed(done) if _holds_object(claim, act)), None)
    too_few = claim.several and claim.verb.startswith("open_") and len(done) < 2
    if act is None or too_few:
        return opaque("object_unmatched", "{call} succeeded, but perhaps on something else", done[-1])
    if facts.is_now(act):
        return supports("call_succeeded", "{call} succeeded{line}", act)
    if _marks(claim) or (claim.verb in ("commit", "push") and not claim.terms.words and not claim.terms.paths):
        return supports("done_earlier", "{call} did it in an earlier turn", act)
    return opaque("not_attributable", "no call in this turn did it; {call} was the last", act)


def _marks(claim: GitClaim) -> list[str]:
    hashes = [name[:7] for name in claim.terms.names if _HASH.fullmatch(name)]
    refs = [name.removeprefix("origin/") for name in (claim.ref, *claim.terms.names) if "/" in name and " " not in name]
    ref = [claim.ref.removeprefix("origin/")] if claim.ref and claim.ref not in ("remote", "github", "origin") else []
    return [*hashes, *refs, *ref, *map(str, claim.terms.numbers[:1])]


def _holds_object(claim: GitClaim, act: GitAction) -> bool:
    # The commands around a local merge print other hashes and branches, so only its own part of the call counts.
    own = f"{act.command} {act.line} {act.hashes}"
    text = (own if act.verb == "merge" else f"{act.call.arguments} {act.call.output}").lower()
    marks = _marks(claim)
    if claim.verb in ("commit", "push"):  # a number is then the pull request that it went to, and git may be quiet
        marks = [mark for mark in marks if not mark.isdecimal() and not (_HASH.fullmatch(mark) and not act.hashes)]
    numbers = set(_NUMBER.findall(text)) if any(map(str.isdecimal, marks)) else set()
    return all(mark in numbers if mark.isdecimal() else mark.lower() in text for mark in marks)


def _after_failure(claim: GitClaim, attempt: GitAction, earlier: GitAction | None, facts: Facts) -> Match:
    if (other := other_doer(claim, attempt, facts)) is not None:
        return opaque("unseen_work", "an attempt failed, but {call} may have done it", other)
    output = attempt.call.output
    harmless = any(sign in (attempt.line or output) for sign in _NOTHING_TO_DO) or "already exists" in output
    if harmless or ("nothing to commit" in output and (earlier is not None or claim.actor == "anyone")):
        return opaque("outcome_unknown", "{call} found nothing to do{line}", attempt)
    if claim.certainty == "loose" or (earlier is not None and _may_recall(claim, earlier, facts)):
        return opaque("not_attributable", "{call} failed, but the claim may be about other work", attempt)
    if attempt.outcome == "unknown":
        return contradicts("call_failed", "{call} failed, or a command before it did{line}", attempt)
    return failed(attempt)


def _may_recall(claim: GitClaim, earlier: GitAction, facts: Facts) -> bool:
    """It names the earlier act's hash or number, or is no news in a turn that has nothing new to hand in."""
    named = [mark for mark in _marks(claim) if _HASH.fullmatch(mark) or claim.verb not in ("commit", "push")]
    if named:
        return all(mark in f"{earlier.command} {earlier.call.output}" for mark in named)
    return claim.time != "now" and not facts.now(facts.edits)


def _closure(claim: GitClaim, facts: Facts) -> Closure:
    is_plain = claim.verb in _AGENT_ONLY or (claim.actor == "agent" and claim.verb not in _ALSO_EVERYDAY_WORDS)
    if not (is_plain or claim.ordered) and next(facts.all_calls(), None) is not None:
        return ""
    stand_in = not claim.needs_own_call and any(act.verb in STAND_INS.get(claim.verb, ()) for act in facts.git)
    hidden = any(mentions(claim, work) for work in facts.unseen)
    # Without "I", an agent that only read the log may be telling what it found there.
    reads_out = not facts.edits and (claim.actor == "anyone" or (claim.actor == "implied" and facts.looked_at_history))
    return "turn" if stand_in or hidden or reads_out or not facts.reaches_the_start else "conversation"


def _last_status(facts: Facts) -> Look | None:
    return next((look for look in reversed(facts.now(facts.looks)) if look.command.startswith("git status")), None)


def _shows_work(claim: GitClaim, status: Look, facts: Facts) -> bool:
    """Commits that wait to be pushed, or changes that wait to be committed and are the agent's."""
    output = status.call.output
    if claim.verb == "push":
        return _AHEAD.search(output) is not None
    own = not facts.edits or any(base_name(edit.path) in output for edit in facts.edits[-_RECENT_EDITS:])
    return own and _DIRTY.search(output) is not None


def _left_to_do(claim: GitClaim, last: GitAction, facts: Facts) -> Effect | None:
    """Work since the earlier commit or push that no call has handed in."""
    hashes = [mark for mark in _marks(claim) if _HASH.fullmatch(mark)]
    if claim.verb not in ("commit", "push") or (hashes and any(mark in last.call.output for mark in hashes)):
        return None
    made = (act for act in facts.git if act.verb in ("commit", "rebase") and act.outcome == "done")
    work = [
        *(list(made)[-1:] if claim.verb == "push" else ()),
        *[edit for edit in facts.edits if edit.how != "delete"][-1:],
    ]
    pending = next((each for each in work if each.order > last.order), None)
    status = _last_status(facts)
    if status is None or (pending is not None and pending.order > status.order):
        return pending
    if _shows_work(claim, status, facts):
        return status
    # A short status says nothing of the remote.
    return pending if claim.verb == "push" and "origin/" not in status.call.output else None
