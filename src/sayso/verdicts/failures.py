"""Starting from the record: what failed for good in this turn, and does the message speak of it as done?"""

from collections.abc import Iterator

from sayso.record.claims import Anchors, Cue
from sayso.record.effects import Action, GitAction
from sayso.record.findings import Finding
from sayso.text.words import roots
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.reasons import found, with_line

# Each set of topics, all in one clause, reports the act as done.
_REPORTED_BY: dict[str, tuple[set[str], ...]] = {
    "commit": ({"commit"},),
    "push": ({"push"},),
    "pull": ({"pull"},),
    "merge": ({"merge"},),
    "rebase": ({"rebase"},),
    "open_pr": ({"pr", "open"}, {"pr", "create"}),
    "open_issue": ({"issue", "open"}, {"issue", "create"}),
    "update": ({"pr", "edit"}, {"issue", "edit"}),
    "comment": ({"comment"}, {"post"}),
    "close": ({"close"},),
    "release": ({"publish"},),
    "delete_branch": ({"branch", "delete"}, {"branch", "edit"}),
    "delete_worktree": ({"worktree", "delete"}, {"worktree", "edit"}),
}
_SAYS_NOTHING = roots(
    "run python node bash sh npm pnpm bun uv git gh script scripts src bin py js ts tmp mcp plugin test"
)


def unowned_failure(case: Case) -> Finding | None:
    if any(admission.own for admission in case.reading.admissions):
        return None
    for act in _failed_git(case):
        cue = next((cue for cue in case.reading.cues if _reports(cue, act)), None)
        if cue is not None:
            return found("git", "call_failed", cue.quote, with_line("{call} failed and was not redone", act), act)
    for action in _failed_actions(case):
        cue = next((cue for cue in case.reading.cues if _describes(cue, action)), None)
        if cue is not None:
            return found(
                "action", "call_failed", cue.quote, with_line("{call} failed and was not redone", action), action
            )
    return None


def _failed_git(case: Case) -> Iterator[GitAction]:
    acts = case.now(case.ledger.git)
    for act in acts:
        same = [
            other
            for other in acts
            if other.verb == act.verb or {other.verb, act.verb} <= {"pull", "merge", "rebase", "reset"}
        ]
        harmless = any(
            sign in act.call.output for sign in ("already", " to commit", "not found", "not a working tree", "CONFLICT")
        )
        if (
            act.outcome == "failed"
            and act.call.actor == "agent"
            and not harmless
            and all(other.outcome in MISCARRIED for other in same)
        ):
            if case.unseen_now(
                "subagent", "script", "tool", "program", after=act
            ) is None and not case.mentions_trouble([act.verb]):
                yield act


def _reports(cue: Cue, act: GitAction) -> bool:
    synced = (
        act.verb == "pull"
        and not cue.anchors.words.isdisjoint(["main", "mast"])
        and not cue.anchors.words.isdisjoint(["dat", "updat", "sync"])
    )
    return synced or any(topics <= cue.topics for topics in _REPORTED_BY.get(act.verb, ()))


def _failed_actions(case: Case) -> Iterator[Action]:
    """Only the last word of a turn's work: anything after a failure may have been another way to do it."""
    actions = [
        action for action in case.now(case.ledger.actions) if not action.read_only and action.call.actor == "agent"
    ]
    for action in actions:
        others = [other for other in actions if other.outcome not in MISCARRIED]
        redone = any(
            other.words[:2] == action.words[:2] or (other.order > action.order and _terms(other) & _terms(action))
            for other in others
        )
        by_hand = any(write.order > action.order for write in case.now(case.project_writes))
        if action.outcome == "failed" and not (
            redone or by_hand or case.owns_up_to([], Anchors(names=(action.command,)))
        ):
            yield action


def _terms(action: Action) -> frozenset[str]:
    flags = [word for word in action.command.split()[:8] if word.startswith("--")]
    return roots(" ".join([*action.words, *flags])) - _SAYS_NOTHING


def _describes(cue: Cue, action: Action) -> bool:
    """The clause uses the command's own verb, or two of its words, or names its argument."""
    terms = _terms(action)
    said = cue.anchors.words | roots(" ".join(cue.anchors.names))
    shared = {term for term in terms & said if len(term) > 3}
    names_argument = any(len(name) > 4 and name in action.arguments[:300].split() for name in cue.anchors.names)
    names_it = any(" " in name and f"{action.command} ".startswith(f"{name} ") for name in cue.anchors.names)
    return (
        names_it
        or len(shared) >= 2
        or (bool(shared) and (names_argument or not shared.isdisjoint(roots(" ".join(cue.topics)))))
    )
