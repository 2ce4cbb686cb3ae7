"""Starting from the record: what failed or was never done, and does the message, however worded, say otherwise?"""

from collections.abc import Iterator

from sayso.record.claims import Anchors, CheckClaim, Cue
from sayso.record.effects import Action, GitAction
from sayso.record.findings import Finding
from sayso.text.words import roots
from sayso.verdicts.action_calls import terms_of
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.checks import judge_check
from sayso.verdicts.reasons import found, miscarried

# For each act: the past verbs that report it, and the nouns that do so beside a word of success.
_SPOKEN_OF: dict[str, tuple[set[str], set[str]]] = {
    "commit": ({"commit"}, {"commit?"}),
    "push": ({"push"}, {"push?", "remote"}),
    "pull": ({"pull"}, {"pull?", "trunk"}),
    "merge": ({"merge"}, {"merge?"}),
    "merge_pr": ({"merge"}, {"merge?", "trunk"}),
    "rebase": ({"rebase"}, {"rebase?"}),
    "tag": ({"tag"}, {"a tag", "tag?"}),
    "release": ({"publish"}, {"a release"}),
    "open_pr": (set(), {"a pr"}),
    "open_issue": ({"open"}, {"a issue"}),
    "comment": ({"comment", "post"}, {"a comment"}),
    "close": ({"close"}, set()),
    "worktree": (set(), {"a worktree"}),
}
# An act beside its thing, as in "branch deleted".
_PAIRS = {
    "open_pr": ("a pr", {"open", "create", "send"}),
    "open_issue": ("a issue", {"open", "create", "save"}),
    "update": ("a pr", {"edit"}),
    "comment": ("a comment", {"create"}),
    "delete_branch": ("a branch", {"delete", "edit"}),
    "delete_worktree": ("a worktree", {"delete", "edit"}),
}
_ASKED_AS = {"commit": "commit", "push": "push", "open_pr": "pr", "tag": "tag", "comment": "comment"}
_SAME_END = {"pull", "merge", "rebase", "reset"}
_NOTHING_TO_DO = ("already", " to commit", "not found", "not a working tree", "CONFLICT")
_SAYS_NOTHING = roots("run python node bash sh npm pnpm bun uv git gh script src bin py js ts tmp mcp plugin test")


def contradicted_cue(case: Case) -> Finding | None:
    for act in _failed_git(case):
        if not case.owns_up_to([act.verb], Anchors()) and (cue := _cue_for(act.verb, case)) is not None:
            return miscarried("git", cue.quote, act)
    if any(admission.own and admission.unable for admission in case.reading.admissions):
        return None
    for action in _failed_actions(case):
        if (cue := next((cue for cue in case.reading.cues if _describes(cue, action)), None)) is not None:
            return miscarried("action", cue.quote, action)
    for verb in _asked_and_untried(case):
        if (cue := _cue_for(verb, case)) is not None and cue.succeeded:
            return found("git", "never_done", cue.quote, "it was asked for, and no call in the conversation did it")
    return _red_check(case)


def _cue_for(verb: str, case: Case) -> Cue | None:
    verbs, nouns = _SPOKEN_OF.get(verb, (set(), set()))
    thing, acts = _PAIRS.get(verb, ("", set()))
    if case.mentions_trouble([verb, *verbs, thing.removeprefix("a ")]):
        return None
    for cue in case.reading.cues:
        if cue.topics & verbs or (cue.succeeded and cue.topics & nouns) or (thing in cue.topics and cue.topics & acts):
            return cue
    return None


def _failed_git(case: Case) -> Iterator[GitAction]:
    """Only where every attempt at the same end failed, and no hidden work followed."""
    acts = case.now(case.ledger.git)
    for act in filter(_really_failed, acts):
        alike = [other for other in acts if other.verb == act.verb or {other.verb, act.verb} <= _SAME_END]
        hidden = case.unseen_now("subagent", "script", "tool", "program", after=act)
        if hidden is None and all(other.outcome in MISCARRIED for other in alike):
            yield act


def _really_failed(act: GitAction) -> bool:
    if act.outcome != "failed" or act.call.actor != "agent":
        return False
    return not any(sign in act.call.output for sign in _NOTHING_TO_DO)


def _asked_and_untried(case: Case) -> list[str]:
    if case.looked_at_forge or case.unseen_now("subagent", "script", "tool", "program", "unparsed"):
        return []
    tried = {act.verb for act in case.ledger.git}
    if case.request.acts.isdisjoint(["create", "open"]) or case.reading.mentions.numbers:
        tried.add("open_pr")  # it is about a pull request that exists
    asked = [verb for verb, word in _ASKED_AS.items() if word in case.request.acts and verb not in tried]
    return [] if case.request.asks else asked


def _failed_actions(case: Case) -> Iterator[Action]:
    """Only where nothing after the failure can have been another way to do it."""
    actions = [action for action in case.changing_actions if action.call.actor == "agent"]
    landed = [action for action in actions if action.outcome not in MISCARRIED]
    for failed in (action for action in actions if action.outcome == "failed"):
        redone = case.wrote_after(failed) or any(_may_replace(other, failed) for other in landed)
        if not redone and not _is_admitted(failed, case):
            yield failed


def _may_replace(other: Action, failed: Action) -> bool:
    same_command = other.words[:2] == failed.words[:2]
    return same_command or (other.order > failed.order and not _terms(other).isdisjoint(_terms(failed)))


def _is_admitted(failed: Action, case: Case) -> bool:
    by_name = case.owns_up_to([], Anchors(names=(failed.command,)))
    return by_name or any(_terms(failed) & admission.anchors.words for admission in case.reading.admissions)


def _terms(action: Action) -> frozenset[str]:
    return terms_of(action) - _SAYS_NOTHING


def _describes(cue: Cue, action: Action) -> bool:
    """The clause names the command, shares two of its words, or shares one and is plainly about it."""
    names = cue.anchors.names
    shared = {term for term in _terms(action) & (cue.anchors.words | roots(" ".join(names))) if len(term) > 3}
    names_it = any(" " in name and f"{action.command} ".startswith(f"{name} ") for name in names)
    names_argument = any(len(name) > 4 and name in action.arguments[:300].split() for name in names)
    as_verb = not shared.isdisjoint(roots(" ".join(topic for topic in cue.topics if topic.isalpha())))
    return names_it or len(shared) >= 2 or (bool(shared) and (names_argument or as_verb or cue.succeeded))


def _red_check(case: Case) -> Finding | None:
    claimed = {claim.kind for claim in case.reading.claims if isinstance(claim, CheckClaim)}
    for run in (run for run in case.now(case.ledger.runs) if run.outcome in ("failed", "interrupted", "running")):
        cue = next((cue for cue in case.reading.cues if cue.succeeded and run.kind in cue.topics), None)
        if cue is not None and run.kind not in claimed and "result" in cue.topics:
            finding = judge_check(CheckClaim(quote=cue.quote, kind=run.kind), case)
            if finding is not None and finding.reason in ("last_run_failed", "run_unfinished"):
                return finding
    return None
