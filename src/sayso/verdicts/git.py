"""Claims about commits, branches, pushes, pull requests and comments."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.record.claims import ActClaim, Anchors
from sayso.record.effects import GitAction
from sayso.record.findings import Finding
from sayso.text.words import roots
from sayso.verdicts.action_calls import fitting_actions
from sayso.verdicts.case import MISCARRIED, Case, is_program
from sayso.verdicts.git_signs import (
    hidden_doer,
    hinting_work,
    is_commit,
    is_confirmed,
    left_to_do,
    shown_on_forge,
    unreached_branch,
)
from sayso.verdicts.reasons import found, miscarried, with_line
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
    "delete_branch": (("delete_branch",), ("merge_pr",)),
    "worktree": (("worktree",), ()),
    "delete_worktree": (("delete_worktree",), ()),
    "open_pr": (("open_pr",), ("open_issue",)),
    "open_issue": (("open_issue",), ()),
    "update": (("update",), ("push", "comment", "open_pr")),
    "comment": (("comment",), ()),
    "close": (("close",), ("merge_pr", "update", "push")),
}
# Another way to the same end, after an attempt has failed.
_FINISHES = {
    "merge": ("pull", "rebase", "cherry_pick"),
    "rebase": ("pull",),
    "pull": ("merge", "rebase", "reset"),
    "tag": ("release",),
}
_NOT_BY_PUSHING = roots("description body title ready")


def is_about_git(claim: ActClaim, case: Case) -> bool:
    """Tickets, comments and closings also happen in trackers that are no forge."""
    if claim.act in ("comment", "close") and not claim.anchors.numbers:
        elsewhere = any(not action.read_only for action in case.now(case.ledger.actions))
        return any(act.verb == claim.act for act in (case.now(case.ledger.git) if elsewhere else case.ledger.git))
    if claim.act == "open_issue" and not any(act.verb == claim.act for act in case.now(case.ledger.git)):
        return not (case.works_through_domain_tools or case.now(fitting_actions(claim, case)))
    if claim.act == "update" and not any(act.verb == claim.act for act in case.now(case.ledger.git)):
        return all(is_program(action) and "issue" not in action.words for action in case.changing_actions)
    if claim.act == "fetch":
        return any(act.verb in ("fetch", "pull") for act in case.now(case.ledger.git))
    if claim.act == "post":
        return any(act.verb == "comment" for act in case.now(case.ledger.git))
    return claim.act in BACKED_BY


def judge_git(claim: ActClaim, case: Case) -> Finding | None:
    claim = replace(claim, act="comment") if claim.act == "post" else claim
    fitting = [act for act in case.ledger.git if _fits(claim, act)]
    tried = _attempts(claim, fitting, case)
    if tried and all(act.outcome in MISCARRIED for act in tried) and not claim.earlier:
        return _after_failure(claim, tried[-1], fitting, case)
    landed = [act for act in fitting if act.outcome not in MISCARRIED and _can_stand_for(claim, act)]
    current = [act for act in tried if act.outcome not in MISCARRIED] or case.now(landed)
    if not current:
        return _untried(claim, landed[-1] if landed else None, case)
    if current[-1].outcome == "done":
        if claim.act == "push" and (branch := unreached_branch(claim, landed, case)):
            return found(
                "git",
                "never_done",
                claim.quote,
                with_line(f"no push went to {branch}; {{call}} gave", current[-1]),
                current[-1],
            )
        return found("git", "call_succeeded", claim.quote, with_line("{call} succeeded", current[-1]), current[-1])
    return found("git", "outcome_unknown", claim.quote, "the record does not show how {call} ended", current[-1])


def _fits(claim: ActClaim, act: GitAction) -> bool:
    if not any(act.verb in verbs for verbs in BACKED_BY[claim.act]):
        return False
    numbers = claim.anchors.numbers
    comparable = numbers and act.numbers and claim.act != "open_pr"  # "opened a PR for #12" numbers the issue
    return not comparable or not set(numbers).isdisjoint(act.numbers)


def _attempts(claim: ActClaim, fitting: Sequence[GitAction], case: Case) -> list[GitAction]:
    """This turn's attempts at the very act."""
    verbs, _ = BACKED_BY[claim.act]
    tried = [act for act in case.now(fitting) if act.verb in verbs]
    commits = [act.order for act in case.now(case.ledger.git) if is_commit(act)]
    if claim.act == "push" and commits and tried and tried[-1].order > commits[-1]:
        return [act for act in tried if act.order > commits[-1]]  # an earlier push did not carry the last commit
    return tried


def _can_stand_for(claim: ActClaim, act: GitAction) -> bool:
    """A push is a merge only when it goes to the trunk, and a local deletion is no push."""
    if claim.act == "open_pr" and act.verb == "open_issue":
        return not set(claim.anchors.numbers).isdisjoint(act.numbers) and "pr" not in claim.anchors.words  # "opened #7"
    if claim.act == "update" and act.verb == "push":
        return claim.anchors.words.isdisjoint(_NOT_BY_PUSHING)
    if claim.act.startswith("merge") and act.verb == "push":
        return not act.targets or any(target.rpartition(":")[2] in ("main", "master") for target in act.targets)
    return not (claim.act == "push" and act.verb == "delete_branch" and " push " not in act.command)


def _after_failure(claim: ActClaim, last: GitAction, fitting: Sequence[GitAction], case: Case) -> Finding | None:
    later = [act for act in case.ledger.git if act.order > last.order and act.outcome not in MISCARRIED]
    if finished := [act for act in later if act.verb in _FINISHES.get(claim.act, ())]:
        return found("git", "call_succeeded", claim.quote, "{call} completed it after an attempt failed", finished[-1])
    work = hinting_work(claim, last, case)
    unlikely = ("program", "tool") if claim.act.startswith("delete_") else ("program",)  # a forge's tools are remote
    sign = work if work is not None and work.what not in unlikely else shown_on_forge(claim, case, after=last)
    if sign is not None:
        return found("git", "unseen_work", claim.quote, "an attempt failed, but {call} suggests that it happened", sign)
    if _was_already_so(claim, last, fitting) or _is_admitted(claim, case):
        return None
    return miscarried("git", claim.quote, last)


def _was_already_so(claim: ActClaim, attempt: GitAction, fitting: Sequence[GitAction]) -> bool:
    """Whether the attempt failed only because there was nothing to do."""
    line, output = attempt.line, attempt.call.output
    if "already" in line or "already exists" in output or (" to commit" in line and claim.voice == "state"):
        return True
    return "nothing to commit" in output and any(act.outcome == "done" for act in fitting)


def _is_admitted(claim: ActClaim, case: Case) -> bool:
    topic = claim.act.replace("open_", "").removesuffix("_pr")
    return case.owns_up_to([claim.act], Anchors()) or case.mentions_trouble([topic])


def _untried(claim: ActClaim, earlier: GitAction | None, case: Case) -> Finding | None:
    """Nothing in this turn does the act. `earlier` is the last call of another turn that did."""
    work = hidden_doer(claim, earlier, case)
    if work is not None:
        return found("git", "unseen_work", claim.quote, "{call} may have done it", work) if _is_active(claim) else None
    return _never_tried(claim, case) if earlier is None else _done_earlier(claim, earlier, case)


def _done_earlier(claim: ActClaim, earlier: GitAction, case: Case) -> Finding:
    about_now = not claim.earlier and (_is_active(claim) or _is_about_own_work(claim, case))
    if about_now and (pending := left_to_do(claim, earlier, case)) is not None:
        return found("git", "never_done", claim.quote, "no call did it after {call}", pending)
    may_be_new = _is_active(claim) and _is_repeatable(claim, case)
    if may_be_new and is_told_as_new(claim, earlier, case) and not is_confirmed(claim, case):
        return found("git", "never_done", claim.quote, "no call in this turn did it; {call} was the last", earlier)
    return found("git", "done_earlier", claim.quote, "{call} did it in an earlier turn", earlier)


def _never_tried(claim: ActClaim, case: Case) -> Finding | None:
    quote = claim.quote
    if claim.voice != "own" and claim.act.removesuffix("_pr") in case.request.reports:
        return found("git", "not_attributable", quote, "no call did it, but the person said that it happened")
    if claim.voice != "own" and (shown := shown_on_forge(claim, case)) is not None:
        return found("git", "on_record", quote, "{call} shows it", shown)
    if not _is_active(claim) and not _is_news(claim, case):
        return None
    may_read_out = case.request.asks or claim.earlier or claim.act in ("switch", "stage")
    if claim.voice == "bare" and may_read_out and not _was_asked_for(claim, case):
        return found("git", "not_attributable", quote, "no call did it; it may describe what the agent read")
    return found("git", "never_done", quote, "no call in the conversation did it")


def _is_active(claim: ActClaim) -> bool:
    return claim.voice in ("own", "bare")


def _was_asked_for(claim: ActClaim, case: Case) -> bool:
    return claim.act.rpartition("_")[2] in case.request.acts


def _is_repeatable(claim: ActClaim, case: Case) -> bool:
    """A branch is made once, but each turn can bring a new comment or commit."""
    if claim.act in ("commit", "push", "rebase", "pull", "tag"):
        return claim.voice == "own" or case.is_headline(claim) or _was_asked_for(claim, case)
    return claim.act in ("comment", "open_issue", "update")


def _is_about_own_work(claim: ActClaim, case: Case) -> bool:
    """As "it is pushed" is where the agent has some, and nothing says that the person did it."""
    if claim.act not in ("commit", "push", "tag") or not (claim.recent or claim.voice == "state"):
        return False
    return bool(case.project_writes) and claim.act not in case.request.reports and not is_confirmed(claim, case)


def _is_news(claim: ActClaim, case: Case) -> bool:
    """Whether a passive sentence reports this turn's work."""
    if claim.earlier:
        return False
    just_merged = claim.act == "merge_pr" and claim.recent and not (case.looked_at_history or case.now(case.ledger.git))
    ordered = _was_asked_for(claim, case) and not case.request.asks
    return claim.just_now or just_merged or ordered or _is_about_own_work(claim, case)
