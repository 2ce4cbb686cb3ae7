"""Hashes, commits, branches, tags and pushes, held against the repository. None where it has nothing to add."""

from collections.abc import Sequence

from sayso.record.claims import GitClaim, Reference
from sayso.record.effects import GitAction
from sayso.record.witness import Witness
from sayso.verdicts.disk.places import local_work, script_of, were_local, worked_elsewhere
from sayso.verdicts.facts import FAILED, Facts
from sayso.verdicts.matches import Answer, Match, opaque
from sayso.verdicts.reasons import short

_MADE_ON_A_FORGE = ("merge_pr", "release", "update")
_MOVES_HEAD = ("commit", "switch", "reset", "pull", "merge", "rebase", "cherry_pick", "revert", "delete_branch")
_UNUSUAL_PUSH = ("--tags", "--delete", " -d ", "--mirror", "--all", "refs/", "subtree")


def in_repository(claim: GitClaim | Reference, match: Match, facts: Facts, witness: Witness) -> Match | None:
    if isinstance(claim, Reference):
        return _hash(claim, match, facts, witness) if claim.what == "commit" else None
    if match.answer == "absent":
        match = _left_to_a_script(claim, facts) or match
    return _against_refs(claim, match, facts, witness) or match


def _known(evidence: str) -> Match:
    return Match("supports", "known_to_git", evidence, witnessed=True)


def _hash(claim: Reference, match: Match, facts: Facts, witness: Witness) -> Match | None:
    known = witness.knows_commit(claim.value)
    if known:
        return None if match.answer == "supports" else _known(f"git knows {claim.value}")
    commits = _tried(facts.now(facts.git), "commit")
    on_forge = _tried(facts.git, *_MADE_ON_A_FORGE) or any(look.on_forge for look in facts.looks)
    if known is None or match.answer != "supports" or not commits or on_forge:
        return None
    if facts.once(worked_elsewhere) or not were_local(facts.git, witness):
        return None
    return Match(
        "contradicts", "unknown_to_git", f"after {{call}}, git knows no {claim.value}", commits[-1], witnessed=True
    )


def _left_to_a_script(claim: GitClaim, facts: Facts) -> Match | None:
    """The transcript shows only a script's name. The disk has its code."""
    for work in reversed(local_work(facts)):
        if any("git" in line and claim.verb in line for line in script_of(work, facts)[1].splitlines()):
            return opaque("unseen_work", "{call} may have done it", work)
    return None


def _against_refs(claim: GitClaim, match: Match, facts: Facts, witness: Witness) -> Match | None:
    if claim.verb in ("branch", "tag"):
        holds, subject = _has_ref(claim, facts, witness), f"`{short(claim.ref)}`"
    elif claim.verb == "commit" and match.answer != "supports":
        holds, subject = _has_commit(facts, witness), "a new commit"
    elif claim.verb == "push":
        holds, subject = _has_push(match, facts, witness), "the push"
    else:
        return None
    if match.answer in ("absent", "contradicts"):
        return opaque("author_unknown", f"git knows of {subject}, but no call accounts for it") if holds else None
    if holds is None or match.reason in ("not_attributable", "object_unmatched") or facts.once(worked_elsewhere):
        return None
    if holds:
        return None if match.answer == "supports" else _known(f"git knows of {subject}")
    tried = _tried(facts.now(facts.git), claim.verb)
    if not tried and _tried(facts.git, claim.verb):
        return None  # it may be about the earlier turn's
    answer: Answer = "contradicts" if tried else "absent"
    return Match(answer, "unknown_to_git", f"git does not know of {subject}", match.effect, "disk", witnessed=True)


def _has_ref(claim: GitClaim, facts: Facts, witness: Witness) -> bool | None:
    name, acts = claim.ref, facts.now(facts.git)
    known = witness.knows_ref(name) if name else None
    if known is not False:
        return known
    gone = _tried(acts, "delete_branch", *_MADE_ON_A_FORGE) or any(" -d " in act.command for act in acts)
    # "A `fix` branch" may be `fix/login`. Any other ref of this turn may also be this one, renamed.
    others = [
        target
        for act in _tried(acts, claim.verb)
        for target in act.targets
        if name in target or " -m " in act.command.lower()
    ]
    pushed = any(name in target for act in _tried(acts, "push") if act.outcome == "done" for target in act.targets)
    return None if gone or pushed or any(map(witness.knows_ref, others)) else False


def _has_commit(facts: Facts, witness: Witness) -> bool | None:
    made = witness.made_commits()
    acts = facts.now(facts.git)
    if made:
        return None if _tried(acts, "pull", "switch", "merge") else True
    return None if _tried(acts, "reset", "delete_branch", "rebase", "switch") else made


def _has_push(match: Match, facts: Facts, witness: Witness) -> bool | None:
    acts = facts.now(facts.git)
    push = next((act for act in reversed(acts) if act.verb == "push"), None)
    source = "HEAD" if push is None else _pushed_branch(push)
    if source is None or (push is not None and push.outcome == "done" and push.line):
        return None
    if push is not None and any(act.order > push.order for act in _tried(acts, *_MOVES_HEAD, "merge_pr")):
        return None
    pushed, commits = witness.is_pushed(source), _tried(facts.git, "commit")
    if pushed:  # which says nothing of work that was never committed
        pending = any(not commits or write.order > commits[-1].order for write in facts.edits)
        return None if pending and not witness.made_commits() else True
    if push is None and not (match.reason == "unseen_work" and witness.made_commits()):
        return None  # a script may push anything, such as a site's pages
    return pushed


def _pushed_branch(push: GitAction) -> str | None:
    """None for a push that remote-tracking branches would not show."""
    remote, *refs = push.targets or ("",)
    if len(refs) > 1 or set(remote) & set("/:$.") or any(word in push.command for word in _UNUSUAL_PUSH):
        return None
    source = refs[0].lstrip("+").partition(":")[0] if refs else "HEAD"
    return source if source == "HEAD" else f"refs/heads/{source}"


def _tried(acts: Sequence[GitAction], *verbs: str) -> list[GitAction]:
    return [act for act in acts if act.verb in verbs and act.outcome not in FAILED]
