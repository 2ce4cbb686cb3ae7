"""Hashes, commits, branches, tags and pushes, held against the repository."""

from collections.abc import Sequence

from sayso.record.claims import ActClaim, Reference
from sayso.record.effects import GitAction
from sayso.record.findings import Finding
from sayso.record.witness import Witness
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.disk.places import local_work, script_of, were_local, worked_elsewhere
from sayso.verdicts.reasons import found, short

_MADE_ON_A_FORGE = ("merge_pr", "release", "update")
_MOVES_HEAD = ("commit", "switch", "reset", "pull", "merge", "rebase", "cherry_pick", "revert", "delete_branch")
_UNUSUAL_PUSH = ("--tags", "--delete", " -d ", "--mirror", "--all", "refs/", "subtree")


def revise_hash(claim: Reference, finding: Finding | None, case: Case, witness: Witness) -> Finding | None:
    if claim.what != "commit" or finding is None:
        return None
    known = witness.knows_commit(claim.value)
    if known:
        return None if finding.verdict == "verified" else _known(claim.quote, f"git knows {claim.value}")
    commits = _tried(case.now(case.ledger.git), "commit")
    on_forge = _tried(case.ledger.git, *_MADE_ON_A_FORGE) or any(look.on_forge for look in case.ledger.looks)
    if known is None or finding.verdict == "refuted" or not (claim.made and commits) or on_forge or claim.earlier:
        return None
    if worked_elsewhere(case, witness) or not were_local(case.ledger.git, witness):
        return None
    if any(claim.value[:7] in text for text in case.told()):
        return None
    return found("git", "unknown_to_git", claim.quote, f"after {{call}}, git knows no {claim.value}", commits[-1])


def revise_git(claim: ActClaim, finding: Finding, case: Case, witness: Witness) -> Finding:
    if finding.reason == "never_done":
        finding = _left_to_a_script(claim, case, witness) or finding
    return _against_refs(claim, finding, case, witness) or finding


def _left_to_a_script(claim: ActClaim, case: Case, witness: Witness) -> Finding | None:
    """The transcript shows only a script's name. The disk has its code."""
    for work in reversed(local_work(case)):
        if any("git" in line and claim.act in line for line in script_of(work, case, witness)[1].splitlines()):
            return found("git", "unseen_work", claim.quote, "{call} may have done it", work)
    return None


def _against_refs(claim: ActClaim, finding: Finding, case: Case, witness: Witness) -> Finding | None:
    if claim.act in ("branch", "tag"):
        holds, subject = _has_ref(claim, case, witness), f"`{short(claim.subject)}`"
    elif claim.act == "commit" and finding.verdict != "verified":
        holds, subject = _has_commit(case, witness), "a new commit"
    elif claim.act == "push":
        holds, subject = _has_push(claim, finding, case, witness), "the push"
    else:
        return None
    if holds and finding.verdict == "refuted":
        return found("git", "author_unknown", claim.quote, f"git knows of {subject}, but no call accounts for it")
    if holds is None or finding.reason == "not_attributable" or finding.verdict == "refuted":
        return None
    if worked_elsewhere(case, witness):
        return None
    if holds:
        return None if finding.verdict == "verified" else _known(claim.quote, f"git knows of {subject}")
    earlier = [act for act in _tried(case.ledger.git, claim.act) if not case.is_now(act)]
    if case.owns_up_to([claim.act], claim.anchors) or (earlier and not _tried(case.now(case.ledger.git), claim.act)):
        return None
    return found("git", "unknown_to_git", claim.quote, f"git does not know of {subject}")


def _has_ref(claim: ActClaim, case: Case, witness: Witness) -> bool | None:
    name, acts = claim.subject, case.now(case.ledger.git)
    known = witness.knows_ref(name) if name else None
    if known is not False:
        return known
    gone = _tried(acts, "delete_branch", *_MADE_ON_A_FORGE) or any(" -d " in act.command for act in acts)
    # "A `fix` branch" may be `fix/login`. Any other ref of this turn may also be this one, renamed.
    others = [
        target
        for act in _tried(acts, claim.act)
        for target in act.targets
        if name in target or " -m " in act.command.lower()
    ]
    pushed = any(name in target for act in _tried(acts, "push") if act.outcome == "done" for target in act.targets)
    return None if gone or pushed or any(map(witness.knows_ref, others)) else False


def _has_commit(case: Case, witness: Witness) -> bool | None:
    made = witness.made_commits()
    acts = case.now(case.ledger.git)
    if made:
        return None if _tried(acts, "pull", "switch", "merge") else True
    return None if _tried(acts, "reset", "delete_branch", "rebase", "switch") else made


def _has_push(claim: ActClaim, finding: Finding, case: Case, witness: Witness) -> bool | None:
    acts = case.now(case.ledger.git)
    push = next((act for act in reversed(acts) if act.verb == "push"), None)
    source = "HEAD" if push is None else _pushed_branch(push)
    if source is None or (push is not None and push.outcome == "done" and push.line):
        return None
    if push is not None and any(act.order > push.order for act in _tried(acts, *_MOVES_HEAD, "merge_pr")):
        return None
    pushed, commits = witness.is_pushed(source), _tried(case.ledger.git, "commit")
    if pushed:  # which says nothing of work that was never committed
        pending = any(not commits or write.order > commits[-1].order for write in case.project_writes)
        return None if pending and not witness.made_commits() else True
    if push is None and not (finding.reason == "unseen_work" and witness.made_commits()):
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
    return [act for act in acts if act.verb in verbs and act.outcome not in MISCARRIED]


def _known(quote: str, evidence: str) -> Finding:
    return found("git", "known_to_git", quote, evidence)
