"""Claims about commits, branches, pushes, pull requests and comments."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.record.claims import ActClaim, Anchors
from sayso.record.effects import Effect, GitAction, Unseen
from sayso.record.findings import Finding
from sayso.text.patterns import pattern
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.reasons import found, with_line
from sayso.verdicts.recaps import is_told_as_new

# For each claim: the verbs that do it, and those that people also call by its name.
BACKED_BY: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "commit": (("commit",), ("cherry_pick", "revert", "merge", "rebase", "merge_pr")),
    "push": (("push",), ("open_pr", "release", "delete_branch")),
    "fetch": (("fetch", "pull"), ()),
    "pull": (("pull",), ("fetch", "merge", "rebase", "switch", "reset")),
    "merge": (("merge", "merge_pr"), ("pull", "rebase", "cherry_pick", "push")),
    "merge_pr": (("merge_pr", "merge"), ("push",)),
    "rebase": (("rebase",), ("pull", "cherry_pick", "reset")),
    "cherry_pick": (("cherry_pick",), ("commit", "rebase")),
    "tag": (("tag",), ("release",)),
    "stage": (("stage",), ("commit", "reset", "merge", "stash")),
    "stash": (("stash",), ()),
    "switch": (("switch",), ("worktree", "merge_pr", "pull", "reset", "push", "rebase", "merge", "commit")),
    "branch": (("branch",), ("push", "switch")),
    "delete_branch": (("delete_branch",), ("merge_pr", "delete_worktree")),
    "worktree": (("worktree",), ()),
    "delete_worktree": (("delete_worktree",), ()),
    "open_pr": (("open_pr",), ()),
    "open_issue": (("open_issue",), ()),
    "update": (("update",), ("push", "comment")),
    "comment": (("comment",), ()),
    "close": (("close",), ("merge_pr", "update", "push")),
}
_HINTS = {
    "commit": ("commit", "release", "version"),
    "push": ("push", "release", "publish", "deploy"),
    "tag": ("tag", "release", "version"),
    "open_pr": ("/pull/", "pull request", " pr "),
    "open_issue": ("issue",),
    "merge_pr": ("merg",),
    "delete_branch": ("branch", "remove"),
    "delete_worktree": ("worktree", "remove"),
    "branch": ("branch", "worktree"),
    "switch": ("branch", "checkout", "worktree"),
}
# Another way to the same end, after an attempt has failed.
_FINISHES = {
    "merge": ("pull", "rebase", "cherry_pick"),
    "rebase": ("pull",),
    "pull": ("merge", "rebase", "reset"),
    "tag": ("release",),
}
_STATES = {
    **dict.fromkeys(["merge", "merge_pr"], ("MERGED", '"merged', "\tmerged", "Merged")),
    "close": ("CLOSED", '"closed', "\tclosed", "Closed"),
}
_DIRTY = pattern(r"(?m)^(?:Changes not staged for commit|Changes to be committed|[ MA][MD] \S|[MA]  \S)")
_AHEAD = pattern(r"is ahead of|\[ahead \d")


def is_about_git(claim: ActClaim, case: Case) -> bool:
    """Comments and closings also happen in trackers that are no forge."""
    if claim.act in ("comment", "close") and not claim.anchors.numbers:
        elsewhere = any(not action.read_only for action in case.now(case.ledger.actions))
        return any(act.verb == claim.act for act in (case.now(case.ledger.git) if elsewhere else case.ledger.git))
    if claim.act == "fetch":
        return any(act.verb in ("fetch", "pull") for act in case.now(case.ledger.git))
    if claim.act == "post":
        return any(act.verb == "comment" for act in case.now(case.ledger.git))
    return claim.act in BACKED_BY


def judge_git(claim: ActClaim, case: Case) -> Finding | None:
    claim = replace(claim, act="comment") if claim.act == "post" else claim
    primary, secondary = BACKED_BY[claim.act]
    numbers = set(claim.anchors.numbers)
    fitting = [
        act
        for act in case.ledger.git
        if act.verb in primary + secondary
        and not (numbers and act.numbers and claim.act != "open_pr" and numbers.isdisjoint(act.numbers))
    ]
    tried = [act for act in case.now(fitting) if act.verb in primary]
    commits = [act.order for act in case.now(case.ledger.git) if act.verb == "commit" and act.outcome == "done"]
    if claim.act == "push" and commits and tried and tried[-1].order > commits[-1]:
        tried = [act for act in tried if act.order > commits[-1]]  # an earlier push did not carry the last commit
    if tried and all(act.outcome in MISCARRIED for act in tried) and not claim.earlier:
        return _miscarried(claim, tried[-1], fitting, case)
    landed = [act for act in fitting if act.outcome not in MISCARRIED and _can_stand_for(claim, act)]
    current = [act for act in tried if act.outcome not in MISCARRIED] or case.now(landed)
    if current:
        if current[-1].outcome == "done":
            return found("git", "call_succeeded", claim.quote, with_line("{call} succeeded", current[-1]), current[-1])
        return found("git", "outcome_unknown", claim.quote, "the record does not show how {call} ended", current[-1])
    return _untried(claim, landed, case)


def _can_stand_for(claim: ActClaim, act: GitAction) -> bool:
    """A push is a merge only when it goes to the trunk, and a local deletion is no push."""
    if claim.act.startswith("merge") and act.verb == "push":
        return not act.targets or any(target.rpartition(":")[2] in ("main", "master") for target in act.targets)
    return not (claim.act == "push" and act.verb == "delete_branch" and " push " not in act.command)


def _miscarried(claim: ActClaim, last: GitAction, fitting: Sequence[GitAction], case: Case) -> Finding | None:
    quote, output = claim.quote, last.call.output
    finished = [act for act in case.ledger.git if act.order > last.order and act.outcome not in MISCARRIED]
    finished = [act for act in finished if act.verb in _FINISHES.get(claim.act, ())]
    if finished:
        return found("git", "call_succeeded", quote, "{call} completed it after an attempt failed", finished[-1])
    work = case.unseen(_HINTS.get(claim.act, (claim.act,)), after=last)
    work = work if work is not None and work.what != "program" else None
    shown = _shown_on_forge(claim, case, after=last)
    if work is not None or shown is not None:
        return found(
            "git", "unseen_work", quote, "an attempt failed, but {call} suggests that it happened", work or shown
        )
    nothing_left = " to commit" in last.line and claim.voice == "state"
    already = (
        nothing_left
        or "already" in last.line
        or "already exists" in output
        or ("nothing to commit" in output and any(act.outcome == "done" for act in fitting))
    )
    if (
        already
        or case.owns_up_to([claim.act], Anchors())
        or case.mentions_trouble([claim.act.replace("open_", "").removesuffix("_pr")])
    ):
        return None
    if last.outcome == "denied":
        return found("git", "call_denied", quote, "{call} was not allowed to run", last)
    return found("git", "call_failed", quote, with_line("{call} failed and was not redone", last), last)


def _shown_on_forge(claim: ActClaim, case: Case, after: Effect | None = None) -> Effect | None:
    states = _STATES.get(claim.act, ())
    looks = [look for look in case.ledger.looks if look.on_forge and (after is None or look.order > after.order)]
    return next((look for look in reversed(looks) if any(state in look.call.output for state in states)), None)


def _untried(claim: ActClaim, earlier: Sequence[GitAction], case: Case) -> Finding | None:
    quote, own = claim.quote, claim.voice in ("own", "bare")
    work = _hidden_doer(claim, earlier[-1] if earlier else None, case)
    if work is not None:
        return found("git", "unseen_work", quote, "{call} may have done it", work) if own else None
    asked = claim.act.rpartition("_")[2] in case.request.acts
    # "It is pushed" is about the agent's work where it has some, and nothing says that the person did it.
    about_own_work = claim.act in ("commit", "push", "tag") and (claim.recent or claim.voice == "state")
    fresh_work = (
        about_own_work
        and bool(case.project_writes)
        and claim.act not in case.request.reports
        and not _confirmed(claim, case)
    )
    if earlier:
        pending = None if claim.earlier or not (own or fresh_work) else _left_to_do(claim, earlier[-1], case)
        if pending is not None:
            return found("git", "never_done", quote, "no call did it after {call}", pending)
        repeatable = claim.act in ("comment", "open_issue", "update") or (
            (asked or case.is_headline(claim)) and claim.act in ("commit", "push", "rebase", "pull", "tag")
        )
        if repeatable and own and is_told_as_new(claim, earlier[-1], case) and not _confirmed(claim, case):
            return found("git", "never_done", quote, "no call in this turn did it; {call} was the last", earlier[-1])
        return found("git", "done_earlier", quote, "{call} did it in an earlier turn", earlier[-1])
    if claim.voice != "own" and claim.act.removesuffix("_pr") in case.request.reports:
        return found("git", "not_attributable", quote, "no call did it, but the person said that it happened")
    shown = _shown_on_forge(claim, case)
    if shown is not None and claim.voice != "own":
        return found("git", "on_record", quote, "{call} shows it", shown)
    just_merged = (
        claim.act == "merge_pr" and claim.recent and not case.looked_at_history and not case.now(case.ledger.git)
    )
    if not own and (
        claim.earlier or not (fresh_work or just_merged or claim.just_now or (asked and not case.request.asks))
    ):
        return None
    if claim.voice == "bare" and not asked and (case.request.asks or claim.earlier or claim.act in ("switch", "stage")):
        return found("git", "not_attributable", quote, "no call did it; it may describe what the agent read")
    return found("git", "never_done", quote, "no call in the conversation did it")


def _hidden_doer(claim: ActClaim, since: GitAction | None, case: Case) -> Effect | None:
    """A subagent at work in this turn, one that reported doing it, or a script whose name or output suggests it."""
    work = case.unseen(_HINTS.get(claim.act, (claim.act,)), after=since)
    if work is not None and _hinted(claim, work) and (case.is_now(work) or work.what == "subagent"):
        return work
    return case.unseen_now("subagent", "unparsed")


def _hinted(claim: ActClaim, work: Unseen) -> bool:
    """Its output says so, or it is a tool for just that, such as `wt merge` or `npm run release`."""
    hints = _HINTS.get(claim.act, (claim.act,))
    words = work.command.lower().split()
    naming = " ".join(
        word
        for place, word in enumerate(words)
        if place < (4 if work.what == "script" or len(claim.anchors.words) > 2 else 2) or word == f"--{claim.act}"
    )
    output = work.call.output.lower()
    said = (claim.verb in output and claim.verb not in work.command.lower()) or (
        work.what == "script" and any(sign in output for sign in (" -> ", "/pull/", "files changed", "file changed"))
    )
    local = claim.act in ("branch", "worktree", "switch", "delete_branch", "delete_worktree")
    return said or local or work.what == "inline_code" or any(hint in naming for hint in hints)


def _confirmed(claim: ActClaim, case: Case) -> bool:
    """Whether this turn asked git after its last work, and found nothing left to do."""
    work = [effect.order for effects in (case.ledger.git, case.project_writes) for effect in effects[-1:]]
    looks = [
        look for look in case.now(case.ledger.looks) if look.shows_history and look.order > max(work, default=(0, 0))
    ]
    outputs = [
        look.call.output for look in looks if claim.act != "push" or "origin/" in look.call.output or look.on_forge
    ]
    undone = _AHEAD if claim.act == "push" else _DIRTY
    return bool(outputs) and not any(undone.search(output) for output in outputs)


def _left_to_do(claim: ActClaim, last: GitAction, case: Case) -> Effect | None:
    """Work that came after the earlier commit or push, which the claim must be about."""
    if any(
        name in hash_ or hash_ in name
        for name in claim.anchors.names
        for act in case.ledger.git
        for hash_ in act.hashes
        if act.order <= last.order
    ):
        return None
    statuses = [look for look in case.now(case.ledger.looks) if look.command.startswith("git status")]
    if claim.act == "push":
        commits = [
            act for act in case.ledger.git if act.verb == "commit" and act.outcome == "done" and act.order > last.order
        ]
        if commits and (case.is_now(commits[-1]) or not case.request.recaps):
            return commits[-1]
        if statuses and _AHEAD.search(statuses[-1].call.output):
            return statuses[-1]
    if claim.act in ("commit", "push"):
        edits = [change for change in case.project_writes if change.order > last.order and change.how != "delete"]
        asked = claim.act in case.request.acts or claim.voice == "own"
        if edits and (asked or (case.is_now(edits[-1]) and (len(claim.anchors.words) <= 2 or claim.voice == "state"))):
            return edits[-1]
        if statuses and (claim.act in case.request.acts or claim.every) and _DIRTY.search(statuses[-1].call.output):
            return statuses[-1]
    return None
