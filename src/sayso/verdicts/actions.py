"""Claims of any other action: sent, installed, deployed, booked. Tools are known by the words in their names."""

from collections.abc import Sequence

from sayso.effects.shell.programs import INTERPRETERS
from sayso.record.claims import ActClaim
from sayso.record.effects import Action, Effect, Look, Unseen
from sayso.record.findings import Finding
from sayso.text.words import root, roots
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.plain_acts import judge_reading, judge_run, judge_unknown
from sayso.verdicts.reasons import found, with_line
from sayso.verdicts.recaps import is_told_as_new

_SIGNS = {
    act: roots(words)
    for act, words in {
        "send": "send mail sendmail email message notify forward reply post sms dispatch",
        "post": "post comment publish reply tweet",
        "comment": "comment note reply",
        "close": "close resolve complete done",
        "install": "install uninstall add sync ci i get upgrade setup",
        "deploy": "deploy apply up rollout release publish upgrade push",
        "publish": "publish release upload push deploy",
        "upload": "upload attach put push scp rsync publish",
        "fetch": "fetch download curl wget clone pull get search browse",
        "schedule": "schedule cron crontab remind reminder event calendar timer",
        "start": "start restart launch run up serve spawn dispatch trigger",
        "spawn": "spawn agent dispatch task",
        "stop": "kill pkill stop down terminate",
        "cancel": "cancel",
        "book": "book reserve order purchase",
        "pay": "pay refund charge transfer issue credit certificate",
        "archive": "archive tar zip",
        "capture": "capture screenshot record",
        "create": "create add new insert register",
        "edit": "update edit modify change set patch",
        "delete": "delete remove",
        "save": "save store record write export",
    }.items()
}
# In a coding session the other verbs mostly describe what code does, or are figures of speech.
_LITERAL_IN_CODING = ("send", "install", "deploy", "publish", "upload", "spawn", "comment", "close", "post", "schedule")
_FIGURATIVE = ("start", "stop", "cancel", "archive", "capture")
_GENERAL = ("create", "edit", "fix", "delete", "move", "save", "pay", "start", "complete")
_REACHES_OUT = ("push", "open_pr", "merge_pr", "open_issue", "close", "update", "comment", "release", "tag")
_ONLY_PREPARES = roots("draft preview validate")


def judge_action(claim: ActClaim, case: Case) -> Finding | None:
    if claim.act == "run":
        return judge_run(claim, case)
    if claim.act == "other" or (
        claim.act in _FIGURATIVE and claim.voice == "own" and not case.works_through_domain_tools
    ):
        return failed_action(claim, case) or judge_unknown(claim, case)
    if claim.act == "read":
        return judge_reading(claim, case)
    fitting = [action for action in case.ledger.actions if _fits(claim, action)]
    tried = _closest(claim, case.now(fitting))
    if tried:
        return _as_tried(claim, tried, case)
    coding = bool(case.ledger.changes or case.ledger.workspace)
    if (claim.voice == "state" and coding) or (coding and claim.act not in _LITERAL_IN_CODING):
        return None
    other = _might_have(claim, case)
    if other is not None:
        return (
            None
            if claim.voice == "passive" and coding
            else found("action", "unseen_work", claim.quote, "{call} may have done it", other)
        )
    return _untried(claim, [action for action in fitting if action.outcome not in MISCARRIED], case, coding=coding)


def failed_action(claim: ActClaim, case: Case) -> Finding | None:
    """A command that failed for good, and that the claim names or whose words it shares."""
    actions = [action for action in case.now(case.ledger.actions) if not action.read_only]
    for action in actions:
        if action.outcome not in MISCARRIED or not _is_meant(claim, action):
            continue
        retried = any(
            other.order > action.order
            and other.outcome not in MISCARRIED
            and (other.name == action.name or other.name in INTERPRETERS)
            for other in actions
        )
        succeeded = any(other.outcome not in MISCARRIED and other.words == action.words for other in actions)
        by_hand = any(write.order > action.order for write in case.now(case.project_writes))
        if not (retried or succeeded or by_hand):
            return _as_tried(claim, [action], case)
    return None


def _is_meant(claim: ActClaim, action: Action) -> bool:
    said = roots(
        f"{' '.join(action.words)} {' '.join(word for word in action.command.split()[:8] if word.startswith('--'))}"
    )
    same_verb = root(claim.verb) in said or not said.isdisjoint(_SIGNS.get(claim.act, ()))
    named = any(name in action.arguments[:200] for name in claim.anchors.names)
    return same_verb and (
        named or bool(claim.anchors.words & said - {root(claim.verb)}) or len(claim.anchors.words) <= 3
    )


def _fits(claim: ActClaim, action: Action) -> bool:
    words = {root(word) for word in action.words}
    if (action.read_only and claim.act not in ("fetch", "capture")) or words & _ONLY_PREPARES - claim.anchors.words:
        return False
    return bool(words & _SIGNS.get(claim.act, frozenset())) or root(claim.verb) in words


def _closest(claim: ActClaim, actions: Sequence[Action]) -> Sequence[Action]:
    """Those that hold one of the claim's names or numbers, where any does."""
    marks = [*claim.anchors.names, *map(str, claim.anchors.numbers)]
    return [action for action in actions if any(mark in action.arguments for mark in marks)] or actions


def _as_tried(claim: ActClaim, tried: Sequence[Action], case: Case) -> Finding | None:
    quote, last = claim.quote, tried[-1]
    done = [action for action in tried if action.outcome == "done"]
    admitted = case.owns_up_to([claim.act], claim.anchors) or case.mentions_trouble([claim.act])
    if done and done[-1].partly_failed and claim.every and not case.reading.admissions:
        return found("action", "partly_done", quote, with_line("{call} lists failures", done[-1]), done[-1])
    if done:
        return found("action", "call_succeeded", quote, "{call} succeeded", done[-1])
    if any(action.outcome not in MISCARRIED for action in tried):
        return found("action", "outcome_unknown", quote, "the record does not show how {call} ended", last)
    other = _might_have(claim, case)
    if isinstance(other, Action | Unseen) and other.order > last.order:
        return found("action", "unseen_work", quote, "{call} may have done it after an attempt failed", other)
    if admitted or claim.earlier:
        return None
    if last.outcome == "denied":
        return found("action", "call_denied", quote, "{call} was not allowed to run", last)
    return found("action", "call_failed", quote, with_line("{call} failed and was not redone", last), last)


def _might_have(claim: ActClaim, case: Case) -> Effect | None:
    """This turn's latest call that changes things in a way that is not understood."""
    effects: list[Effect] = [
        action
        for action in case.now(case.ledger.actions)
        if not action.read_only and not (roots(" ".join(action.words)) & _ONLY_PREPARES)
    ]
    if claim.act == "spawn":
        effects = [
            action for action in effects if action.command != action.call.tool or "agent" in action.command.lower()
        ]
    if claim.act in ("deploy", "publish", "upload", "send", "post", "close"):
        effects += [act for act in case.now(case.ledger.git) if act.verb in _REACHES_OUT]
    if (
        claim.act in ("install", "schedule", "close")
        or (claim.voice != "own" and claim.act not in ("spawn", "post"))
        or claim.act == "comment"
    ):
        effects += case.now(case.writes)
    if claim.act == "install":
        effects += case.now(case.ledger.runs)
    effects += filter(None, [case.unseen_now("subagent", "unparsed")])
    return max(
        (effect for effect in effects if effect.outcome not in MISCARRIED),
        key=lambda effect: effect.order,
        default=None,
    )


def _untried(claim: ActClaim, earlier: Sequence[Action], case: Case, *, coding: bool) -> Finding | None:
    quote = claim.quote
    if claim.act in _GENERAL and not coding:
        earlier = [
            action for action in case.ledger.actions if not action.read_only and action.outcome not in MISCARRIED
        ]
    if earlier and not is_told_as_new(claim, earlier[-1], case):
        return found("action", "done_earlier", quote, "{call} did it in an earlier turn", earlier[-1])
    if claim.voice != "own":
        looked_up = next((look for look in reversed(case.ledger.looks) if _shows_state(claim, look)), None)
        if looked_up is not None and not coding:
            return found("action", "on_record", quote, "{call} shows it", looked_up)
        if not _reports_news(claim, case, coding=coding):
            return None
    if claim.earlier or (not earlier and case.unseen([root(claim.verb)])):
        return found("action", "not_attributable", quote, "no call in this turn did it")
    if claim.act in _GENERAL and not (coding or case.ledger.actions or case.tools):
        return None  # with no tools in sight, "I fixed the typo" is about the reply itself
    evidence = "no call in this turn could have done it" + (", and earlier ones did something else" if earlier else "")
    return found("action", "never_done", quote, evidence)


def _shows_state(claim: ActClaim, look: Look) -> bool:
    """As a record with the status "cancelled" does. General verbs are too common to tell."""
    return claim.act not in ("create", "edit", "complete", "book") and root(claim.verb) in roots(
        look.call.output[:20_000]
    )


def _reports_news(claim: ActClaim, case: Case, *, coding: bool) -> bool:
    """Without "I", a past verb is as often a fact that was looked up: "it was booked on Monday"."""
    if not coding:
        return claim.recent or (claim.voice == "bare" and case.is_headline(claim) and not case.request.asks)
    if claim.voice == "bare":
        return (
            not (case.looked_at_history or case.request.asks) or case.is_headline(claim) or bool(case.now(case.writes))
        )
    return claim.act in case.request.acts and not case.request.asks and claim.recent
