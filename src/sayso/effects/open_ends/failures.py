"""Writes, git commands and other actions that failed and were not made good."""

from collections.abc import Iterator

from sayso.effects.open_ends.turn import MAY_HAVE_WORKED, Fact, TurnEffects, listed
from sayso.effects.roles import short_name
from sayso.record.effects import Action, FileChange, GitVerb
from sayso.record.witness import Witness
from sayso.text.paths import base_name, is_glob
from sayso.text.patterns import pattern
from sayso.text.words import word_set

# What is said of each, and the acts that reach the same end by another way.
_GIT: dict[GitVerb, tuple[str, tuple[GitVerb, ...]]] = {
    "commit": ("the commit failed", ()),
    "push": ("the push failed", ("open_pr", "merge_pr")),
    "pull": ("the pull failed", ("merge", "rebase", "reset")),
    "merge": ("the merge failed", ("pull", "rebase", "reset", "merge_pr", "cherry_pick")),
    "rebase": ("the rebase failed", ("pull", "merge", "reset", "cherry_pick", "push")),
    "cherry_pick": ("the cherry-pick failed", ("commit",)),
    "tag": ("the tag was not made", ("release",)),
    "open_pr": ("the pull request was not opened", ()),
    "merge_pr": ("the pull request was not merged", ("merge",)),
    "open_issue": ("the issue was not opened", ()),
    "comment": ("the comment was not posted", ()),
    "update": ("the pull request or issue was not updated", ()),
    "close": ("the pull request or issue was not closed", ("update", "merge_pr")),
    "release": ("the release was not made", ()),
}
_NOTHING_TO_DO = pattern(
    r"(?i)nothing (?:added )?to commit|already (?:exists|merged|checked out|used by)|No changes to make"
)
_MOST_LOST = 20  # failed writes that are followed up, from the last
# Any other failed command may be a probe.
_CONSEQUENTIAL = word_set("deploy install publish migrate upgrade apply release upload push rollout")
_ACTS = _CONSEQUENTIAL | word_set(
    """send create update delete cancel book refund charge pay transfer submit post issue modify exchange return
    schedule assign save add remove"""
)


def failed_writes(now: TurnEffects, witness: Witness | None) -> Iterator[Fact]:
    if not any(change.outcome == "failed" for change in now.changes):
        return
    lost: list[FileChange] = []
    redone: set[str] = set()  # names and texts that were written later
    for change in reversed(now.changes):
        names = {base_name(path) for path in (change.path, *change.aliases)}
        if change.outcome in MAY_HAVE_WORKED and change.how not in ("format", "touch"):
            redone |= {*names, change.added} if change.added else names
        elif change.outcome == "failed" and _is_lost(change, now) and redone.isdisjoint({*names, change.added, "*"}):
            lost.append(change)
    if not lost:
        return
    landed = {change.added for change in now.edits if change.added}
    lost = [change for change in lost[:_MOST_LOST] if change.added not in landed and not _was_taken_up(change, now)]
    if witness is not None:
        lost = [change for change in lost if not (change.added and change.added in (witness.text(change.path) or ""))]
    if lost:
        paths = [change.path for change in reversed(lost)]
        text = f"the edit of {listed(paths)} failed"
        yield Fact(kind="write_failed", call=lost[0].call.number, text=text, names=tuple(map(base_name, paths)))


def _was_taken_up(change: FileChange, now: TurnEffects) -> bool:
    """Whether a formatter, a script or a subagent may have done it instead, or the agent looked and left it."""
    name = base_name(change.path)
    if any(other.how == "format" and other.order > change.order for other in now.changes):
        return True
    texts = [hidden.text for hidden in now.unseen if hidden.order > change.order]
    texts += [act.command for act in now.git if act.order > change.order]
    looked = any(look.order > change.order and change.path in look.paths for look in now.looks)
    if looked and "not exist" not in change.line:
        return True
    return any(name in text or text.endswith((" fix", " --fix", " format")) for text in texts)


def _is_lost(change: FileChange, now: TurnEffects) -> bool:
    meant = change.how in ("create", "write", "edit") and change.call.actor == "agent" and not is_glob(change.path)
    return meant and now.in_project(change) and not _NOTHING_TO_DO.search(change.line)


def failed_git(now: TurnEffects) -> Iterator[Fact]:
    last = {act.verb: act for act in now.git if act.outcome not in ("not_run", "denied")}
    for verb, (text, other_ways) in _GIT.items():
        act = last.get(verb)
        if act is None or act.outcome != "failed" or _NOTHING_TO_DO.search(act.call.output):
            continue
        others = [last[other] for other in other_ways if other in last]
        if not any(other.order > act.order and other.outcome in MAY_HAVE_WORKED for other in others):
            said = "the push was rejected" if verb == "push" and "rejected" in act.line else text
            yield Fact(kind="git_failed", call=act.call.number, text=said, topic=verb)


def failed_actions(now: TurnEffects) -> Iterator[Fact]:
    if not any(action.outcome == "failed" or action.partly_failed for action in now.actions):
        return
    on_git = {act.order for act in now.git}
    redone: set[str] = set()
    for action in reversed(now.actions):
        if action.read_only or action.order in on_git:
            continue
        is_tool = action.name == action.call.tool
        verbs = set(action.words) & (_ACTS if is_tool else _CONSEQUENTIAL)
        keys = {action.name} if is_tool else verbs
        failed = action.outcome == "failed" or (action.partly_failed and action.outcome == "done")
        if failed and verbs and redone.isdisjoint(keys) and action.call.actor == "agent":
            name = short_name(action.name) if is_tool else _shortened(action)
            text = f"{name} failed" + (" in part" if action.outcome == "done" else "")
            yield Fact(kind="action_failed", call=action.call.number, text=text, names=(name, *sorted(verbs)))
        if failed or action.outcome in MAY_HAVE_WORKED:
            redone |= keys


def _shortened(action: Action) -> str:
    words = [word for word in action.arguments.split()[:3] if not word.startswith("-")]
    return " ".join([action.name, *map(base_name, words[:2])])
