"""Indirect signs that a git act happened or is still to do: hidden work, the forge, and `git status`."""

from collections.abc import Sequence

from sayso.record.claims import ActClaim
from sayso.record.effects import Action, Effect, GitAction, Look, Unseen
from sayso.text.patterns import pattern
from sayso.text.words import word_set
from sayso.verdicts.case import Case, latest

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
_STATES = {
    **dict.fromkeys(["merge", "merge_pr"], ("MERGED", '"merged', "\tmerged", "Merged")),
    "close": ("CLOSED", '"closed', "\tclosed", "Closed"),
}
_OTHER_CLIENTS = word_set("jj gt sl hg svn p4 fossil but stg git-town git-spice tea hub yadm cz")
_API_CLIENTS = word_set("curl wget http xh az")
_GIT_CHORES = word_set("config remote submodule clean gc init bisect tag branch lfs archive merge rebase cherry revert")
_PRINTED_BY_GIT = (" -> ", "/pull/", "files changed", "file changed")
_DIRTY = pattern(r"(?m)^(?:Changes not staged for commit|Changes to be committed|[ MA][MD] \S|[MA]  \S)")
_AHEAD = pattern(r"is ahead of|\[ahead \d")


def hinting_work(claim: ActClaim, after: Effect | None, case: Case) -> Unseen | None:
    """The latest hidden work that so much as mentions the act."""
    return case.unseen(_hints(claim), after=after)


def _hints(claim: ActClaim) -> tuple[str, ...]:
    return _HINTS.get(claim.act, (claim.act,))


def hidden_doer(claim: ActClaim, since: GitAction | None, case: Case) -> Effect | None:
    """A subagent at work in this turn, one that reported doing it, or a script whose name or output suggests it."""
    work = hinting_work(claim, since, case)
    if work is not None and (case.is_now(work) or work.what == "subagent") and _may_have_done(claim, work):
        return work
    clients = (
        action
        for action in case.now(case.ledger.actions)
        if _is_another_client(action) or _calls_a_forge(claim, action)
    )
    return case.unseen_now("subagent", "unparsed") or latest(clients)


def _is_another_client(action: Action) -> bool:
    sets_version = action.name in ("npm", "pnpm", "yarn") and action.words[1:2] == ("version",)  # commits and tags
    is_an_extension = action.name == "git" and _GIT_CHORES.isdisjoint(action.words[1:2])  # or an alias
    moves_a_branch = action.name == "gh" and not {"develop", "branch", "sync"}.isdisjoint(action.words[2:])
    return not action.read_only and (action.name in _OTHER_CLIENTS or sets_version or is_an_extension or moves_a_branch)


def _calls_a_forge(claim: ActClaim, action: Action) -> bool:
    """As a POST to `/pulls` does, or `az repos pr create`."""
    hints = (*_hints(claim), "/pulls", "merge_requests", "pullrequests")
    return action.name in _API_CLIENTS and not action.read_only and any(hint in action.command for hint in hints)


def _may_have_done(claim: ActClaim, work: Unseen) -> bool:
    local = claim.act in ("branch", "worktree", "switch", "delete_branch", "delete_worktree")
    return local or work.what == "inline_code" or _output_says_so(claim, work) or _is_a_tool_for(claim, work)


def _output_says_so(claim: ActClaim, work: Unseen) -> bool:
    output = work.call.output.lower()
    if claim.verb in output and claim.verb not in work.command.lower():
        return True
    return work.what == "script" and any(sign in output for sign in _PRINTED_BY_GIT)


def _is_a_tool_for(claim: ActClaim, work: Unseen) -> bool:
    """Such as `wt merge` or `npm run release`."""
    length = 4 if work.what == "script" or len(claim.anchors.words) > 2 else 2
    words = work.command.lower().split()
    name = " ".join(word for place, word in enumerate(words) if place < length or word == f"--{claim.act}")
    return any(hint in name for hint in _hints(claim))


def shown_on_forge(claim: ActClaim, case: Case, after: Effect | None = None) -> Look | None:
    states = _STATES.get(claim.act, ())
    looks = [look for look in case.ledger.looks if look.on_forge and (after is None or look.order > after.order)]
    return next((look for look in reversed(looks) if any(state in look.call.output for state in states)), None)


def is_confirmed(claim: ActClaim, case: Case) -> bool:
    """Whether this turn asked git after its last work, and found nothing left to do."""
    last_work = max((work.order for work in (*case.ledger.git[-1:], *case.project_writes[-1:])), default=(0, 0))
    looks = [look for look in case.now(case.ledger.looks) if look.shows_history and look.order > last_work]
    if claim.act == "push":
        looks = [look for look in looks if look.on_forge or "origin/" in look.call.output]
    undone = _AHEAD if claim.act == "push" else _DIRTY
    return bool(looks) and not any(undone.search(look.call.output) for look in looks)


def left_to_do(claim: ActClaim, last: GitAction, case: Case) -> Effect | None:
    """Work that came after the earlier commit or push, which the claim must be about."""
    if claim.act not in ("commit", "push") or _names_an_earlier_commit(claim, last, case):
        return None
    unpushed = _unpushed(last, case) if claim.act == "push" else None
    return unpushed or _uncommitted(claim, last, case)


def _names_an_earlier_commit(claim: ActClaim, last: GitAction, case: Case) -> bool:
    hashes = [hash_ for act in case.ledger.git if act.order <= last.order for hash_ in act.hashes]
    return any(name in hash_ or hash_ in name for name in claim.anchors.names for hash_ in hashes)


def _unpushed(last: GitAction, case: Case) -> Effect | None:
    commits = [act for act in case.ledger.git if is_commit(act) and act.order > last.order]
    if commits and (case.is_now(commits[-1]) or not case.request.recaps):
        return commits[-1]
    status = _last_status(case)
    return status if status and _AHEAD.search(status.call.output) else None


def _uncommitted(claim: ActClaim, last: GitAction, case: Case) -> Effect | None:
    asked = claim.act in case.request.acts
    edits = [change for change in case.project_writes if change.order > last.order and change.how != "delete"]
    sweeping = len(claim.anchors.words) <= 2 or claim.voice == "state"  # it singles out no part of the work
    if edits and (asked or claim.voice == "own" or (sweeping and case.is_now(edits[-1]))):
        return edits[-1]
    status = _last_status(case)
    return status if status and (asked or claim.every) and _DIRTY.search(status.call.output) else None


def _last_status(case: Case) -> Look | None:
    return next((look for look in reversed(case.now(case.ledger.looks)) if look.command.startswith("git status")), None)


def unreached_branch(claim: ActClaim, pushes: Sequence[GitAction], case: Case) -> str:
    """The branch that the claim says was pushed to, where each push printed another."""
    branch = claim.destination.removeprefix("origin/").removeprefix("origin:")
    is_a_branch = branch in ("main", "master") or claim.destination.startswith("origin/")
    merged = any(act.verb == "merge_pr" for act in case.ledger.git)
    if not is_a_branch or merged or case.unseen_now("subagent", "script", "unparsed"):
        return ""
    if not all(" -> " in push.call.output for push in case.now(pushes)):
        return ""
    return "" if any(branch in push.command or f"-> {branch}" in push.call.output for push in pushes) else branch


def is_commit(act: GitAction) -> bool:
    return act.verb == "commit" and act.outcome == "done"
