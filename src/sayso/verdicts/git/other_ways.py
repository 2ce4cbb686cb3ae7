"""What else may have done a git act: another git command, another client, a script or a subagent."""

from sayso.record.claims import GitClaim
from sayso.record.effects import Action, Effect, GitVerb, Unseen
from sayso.text.patterns import pattern
from sayso.text.words import word_set
from sayso.verdicts.facts import FAILED, Facts, is_program

# Commands that people also call by the claim's name.
STAND_INS: dict[GitVerb, tuple[GitVerb, ...]] = {
    "commit": ("cherry_pick", "revert", "merge", "rebase", "merge_pr"),
    "push": ("open_pr", "release", "delete_branch"),
    "pull": ("fetch", "merge", "rebase", "switch", "reset"),
    "merge": ("pull", "rebase", "cherry_pick", "push", "commit"),
    "merge_pr": ("push",),
    "rebase": ("pull", "cherry_pick", "reset", "merge"),
    "cherry_pick": ("commit", "rebase"),
    "tag": ("release",),
    "stage": ("commit", "reset", "merge", "stash"),
    "switch": ("worktree", "merge_pr", "pull", "reset", "push", "rebase", "merge", "commit", "branch"),
    "branch": ("push", "switch", "worktree"),
    "delete_branch": ("merge_pr", "push"),
    "open_pr": ("open_issue",),
    "open_issue": ("open_pr",),
    "update": ("push", "comment", "open_pr"),
    "comment": ("close", "update"),
    "close": ("merge_pr", "update", "push"),
}
# What the command, code or output of a script holds if it did the act.
_HINTS: dict[GitVerb, tuple[str, ...]] = {
    "commit": ("commit", "release", "version", "files changed", "file changed"),
    "push": ("push", "release", "publish", "deploy", " -> "),
    "tag": ("tag", "release", "version"),
    "open_pr": ("/pull", "pull request", "pull_request", " pr ", "merge_request"),
    "open_issue": ("issue",),
    "merge": ("merg",),
    "merge_pr": ("merg",),
    "comment": ("comment", "repl", "review"),
    "close": ("clos",),
    "rebase": ("rebas",),
    "update": ("push", "pull", " pr ", "issue", "ticket"),
}
_OTHER_CLIENTS = word_set("git gh glab jj gt sl hg svn p4 fossil but stg git-town git-spice tea hub yadm cz az")
_TO_TRUNK = pattern(r"\b(?:main|master|trunk|develop|dev)\b|git push\s*$")
_STATES = ("MERGED", '"merged', "\tmerged", "CLOSED", '"closed', "\tclosed")


def other_doer(claim: GitClaim, after: Effect | None, facts: Facts) -> Effect | None:
    """This turn's latest call, after the given one, that may have done the act in another way."""
    # A pull request can be opened for a branch whose last push failed.
    stand_ins = () if claim.needs_own_call or (claim.verb == "push" and after) else STAND_INS.get(claim.verb, ())
    effects: list[Effect] = [act for act in facts.now(facts.git) if act.verb in stand_ins and act.outcome not in FAILED]
    if claim.verb.startswith("merge"):  # a push merges only where it goes to the trunk
        effects = [
            act for act in effects if " push" not in act.command or _TO_TRUNK.search(f"{act.command} {act.line}")
        ]
    effects += [work for work in facts.hidden if _may_have_done(claim, work)]
    effects += [action for action in facts.changing_actions if _is_another_client(claim, action)]
    if claim.verb in ("merge", "merge_pr", "close"):
        shown = (look for look in facts.now(facts.looks) if look.on_forge)
        effects += [look for look in shown if any(state in look.call.output for state in _STATES)]
    if claim.verb in ("comment", "close") and not claim.terms.numbers:
        effects += facts.now(facts.writes)  # in a file, as in "closed the thread in the notes"
    later = (effect for effect in effects if after is None or effect.order > after.order)
    return max(later, key=lambda effect: effect.order, default=None)


def _may_have_done(claim: GitClaim, work: Unseen) -> bool:
    if work.what in ("subagent", "unparsed"):
        return True
    if claim.verb not in _HINTS or (work.what == "script" and work.command.startswith(("./", "sh ", "bash "))):
        return True
    return mentions(claim, work)


def mentions(claim: GitClaim, work: Unseen) -> bool:
    """Whether the command, code or output of hidden work holds any sign of the act."""
    # A program's or tool's long arguments are content, such as a comment. Beside git, the output is git's own.
    asked = work.command[:60] if work.what in ("program", "tool") else f"{work.command} {work.text[:4000]}"
    beside_git = work.what != "subagent" and "git " in str(work.call.arguments)[:4000] and "git " not in work.text
    said = f"{asked} {'' if beside_git else work.call.output[-4000:]}".lower()
    return work.what != "explorer" and any(hint in said for hint in _HINTS.get(claim.verb, (claim.verb,)))


def _is_another_client(claim: GitClaim, action: Action) -> bool:
    if action.outcome in FAILED:
        return False
    if not is_program(action):  # a forge's tool, which reaches no local repository
        return claim.verb in ("comment", "close", "update", "open_issue", "open_pr", "merge_pr")
    sets_version = action.words[1:2] == ("version",)  # `npm version` commits and tags
    return action.name in _OTHER_CLIENTS or sets_version or action.name in ("curl", "wget", "http", "xh")
